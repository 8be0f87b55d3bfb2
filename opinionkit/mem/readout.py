"""From a rating to the probability of each polarity (section 4.3)."""

from collections.abc import Mapping

import numpy as np
from scipy.special import expit, ndtr

from opinionkit.base.scale import Floats
from opinionkit.config.schema import Config
from opinionkit.mem.evidence import Evidence
from opinionkit.mem.observations import Observations


def polarity_probabilities(ratings: Floats, seen: Observations, config: Config) -> Floats:
    """Columns for negative, other and positive, so that a column's number less one is its sign."""
    settings = config.readout
    spread = np.sqrt(settings.variance)
    negative = ndtr((-settings.boundary - ratings) / spread)
    positive = ndtr((ratings - settings.boundary) / spread)
    if settings.subjectivity is not None:
        # A sentence can also be `other` by giving no opinion at all, whatever its rating.
        opinion = opinion_probabilities(seen.evidence, len(seen), config)
        negative, positive = opinion * negative, opinion * positive
    return np.column_stack([negative, np.maximum(1 - negative - positive, 0), positive])


def opinion_probabilities(evidence: Mapping[str, Evidence], size: int, config: Config) -> Floats:
    """That each sentence gives an opinion at all, for a config with `readout.subjectivity`."""
    log_odds = np.full(size, config.readout.subjectivity)
    for name, expert in config.experts.items():
        if name in evidence:
            log_odds += expert.subjectivity_weight * evidence[name].subjectivity
    probabilities: Floats = expit(log_odds)
    return probabilities
