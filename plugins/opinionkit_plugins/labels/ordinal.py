"""Polarity labels (section 4.3)."""

import numpy as np
from pydantic import PositiveFloat

import opinionkit
from opinionkit import Floats, Label, Loss

_FAR = 1e6
"""Stands for the open end of a polar class, in standard deviations."""


class Ordinal(Label):
    """A polarity, observed as the range that a noisy rating fell in (ordinal probit)."""

    name = "ordinal"
    observes = "polarity"

    class Options(opinionkit.Options):
        boundary: PositiveFloat = 0.3
        """Where `other` ends and an opinion begins (b+ and -b-)."""

    options: Options

    def loss(self, ratings: Floats, observed: Floats, variance: Floats) -> Loss:
        from scipy.special import log_ndtr

        spread, boundary = np.sqrt(variance), self.options.boundary
        # Mirrored so that the range lies in the lower tail, where log_ndtr keeps its precision.
        polar = observed != 0
        side = np.where(polar, observed, np.where(ratings > 0, -1.0, 1.0))
        upper = (side * ratings + np.where(polar, -boundary, boundary)) / spread
        lower = np.where(polar, -_FAR, upper - 2 * boundary / spread)
        log_mass = log_ndtr(upper) + np.log(-np.expm1(log_ndtr(lower) - log_ndtr(upper)))
        at_upper, at_lower = (
            np.exp(-(edge**2) / 2 - np.log(2 * np.pi) / 2 - log_mass) for edge in (upper, lower)
        )
        slope = at_upper - at_lower
        curvature = (slope**2 + upper * at_upper - lower * at_lower) / variance
        return Loss(-log_mass, -side * slope / spread, curvature)
