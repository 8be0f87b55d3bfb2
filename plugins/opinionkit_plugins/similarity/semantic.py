"""Neighbours by meaning, from the vectors of the `embeddings` expert."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

import opinionkit
from opinionkit import Corpus, PluginError, Review, Similarity
from opinionkit_plugins.experts.embeddings import Embeddings
from opinionkit_plugins.experts.pretrained import Rows

if TYPE_CHECKING:
    from scipy.sparse import sparray


class Semantic(Similarity):
    """Links sentences whose MiniLM vectors lie close together. Needs the `embeddings` extra."""

    name = "semantic"

    class Options(opinionkit.Options):
        neighbours: int = Field(10, ge=1, le=200)
        """How many of its most similar sentences each sentence is linked to (k)."""
        min_cosine: float = Field(0.5, ge=0, lt=1)
        """A link's weight rises from 0 at this cosine to 1 for equal sentences."""
        expert: str = "embeddings"
        """The expert that gives the vectors. Sentences beyond its budget have no links."""

    options: Options

    def requires(self) -> Sequence[str]:
        return [self.options.expert]

    def graph(self, corpus: Corpus) -> "sparray":
        from scipy import sparse

        expert = self.experts[self.options.expert]
        if not isinstance(expert, Embeddings):
            raise PluginError(f"'{self.options.expert}' must be an `embeddings` expert.")
        blocks = list(corpus.map(partial(_covered_vectors, expert), "Embedding"))
        sentences = np.flatnonzero([yes for covered, _ in blocks for yes in covered])
        shape = (corpus.sentence_count,) * 2
        if len(sentences) < 2:
            return sparse.csr_array(shape)
        vectors = np.concatenate([rows for _, rows in blocks if len(rows)])
        own, other, cosines = _nearest(vectors, self.options.neighbours)
        weights = (cosines - self.options.min_cosine) / (1 - self.options.min_cosine)
        kept = (weights > 0) & (own != other)
        links = weights[kept], (sentences[own[kept]], sentences[other[kept]])
        graph = sparse.csr_array(links, shape)
        return graph.maximum(graph.T)


def _covered_vectors(expert: Embeddings, reviews: Sequence[Review]) -> tuple[list[bool], Rows]:
    sentences = [sentence for review in reviews for sentence in review.sentences]
    return list(map(expert.covers, sentences)), expert.vectors(
        list(filter(expert.covers, sentences))
    )


def _nearest(vectors: Rows, count: int) -> tuple[np.ndarray, np.ndarray, Rows]:
    """Each row's number, paired with those of its nearest rows and their cosines."""
    from usearch.index import Index

    index = Index(ndim=vectors.shape[1], metric="cos", dtype="f16")
    # With more threads, the index would differ from run to run.
    index.add(np.arange(len(vectors)), vectors, threads=1)
    found = index.search(vectors, min(count + 1, len(vectors)))
    own, place = np.nonzero(np.arange(found.keys.shape[1]) < found.counts[:, None])
    return own, found.keys[own, place].astype(np.intp), 1 - found.distances[own, place]
