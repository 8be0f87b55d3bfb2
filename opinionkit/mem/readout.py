"""From a rating to the probability of each polarity (section 4.3)."""

import math
from collections.abc import Mapping

import numpy as np

from opinionkit.base.scale import MAX_RATING, Floats
from opinionkit.config.schema import Config
from opinionkit.mem.evidence import Evidence
from opinionkit.mem.observations import Observations


def polarity_probabilities(ratings: Floats, seen: Observations, config: Config) -> Floats:
    """Columns for negative, other and positive, so that a column's number less one is its sign."""
    settings = config.readout
    spread = np.sqrt(settings.variance)
    negative = _normal_below((-settings.boundary - ratings) / spread)
    positive = _normal_below((ratings - settings.boundary) / spread)
    if settings.subjectivity is not None:
        # A sentence can also be `other` by giving no opinion at all, whatever its rating.
        opinion = opinion_probabilities(ratings, seen.evidence, config)
        negative, positive = opinion * negative, opinion * positive
    return np.column_stack([negative, np.maximum(1 - negative - positive, 0), positive])


def opinion_probabilities(
    ratings: Floats, evidence: Mapping[str, Evidence], config: Config
) -> Floats:
    """That each sentence gives an opinion at all, for a config with `readout.subjectivity`."""
    log_odds = (config.readout.subjectivity or 0.0) + config.readout.conviction * np.abs(
        ratings
    ).clip(max=MAX_RATING)
    for name, expert in config.experts.items():
        if name in evidence:
            log_odds += expert.subjectivity_weight * evidence[name].subjectivity
    probabilities: Floats = (1 + np.tanh(log_odds / 2)) / 2
    return probabilities


def _normal_below(values: Floats) -> Floats:
    """SciPy has this too, but takes as long to import as all the rest of `predict`."""
    doubled: Floats = np.fromiter(map(math.erfc, (values / -math.sqrt(2)).tolist()), float)
    return doubled / 2
