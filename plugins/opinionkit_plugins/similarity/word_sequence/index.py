"""An index from word triples to the sentences in which they weigh most. It proposes candidates.

An entry is one 64-bit number: from the top, a hash of the triple, its weight's level and the
sentence. Sorting the entries therefore builds the index, with the heaviest sentences first.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from opinionkit import Corpus
from opinionkit_plugins.similarity.word_sequence.kernel import compiled
from opinionkit_plugins.similarity.word_sequence.words import MAX_WORDS, Sequences

_MIN_WEIGHT = 0.014
"""A triple with a smaller projection (phi) adds too little to any similarity to be looked up."""
_MAX_SPAN = 10
"""The most words that a triple spans, with its gaps."""
_MAX_POSTINGS = 40
"""The most sentences kept for a triple, which bounds the work on frequent ones."""
_SLICES = 8
"""The index is built in slices, so that the many triples seen once are never all in memory."""

MAX_TRIPLES = MAX_WORDS * (_MAX_SPAN - 1) * (_MAX_SPAN - 2) // 2
MAX_VISITS = MAX_TRIPLES * _MAX_POSTINGS
_LEVEL_BITS = 6
_LEVELS = 2**_LEVEL_BITS
_LEVELS_PER_NAT = 10.0
_LEVEL_WEIGHTS = np.exp(-np.arange(_LEVELS) / _LEVELS_PER_NAT).astype(np.float32)
_SLICE_SHIFT = 63 - (_SLICES - 1).bit_length()
_MIX = 0x5851F42D4C957F2D


class Index(NamedTuple):
    entries: NDArray[np.int64]
    directory: NDArray[np.int64]
    """Where the entries with each value of the top bits begin."""
    directory_shift: int
    sentence_bits: int


def build_index(sequences: Sequences, corpus: Corpus) -> Index:
    sentence_bits = len(sequences.starts).bit_length()
    slices = corpus.workers.map_threads(partial(_slice, sequences, sentence_bits), range(_SLICES))
    entries = np.concatenate(list(slices))
    shift = 63 - max((len(entries) // 8).bit_length(), 1)
    bounds = np.arange(2 ** (63 - shift), dtype=np.int64) << shift
    directory = np.append(np.searchsorted(entries, bounds), len(entries))
    return Index(entries, directory, shift, sentence_bits)


def _slice(sequences: Sequences, sentence_bits: int, number: int) -> NDArray[np.int64]:
    entries = _entries(sequences, sentence_bits, number)
    entries.sort()
    return entries[: _prune(entries, sentence_bits)].copy()


@compiled
def _triples(
    sequences: Sequences,
    sentence: int,
    only_slice: int | np.int64,
    hashes: NDArray[np.int64],
    weights: NDArray[np.float64],
) -> int:
    """Write out the sentence's triples in one slice, or with -1 in all, and return their count."""
    words, starts, decays, _, groups = sequences[:5]
    count = 0
    end = starts[sentence + 1]
    for i in range(starts[sentence], end - 2):
        first = np.int64(groups[words[i]])
        if only_slice >= 0 and first % _SLICES != only_slice:
            continue
        stop = min(end, i + _MAX_SPAN)
        to_second = decays[words[i]]
        for j in range(i + 1, stop - 1):
            pair = ((first + 1) * _MIX + groups[words[j]]) * _MIX
            to_third = to_second * decays[words[j]]
            for k in range(j + 1, stop):
                if to_third < _MIN_WEIGHT:
                    break
                mixed = ((pair ^ (pair >> 29)) + groups[words[k]]) * _MIX
                hashes[count] = (first % _SLICES) << _SLICE_SHIFT | mixed & (2**_SLICE_SHIFT - 1)
                weights[count] = to_third * decays[words[k]]
                count += weights[count] >= _MIN_WEIGHT
                to_third *= 1 - decays[words[k]]
            to_second *= 1 - decays[words[j]]
            if to_second < _MIN_WEIGHT:
                break
    return count


@compiled
def _entries(sequences: Sequences, sentence_bits: int, number: int) -> NDArray[np.int64]:
    hashes, weights = np.empty(MAX_TRIPLES, np.int64), np.empty(MAX_TRIPLES)
    entries = np.empty(len(sequences.words) + MAX_TRIPLES, np.int64)
    low_bits = sentence_bits + _LEVEL_BITS
    size = 0
    for sentence in range(len(sequences.starts) - 1):
        if size + MAX_TRIPLES > len(entries):
            full, entries = entries, np.empty(2 * len(entries), np.int64)
            for n in range(size):
                entries[n] = full[n]
        for n in range(_triples(sequences, sentence, number, hashes, weights)):
            level = min(int(0.5 - np.log(weights[n]) * _LEVELS_PER_NAT), _LEVELS - 1)
            entries[size] = hashes[n] >> low_bits << low_bits | level << sentence_bits | sentence
            size += 1
    return entries[:size]


@compiled
def _prune(entries: NDArray[np.int64], sentence_bits: int) -> int:
    """Drop the triples seen once and the tail of frequent ones, and count what is left."""
    low_bits = sentence_bits + _LEVEL_BITS
    size = start = 0
    for end in range(1, len(entries) + 1):
        if end == len(entries) or entries[end] >> low_bits != entries[start] >> low_bits:
            if end - start > 1:
                for n in range(start, min(end, start + _MAX_POSTINGS)):
                    entries[size] = entries[n]
                    size += 1
            start = end
    return size


@compiled
def estimate(
    sequences: Sequences,
    index: Index,
    query: int,
    scores: NDArray[np.float32],
    touched: NDArray[np.int32],
) -> int:
    """Add rough similarities to `scores`, list their sentences in `touched`, and count those."""
    entries, directory, directory_shift, sentence_bits = index
    if not len(entries):
        return 0
    low_bits = sentence_bits + _LEVEL_BITS
    hashes, weights = np.empty(MAX_TRIPLES, np.int64), np.empty(MAX_TRIPLES)
    triples = _triples(sequences, query, np.int64(-1), hashes, weights)
    # Loops of their own, without branches, let the processor wait for many cache misses at once.
    firsts, lasts = np.empty(triples, np.int64), np.empty(triples, np.int64)
    for n in range(triples):
        bucket = hashes[n] >> directory_shift
        firsts[n], lasts[n] = directory[bucket], directory[bucket + 1]
    for n in range(triples):
        triple = hashes[n] >> low_bits
        before = entries[max(lasts[n] - 1, 0)] >> low_bits < triple
        after = entries[min(firsts[n], len(entries) - 1)] >> low_bits > triple
        lasts[n] *= not (before | after)
    count = 0
    for n in range(triples):
        triple, weight = hashes[n] >> low_bits, np.float32(weights[n])
        for at in range(firsts[n], lasts[n]):
            entry = entries[at]
            if entry >> low_bits == triple:
                other = entry & ((1 << sentence_bits) - 1)
                touched[count] = other
                count += scores[other] == 0
                scores[other] += weight * _LEVEL_WEIGHTS[(entry >> sentence_bits) & (_LEVELS - 1)]
    return count
