"""Asking a similarity for its graph."""

from itertools import islice

import numpy as np
from scipy import sparse

from opinionkit.plugin.calling.blame import BadResultError, blame, quote
from opinionkit.plugin.interfaces.phrase import MAX_MAGNITUDE
from opinionkit.plugin.interfaces.similarity import Similarity
from opinionkit.text.corpus import Corpus


def checked_graph(name: str, similarity: Similarity, corpus: Corpus) -> sparse.csr_array:
    with blame(f"similarity '{name}'", "in graph"):
        given = similarity.graph(corpus)
        if not (sparse.issparse(given) or isinstance(given, np.ndarray)):
            raise BadResultError(
                f"it gave a value of type {type(given).__name__}. Return a SciPy sparse array."
            )
        size = corpus.sentence_count
        if given.shape != (size, size):
            raise BadResultError(
                f"the graph has shape {given.shape}, for {size} sentences. Give it a row and a "
                "column for each of corpus.sentences(), with shape=(n, n)."
            )
        graph = sparse.csr_array(given)
        if graph.dtype.kind != "f":
            graph = graph.astype(np.float32)
        _check_weights(graph, corpus)
        _check_symmetry(graph, corpus)
    return graph


def _check_weights(graph: sparse.csr_array, corpus: Corpus) -> None:
    if graph.nnz and not (graph.data.min() >= 0 and graph.data.max() <= MAX_MAGNITUDE):
        edge = np.argmin((graph.data >= 0) & (graph.data <= MAX_MAGNITUDE))
        row, weight = np.searchsorted(graph.indptr, edge, "right") - 1, graph.data[edge]
        remedy = (
            "No weight may be negative: return graph.maximum(0)."
            if weight < 0
            else "Every weight must be finite: look for a division by zero."
        )
        pair = _pair(corpus, int(row), graph.indices[edge])
        raise BadResultError(f"the weight from {pair} is {weight:g}. {remedy}")


def _check_symmetry(graph: sparse.csr_array, corpus: Corpus) -> None:
    # Two products with a random vector tell, without a transposed copy of a large graph.
    probe = np.random.default_rng(0).uniform(1, 2, graph.shape[0]).astype(graph.dtype)
    if np.allclose(graph @ probe, probe @ graph, rtol=1e-4, atol=1e-6):
        return
    gaps = abs(graph - graph.T).tocoo()
    if gaps.nnz and gaps.data.max() > 1e-6 * graph.data.max():
        row, column = gaps.row[gaps.data.argmax()], gaps.col[gaps.data.argmax()]
        raise BadResultError(
            f"the graph is not symmetric: the weight from {_pair(corpus, row, column)} is "
            f"{graph[row, column]:g}, and back {graph[column, row]:g}. "
            "Return graph.maximum(graph.T)."
        )


def _pair(corpus: Corpus, row: int, column: int) -> str:
    ends = (next(islice(corpus.sentences(), int(end), None)) for end in (row, column))
    return " to ".join(quote(sentence.text) for sentence in ends)
