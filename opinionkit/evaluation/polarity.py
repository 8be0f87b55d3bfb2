"""Scoring predicted polarities, given as -1, 0 or +1 for each gold sentence."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from opinionkit.base.scale import SIGNS, Floats
from opinionkit.evaluation.bootstrap import Samples, mean_of_known, share
from opinionkit.evaluation.gold import Gold, Mask


def score_polarities(
    gold: Gold, signs: Floats, opinion_words: Mask | None = None
) -> dict[str, Samples]:
    """Every figure that the gold allows. A sign may be NaN outside the reported domains.

    `opinion_words` marks the sentences that have one, for Table 2.
    """

    def by_domain(measure: Callable[[Floats], Floats], among: Mask | bool = True) -> Samples:
        return Samples.mean_of(
            {
                name: measure(_confusions(gold, signs, sentences & among))
                for name, sentences in gold.domains.items()
            }
        )

    scores = {"accuracy": by_domain(_accuracy), "macro_f1": by_domain(_macro_f1)}
    if opinion_words is not None:
        scores["accuracy_with_opinion_words"] = by_domain(_accuracy, opinion_words)
        scores["accuracy_without_opinion_words"] = by_domain(_accuracy, ~opinion_words)
    scores["contrary_f1"] = _contrary_f1(gold, signs, gold.reported)
    if not gold.reported.all() and not np.isnan(signs).any():
        scores["contrary_f1_all_domains"] = _contrary_f1(gold, signs, np.ones(len(gold), bool))
    return {name: samples for name, samples in scores.items() if samples.defined}


def confusion_matrix(gold: Gold, signs: Floats) -> dict[str, dict[str, int]]:
    """For each gold polarity, how many reported sentences were given each polarity."""
    return {
        str(true): {
            str(said): int(np.sum(gold.reported & (gold.signs == true_sign) & (signs == said_sign)))
            for said, said_sign in SIGNS.items()
        }
        for true, true_sign in SIGNS.items()
    }


def is_contrary(gold: Gold, signs: Floats) -> Mask:
    """Negative in a positive review, or positive in a negative one."""
    return signs * gold.review_signs < 0


def _confusions(gold: Gold, signs: Floats, among: Mask) -> Floats:
    """A matrix of gold against predicted polarity for each resample."""
    among = among & ~np.isnan(gold.signs)
    cells = (3 * (gold.signs[among] + 1) + signs[among] + 1).astype(np.intp)
    counts = np.bincount(9 * gold.review[among] + cells, minlength=9 * len(gold.documents))
    return _resampled(gold, counts.reshape(-1, 9)).reshape(-1, 3, 3)


def _accuracy(confusions: Floats) -> Floats:
    return share(np.trace(confusions, axis1=1, axis2=2), confusions.sum(axis=(1, 2)))


def _macro_f1(confusions: Floats) -> Floats:
    """Over the polarities that occur, in the gold or in the predictions."""
    right = np.diagonal(confusions, axis1=1, axis2=2)
    return mean_of_known(share(2 * right, confusions.sum(axis=1) + confusions.sum(axis=2)), axis=1)


def _contrary_f1(gold: Gold, signs: Floats, among: Mask) -> Samples:
    """Pooled over the domains, since each has few such sentences."""
    among = among & ~np.isnan(gold.signs)
    true, said = among & is_contrary(gold, gold.signs), among & is_contrary(gold, signs)
    both, in_gold, predicted = (
        _resampled(gold, np.bincount(gold.review[mask], minlength=len(gold.documents)))
        for mask in (true & said, true, said)
    )
    return Samples(share(2 * both, (in_gold + predicted) * true.any()))


def _resampled(gold: Gold, review_counts: NDArray[np.intp]) -> Floats:
    # Leaving out the reviews of other domains keeps the work from growing with their number.
    counted = np.unique(np.nonzero(review_counts)[0])
    return (gold.weights[:, counted] @ review_counts[counted].astype(np.float32)).astype(np.float64)
