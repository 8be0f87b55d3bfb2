"""Asking a label for its loss."""

import numpy as np

from opinionkit.base.scale import Floats
from opinionkit.plugin.calling.blame import BadResultError, blame
from opinionkit.plugin.interfaces.label import Label, Loss


def checked_loss(
    name: str, label: Label, ratings: Floats, observed: Floats, variance: Floats
) -> Loss:
    with blame(f"label '{name}'", "in loss"), np.errstate(all="ignore"):
        loss = label.loss(*map(_read_only, (ratings, observed, variance)))
        if not isinstance(loss, tuple | list) or len(loss) != len(Loss._fields):
            raise BadResultError("it must return Loss(value, gradient, curvature).")
        value, gradient, curvature = (np.asarray(part, dtype=np.float64) for part in loss)
        if curvature.ndim == 0:
            curvature = np.full(ratings.shape, curvature)
        loss = Loss(value, gradient, curvature)
        for field, array in zip(Loss._fields, loss, strict=True):
            if array.shape != ratings.shape:
                raise BadResultError(
                    f"the {field} has shape {array.shape}, for ratings of shape {ratings.shape}. "
                    "Return an entry for each label, and do not sum them."
                )
            if not np.isfinite(array).all():
                i = np.argmin(np.isfinite(array))
                raise BadResultError(
                    f"the {field} is {array[i]} at rating={ratings[i]:g}, "
                    f"observed={observed[i]:g}, variance={variance[i]:g}. Keep it finite for "
                    "every rating: np.logaddexp and np.log1p help."
                )
    return loss


def _read_only(array: Floats) -> Floats:
    view = array.view()
    view.flags.writeable = False
    return view
