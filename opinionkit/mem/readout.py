"""From a rating to the probability of each polarity (section 4.3)."""

import numpy as np
from scipy.special import expit, ndtr

from opinionkit.config.schema import Config
from opinionkit.interfaces.label import Floats
from opinionkit.mem.observations import Observations


def polarity_probabilities(ratings: Floats, seen: Observations, config: Config) -> Floats:
    """Columns for negative, other and positive, so that a column's number less one is its sign."""
    settings = config.readout
    spread = np.sqrt(settings.variance)
    negative = ndtr((-settings.boundary - ratings) / spread)
    positive = ndtr((ratings - settings.boundary) / spread)
    if settings.subjectivity is not None:
        # A sentence can also be `other` by giving no opinion at all, whatever its rating.
        log_odds = np.full(len(seen), settings.subjectivity)
        for name, expert in config.experts.items():
            if name in seen.evidence:
                log_odds += expert.subjectivity_weight * seen.evidence[name].subjectivity
        negative, positive = expit(log_odds) * (negative, positive)
    return np.column_stack([negative, np.maximum(1 - negative - positive, 0), positive])
