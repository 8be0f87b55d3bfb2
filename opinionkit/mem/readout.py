"""From a rating to the probability of each polarity (section 4.3)."""

import numpy as np
from scipy.special import ndtr

from opinionkit.config.schema import ReadoutConfig
from opinionkit.interfaces.label import Floats


def ordinal_probabilities(ratings: Floats, settings: ReadoutConfig) -> Floats:
    """Columns for negative, other and positive, so that a column's number less one is its sign."""
    spread = np.sqrt(settings.variance)
    negative = ndtr((-settings.boundary - ratings) / spread)
    positive = ndtr((ratings - settings.boundary) / spread)
    return np.column_stack([negative, np.maximum(1 - negative - positive, 0), positive])
