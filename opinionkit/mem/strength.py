"""Giving a rating the strength of the sentence's own wording.

The stars and the neighbours tell which side a sentence takes, but they pull all of a review's
ratings together: "decent" among raves would outrank "superb" among grumbles.
"""

import numpy as np

from opinionkit.base.scale import MAX_RATING, Floats
from opinionkit.config.schema import Config
from opinionkit.mem.observations import Observations

STRENGTH = "strength"
"""The contribution that brings a rating to the strength of the sentence's own wording."""


def worded_ratings(
    hidden: Floats, probabilities: Floats, seen: Observations, config: Config, floor: float
) -> Floats:
    """Ratings on the likelier side, as strong as the wording supports that side."""
    lead = probabilities[:, 2] - probabilities[:, 0]
    support = (np.sign(lead) * _wording(hidden, seen, config) / MAX_RATING).clip(0, 1)
    ratings: Floats = np.tanh(config.readout.decisiveness * lead) * (
        floor + (MAX_RATING - floor) * support
    )
    return ratings


def _wording(hidden: Floats, seen: Observations, config: Config) -> Floats:
    """The weighted mean of the experts' ratings, or the hidden rating where none gives one."""
    total, weight = np.zeros(len(seen)), np.zeros(len(seen))
    for name, expert in config.experts.items():
        if name in seen.evidence:
            ratings = seen.evidence[name].verdicts.ratings
            total += expert.strength_weight * np.nan_to_num(ratings)
            weight += expert.strength_weight * (expert.silence_is_neutral | ~np.isnan(ratings))
    wording: Floats = np.divide(total, weight, out=hidden.copy(), where=weight > 0)
    return wording
