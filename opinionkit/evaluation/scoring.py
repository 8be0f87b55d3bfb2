"""Scoring the predictions of any other system by the same rules."""

from collections.abc import Iterable

import numpy as np

from opinionkit.api.inputs import Inputs, read_inputs
from opinionkit.base.errors import OpinionKitError
from opinionkit.base.scale import SIGNS, Floats
from opinionkit.evaluation.bootstrap import Estimate, Samples
from opinionkit.evaluation.gold import Gold, with_gold_sentences
from opinionkit.evaluation.polarity import score_polarities
from opinionkit.evaluation.strength import Ranking
from opinionkit_corpora import Polarity


def score(
    gold: Inputs,
    *,
    polarities: Iterable[Polarity | str] | None = None,
    ratings: Iterable[float] | None = None,
    domains: Iterable[str] = (),
    seed: int = 0,
) -> dict[str, Estimate]:
    """The metrics of `evaluate`, for a polarity or a rating of each gold sentence in turn.

    Polarities are scored on gold polarities. Ratings, on any scale, are scored on gold ratings.
    """
    truth = Gold(with_gold_sentences(read_inputs(gold)), domains, seed)
    scores: dict[str, Samples] = {}
    if polarities is not None:
        signs = _for_each_sentence(truth, (SIGNS[Polarity(one)] for one in polarities))
        scores |= score_polarities(truth, signs)
    if ratings is not None:
        scores["strength"] = Ranking(truth).score(_for_each_sentence(truth, ratings))
    return {metric: samples.estimate() for metric, samples in scores.items() if samples.defined}


def _for_each_sentence(gold: Gold, values: Iterable[float]) -> Floats:
    array = np.fromiter(values, float)
    if len(array) != len(gold) or np.isnan(array).any():
        raise OpinionKitError(
            f"The gold has {len(gold):,} sentences, but there are "
            f"{np.sum(~np.isnan(array)):,} predictions. Give one for each, and no NaN."
        )
    return array
