"""Ridge regression with bounds on the coefficients."""

from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Floats: TypeAlias = NDArray[np.float64]


def bounded_ridge(
    design: "csr_array",
    targets: Floats,
    weights: Floats,
    *,
    start: Floats,
    bounds: Floats,
    penalty: float,
) -> Floats:
    """Minimise sum(weights * (design @ w - targets)²) + penalty * |w - start|² within `bounds`."""
    from scipy.optimize import Bounds, minimize
    from threadpoolctl import threadpool_limits

    # In these units every coefficient has the same curvature, be its word common or rare.
    unit = 1 / np.sqrt(design.power(2).T @ weights + penalty)

    def objective(scaled: Floats) -> tuple[float, Floats]:
        coefficients = scaled * unit
        errors, drift = design @ coefficients - targets, coefficients - start
        value = (weights * errors) @ errors + penalty * (drift @ drift)
        return value / 2, (design.T @ (weights * errors) + penalty * drift) * unit

    lower, upper = bounds.T / unit
    # The vectors are too short to repay threads.
    with threadpool_limits(1):
        result = minimize(
            objective,
            np.clip(start / unit, lower, upper),
            jac=True,
            method="L-BFGS-B",
            bounds=Bounds(lower, upper),
            options={"ftol": 1e-12},
        )
    solution: Floats = result.x * unit
    return solution
