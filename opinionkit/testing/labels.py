"""Checks of a label."""

from functools import partial
from typing import NamedTuple

import numpy as np

from opinionkit.base.scale import Floats
from opinionkit.plugin.calling.labels import checked_loss
from opinionkit.plugin.interfaces.label import Label, Loss
from opinionkit.testing.specimen import CheckError, Specimen

_STEP = 1e-5
# Off all round numbers, so that no point falls on the kink of a loss such as Huber's.
_RATINGS = np.linspace(-3, 3, 25) + np.pi / 100
_VARIANCES = (0.02, 0.3, 1.0, 10.0)
_OBSERVED = {"rating": (-2.0, -0.5, 0.0, 1.0, 2.0), "polarity": (-1.0, 0.0, 1.0)}


class _Points(NamedTuple):
    ratings: Floats
    observed: Floats
    variance: Floats

    def describe(self, i: int | np.intp) -> str:
        return (
            f"rating={self.ratings[i]:.3g}, observed={self.observed[i]:g}, "
            f"variance={self.variance[i]:g}"
        )


def check_results(specimen: Specimen) -> None:
    if specimen.plugin.observes not in _OBSERVED:
        raise CheckError(f"`observes` is {specimen.plugin.observes!r}. Set 'rating' or 'polarity'.")
    _loss(specimen, _grid(specimen))


def check_derivatives(specimen: Specimen) -> None:
    points = _grid(specimen)
    here, above, below = (
        _loss(specimen, points._replace(ratings=points.ratings + step))
        for step in (0, _STEP, -_STEP)
    )
    for derivative, of in (("gradient", "value"), ("curvature", "gradient")):
        given = getattr(here, derivative)
        measured = (getattr(above, of) - getattr(below, of)) / (2 * _STEP)
        wrong = ~np.isclose(given, measured, rtol=1e-3, atol=1e-4)
        if wrong.any():
            i = wrong.argmax()
            raise CheckError(
                f"At {points.describe(i)} the {derivative} is {given[i]:.6g}, but the {of} "
                f"changes at a rate of {measured[i]:.6g}. Return the derivative of the {of} with "
                "respect to the rating."
            )


def check_direction(specimen: Specimen) -> None:
    ends = np.array([-1.0, 1.0])
    near, far = (_loss(specimen, _Points(side * ends, ends, np.ones(2))).value for side in (1, -1))
    if (near > far).any() or (near == far).all():
        raise CheckError(
            "The loss is no lower where the rating agrees with the label than where it is the "
            "opposite. Return the negative log likelihood."
        )


def check_deterministic(specimen: Specimen) -> None:
    points = _grid(specimen)
    again = checked_loss(specimen.definition.name, specimen.create(), *points)
    remedy = "Draw no random numbers in loss, and keep nothing from one call to the next."
    for other in (_loss(specimen, points), again):
        _compare(points, _loss(specimen, points), other, "when asked again", remedy)


def check_batch(specimen: Specimen) -> None:
    points = _grid(specimen)
    singles = [_loss(specimen, _Points(*one[:, None])) for one in np.array(points).T]
    alone = Loss(*np.concatenate(singles, axis=1))
    remedy = "Compute each entry from its own rating, label and variance only."
    _compare(points, _loss(specimen, points), alone, "alone", remedy)


def check_extremes(specimen: Specimen) -> None:
    _loss(specimen, _grid(specimen, np.array([-10.0, -2.0, -1.0, -0.5, 0.0, 1.0, 2.0, 10.0])))


def check_workers(specimen: Specimen) -> None:
    points = _grid(specimen)
    elsewhere = specimen.in_worker(partial(_ask, specimen.definition.name, points))
    remedy = "Keep its settings in its options, not in a global."
    _compare(points, _loss(specimen, points), elsewhere, "in another process", remedy)


def _grid(specimen: Specimen, ratings: Floats = _RATINGS) -> _Points:
    axes = np.meshgrid(ratings, _OBSERVED[specimen.plugin.observes], _VARIANCES)
    return _Points(*(axis.ravel() for axis in axes))


def _loss(specimen: Specimen, points: _Points) -> Loss:
    return _ask(specimen.definition.name, points, specimen.plugin)


def _ask(name: str, points: _Points, label: Label) -> Loss:
    return checked_loss(name, label, *points)


def _compare(points: _Points, first: Loss, second: Loss, occasion: str, remedy: str) -> None:
    for field, one, other in zip(Loss._fields, first, second, strict=True):
        if (wrong := ~np.isclose(one, other, rtol=1e-7, atol=1e-9)).any():
            i = wrong.argmax()
            raise CheckError(
                f"At {points.describe(i)} the {field} is {one[i]:.9g}, but {other[i]:.9g} "
                f"{occasion}. {remedy}"
            )


CHECKS = (
    check_results,
    check_derivatives,
    check_direction,
    check_deterministic,
    check_batch,
    check_extremes,
    check_workers,
)
