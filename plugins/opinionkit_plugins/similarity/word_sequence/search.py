"""The nearest-neighbour graph: candidates from the index, scored by the exact kernel."""

from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from opinionkit import Corpus
from opinionkit_plugins.similarity.word_sequence.index import (
    MAX_VISITS,
    Index,
    build_index,
    estimate,
)
from opinionkit_plugins.similarity.word_sequence.kernel import compiled, new_masks, similarities
from opinionkit_plugins.similarity.word_sequence.words import Sequences

_CANDIDATES_PER_NEIGHBOUR = 2
_MIN_CANDIDATES = 20
_BLOCK = 4096

Neighbours: TypeAlias = tuple[NDArray[np.int32], NDArray[np.float32]]
"""A row of sentences for each sentence, best first, and their similarities. 0 marks a vacancy."""


def neighbour_graph(sequences: Sequences, k: int, floor: float, corpus: Corpus) -> csr_array:
    """Link two sentences if either is among the other's `k` most similar, above `floor`."""
    size = len(sequences.originals)
    if not len(sequences.words):
        return csr_array((size, size), dtype=np.float32)
    search = partial(_search_block, sequences, build_index(sequences, corpus), k, floor)
    blocks = corpus.workers.map_threads(search, range(0, len(sequences.starts) - 1, _BLOCK))
    nearest, values = map(np.concatenate, zip(*blocks, strict=True))
    del search
    copies = np.argsort(sequences.originals, kind="stable")
    copy_starts = np.cumsum(np.bincount(sequences.originals + 1))
    nearest, values = _spread_over_copies(nearest, values, copies, copy_starts)
    graph = csr_array((values.ravel(), nearest.ravel(), np.arange(size + 1) * k), (size, size))
    graph.eliminate_zeros()
    graph.sort_indices()
    return graph.maximum(graph.T)


def _search_block(
    sequences: Sequences, index: Index, k: int, floor: float, first: int
) -> Neighbours:
    last = min(first + _BLOCK, len(sequences.starts) - 1)
    # One more than k, because a sentence finds itself, which stands for its copies.
    nearest = np.zeros((last - first, k + 1), np.int32)
    values = np.zeros(nearest.shape, np.float32)
    scores, masks = np.zeros(len(sequences.starts), np.float32), new_masks(sequences)
    _search(sequences, index, first, floor, scores, masks, nearest, values)
    return nearest, values


@compiled
def _search(
    sequences: Sequences,
    index: Index,
    first: int,
    floor: float,
    scores: NDArray[np.float32],
    masks: NDArray[np.uint64],
    nearest: NDArray[np.int32],
    values: NDArray[np.float32],
) -> None:
    """Fill `nearest` and `values` for the sentences from `first` on."""
    rows, places = nearest.shape
    wanted = max((places - 1) * _CANDIDATES_PER_NEIGHBOUR, _MIN_CANDIDATES)
    touched = np.empty(MAX_VISITS + 1, np.int32)
    for query in range(first, first + rows):
        count = estimate(sequences, index, query, scores, touched)
        candidates = _best(touched[:count], scores, query, wanted)
        row, row_values = nearest[query - first], values[query - first]
        for n, value in enumerate(similarities(sequences, query, candidates, masks)):
            if value > floor and value > row_values[-1]:
                at = places - 1
                while at and row_values[at - 1] < value:
                    row[at], row_values[at] = row[at - 1], row_values[at - 1]
                    at -= 1
                row[at], row_values[at] = candidates[n], value


@compiled
def _best(
    touched: NDArray[np.int32], scores: NDArray[np.float32], query: int, wanted: int
) -> NDArray[np.int32]:
    """The query and the sentences with about the highest scores. The scores are set back to 0."""
    # The top bits of a positive float are a coarse logarithm, so a histogram finds the cut-off.
    levels = scores.view(np.int32)
    scores[query] = 0
    histogram = np.zeros(2048, np.int32)
    top = 0
    for other in touched:
        histogram[levels[other] >> 20] += 1
        top = max(top, levels[other] >> 20)
    cut, room = top, wanted
    while cut > 1 and histogram[cut] < room:
        room -= histogram[cut]
        cut -= 1
    best = np.empty(wanted + 1, np.int32)
    best[0] = query
    count = 1
    for other in touched:
        level = levels[other] >> 20
        scores[other] = 0
        if other != query and (level > cut or (level == cut and room)):
            room -= level == cut
            best[count] = other
            count += 1
    return best[:count]


@compiled
def _spread_over_copies(
    nearest: NDArray[np.int32],
    values: NDArray[np.float32],
    copies: NDArray[np.int64],
    copy_starts: NDArray[np.int64],
) -> Neighbours:
    """From the neighbours of distinct sentences to those of all sentences.

    Copies tie, and each sentence begins at another of them, so that none becomes a hub.
    """
    k = nearest.shape[1] - 1
    all_nearest = np.zeros((len(copies), k), np.int32)
    all_values = np.zeros((len(copies), k), np.float32)
    for original in range(len(nearest)):
        for turn in range(copy_starts[original], copy_starts[original + 1]):
            sentence, filled = copies[turn], 0
            for n, other in enumerate(nearest[original]):
                start = copy_starts[other]
                count = copy_starts[other + 1] - start
                for step in range(min(count - (other == original), k - filled)):
                    all_nearest[sentence, filled] = copies[
                        start + (turn - start + 1 + step) % count
                    ]
                    all_values[sentence, filled] = values[original, n]
                    filled += 1
    return all_nearest, all_values
