"""Scoring ratings by the share of pairs of sentences that they rank rightly (section 5.3)."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from opinionkit.base.compiling import compiled
from opinionkit.base.errors import OpinionKitError
from opinionkit.base.scale import Floats
from opinionkit.evaluation.bootstrap import Samples, share
from opinionkit.evaluation.gold import Gold, Mask, fingerprint
from opinionkit_corpora import CorpusError, Document, SentenceSpan, read_documents

MARGIN = 0.25
"""How far a pair's gold ratings must lie from zero and from each other, on the rating scale."""

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Ranking:
    """Sentences, and which of them are more positive than which."""

    gold: Gold
    pairs: NDArray[np.intp] | None = None
    """Rows of a higher and a lower sentence. Without them, the gold ratings make the pairs."""

    def score(self, ratings: Floats) -> Samples:
        """The share of pairs in the right order, with ties as half."""
        domains = self.gold.domains.items()
        weights = self.gold.weights
        return Samples.mean_of(
            {name: share(*self._tally(ratings, among, weights)) for name, among in domains}
        )

    @cached_property
    def size(self) -> int:
        """The number of pairs."""
        if self.pairs is None and np.isnan(self.gold.ratings).all():
            return 0
        flat, once = np.zeros(len(self.gold)), self.gold.weights[:1]
        return sum(
            int(self._tally(flat, among, once)[1, 0]) for among in self.gold.domains.values()
        )

    def _tally(self, ratings: Floats, among: Mask, weights: NDArray[np.float32]) -> Floats:
        """Two rows, the pairs ranked rightly and all pairs, with a column for each resample."""
        gold = self.gold
        if self.pairs is not None:
            higher, lower = self.pairs[among[self.pairs[:, 0]]].T
            right = (1 + np.sign(ratings[higher] - ratings[lower])) / 2
            counted = weights[:, gold.review[higher]].astype(np.float64)
            return np.array([counted @ right, counted.sum(axis=1)])
        total = np.zeros((2, len(weights)))
        for side in (-1, 1):
            members = np.flatnonzero(among & (side * gold.ratings >= MARGIN - _ROUNDING))
            members = members[np.argsort(gold.ratings[members])]
            truth = gold.ratings[members]
            below = np.searchsorted(truth, truth - MARGIN + _ROUNDING, side="right")
            ranks = np.unique(ratings[members], return_inverse=True)[1]
            total += _concordance(below, ranks, gold.review[members], weights)
        return total


def graded_ranking(documents: Sequence[Document], seed: int = 0) -> Ranking:
    ranking = Ranking(Gold(documents, seed=seed))
    if not all(document.sentences for document in documents) or not ranking.size:
        raise OpinionKitError(
            "The strength data must give its reviews as `sentences` with a gold `rating`, and "
            f"two of one polarity must differ by {MARGIN}. For ranked pairs, use --pairs."
        )
    return ranking


def read_pairs(path: str | os.PathLike[str], gold: Gold, seed: int) -> Ranking:
    """A table with the sentences of each pair under `higher` and `lower`.

    If all of them are sentences of `gold`, they are scored as such, in their reviews.
    """
    try:
        columns = [list(read_documents(path, columns={"text": end})) for end in ("higher", "lower")]
    except CorpusError as error:
        raise CorpusError(
            f"{error}\nA file of pairs has the more positive sentence under `higher`, and the "
            "other under `lower`."
        ) from None
    sentences = [sentence for pair in zip(*columns, strict=True) for sentence in pair]
    for position, sentence in enumerate(sentences):
        if not sentence.text.strip():
            raise OpinionKitError(f"{path}: pair {position // 2 + 1} lacks a sentence. Add it.")
    positions = {fingerprint(text): position for position, text in enumerate(gold.texts)}
    found = [positions.get(fingerprint(sentence.text)) for sentence in sentences]
    if None not in found:
        ranking = Ranking(gold, np.array(found, np.intp).reshape(-1, 2))
        if not ranking.size:
            raise OpinionKitError(f"{path}: no pair is in the chosen domains. Change --domains.")
        return ranking
    documents = [
        Document(one.id, one.text, topic=one.topic, sentences=(SentenceSpan(0, len(one.text)),))
        for one in sentences
    ]
    return Ranking(Gold(documents, seed=seed), np.arange(len(documents)).reshape(-1, 2))


@compiled()
def _concordance(
    below: NDArray[np.intp],
    ranks: NDArray[np.intp],
    reviews: NDArray[np.intp],
    weights: NDArray[np.float32],
) -> Floats:
    """Tally the pairs without listing them. Sentence i is higher than the first `below[i]`.

    A Fenwick tree holds the weight of those sentences under each rank of predicted rating.
    """
    tally = np.zeros((2, len(weights)))
    for resample in range(len(weights)):
        weight = weights[resample]
        tree, tied = np.zeros(len(ranks) + 1), np.zeros(len(ranks))
        entered, entered_weight = 0, 0.0
        for sentence in range(len(ranks)):
            while entered < below[sentence]:
                added = weight[reviews[entered]]
                entered_weight += added
                tied[ranks[entered]] += added
                node = ranks[entered] + 1
                while node < len(tree):
                    tree[node] += added
                    node += node & -node
                entered += 1
            node = ranks[sentence]
            right = tied[node] / 2
            while node:
                right += tree[node]
                node -= node & -node
            tally[0, resample] += weight[reviews[sentence]] * right
            tally[1, resample] += weight[reviews[sentence]] * entered_weight
    return tally
