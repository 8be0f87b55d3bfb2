"""Coordinate descent on the feature weights (Friedman et al. 2008)."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from opinionkit.base.compiling import compiled
from opinionkit.base.scale import Floats


class Lasso:
    """Lowers sum_i weight_i * (target_i - x_i'beta)^2 / 2 + penalty * |beta|_1, a bit at a time."""

    def __init__(self, features: csc_array, weights: Floats, penalty: float) -> None:
        self._columns = features.indptr, features.indices, features.data
        self._weights = weights
        self._penalty = penalty
        self.coefficients = np.zeros(features.shape[1])
        self.predictions = np.zeros(features.shape[0])

    def improve(self, targets: Floats) -> None:
        """Sweep once over all features, and twice more over those in use."""
        residuals = targets - self.predictions
        for only_active in (False, True, True):
            _sweep(
                *self._columns,
                self._weights,
                self._penalty,
                only_active,
                self.coefficients,
                residuals,
            )
        self.predictions = targets - residuals


@compiled(fastmath=True)
def _sweep(
    starts: NDArray[np.int32],
    rows: NDArray[np.int32],
    values: NDArray[np.float32],
    weights: Floats,
    penalty: float,
    only_active: bool,
    coefficients: Floats,
    residuals: Floats,
) -> None:
    for column in range(len(coefficients)):
        old = coefficients[column]
        if only_active and old == 0:
            continue
        correlation = norm = 0.0
        for entry in range(starts[column], starts[column + 1]):
            weighted = weights[rows[entry]] * values[entry]
            correlation += weighted * residuals[rows[entry]]
            norm += weighted * values[entry]
        correlation += norm * old
        excess = abs(correlation) - penalty
        new = np.sign(correlation) * excess / norm if excess > 0 else 0.0
        if new != old:
            coefficients[column] = new
            for entry in range(starts[column], starts[column + 1]):
                residuals[rows[entry]] -= (new - old) * values[entry]
