"""Asking an expert for what it learned."""

import json
import logging
from collections.abc import Mapping
from typing import Any

import numpy as np

from opinionkit.plugin.calling.blame import BadResultError, blame
from opinionkit.plugin.interfaces.plugin import Expert

log = logging.getLogger(__name__)


def checked_state(name: str, expert: Expert) -> Mapping[str, Any]:
    kind = type(expert)
    if kind.fit is not Expert.fit and kind.state is Expert.state and kind.restore is Expert.restore:
        log.warning(
            "The expert '%s' has a fit but no state or restore, so the saved model will lack "
            "whatever it learned.",
            name,
        )
    with blame(f"expert '{name}'", "in state"):
        state = expert.state()
        if not isinstance(state, Mapping):
            raise BadResultError(f"it gave a value of type {type(state).__name__}. Return a dict.")
        for key, value in state.items():
            _check_storable(key, value)
    return state


def _check_storable(key: object, value: object) -> None:
    try:
        if not isinstance(key, str):
            raise TypeError("its key is not a string")
        if not isinstance(value, np.ndarray):
            json.dumps(value, allow_nan=False)
        elif value.dtype.hasobject:
            raise TypeError("it is an array of objects")
    except (TypeError, ValueError) as error:
        raise BadResultError(
            f"{key!r} cannot be saved ({error}). A model holds no pickles: make each value a "
            "NumPy array of numbers, or strings, finite numbers, lists and dicts."
        ) from None
