"""What all pools have in common: their shape, and how a worker runs a task."""

import gc
import pickle
from collections.abc import Callable
from functools import lru_cache
from operator import methodcaller
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Pool(NamedTuple):
    """Cores that stand ready to apply one function."""

    cores: int
    submit: Callable[[Any], Any]
    """Takes a task and returns a future."""
    wait: Callable[[Any], Any] = methodcaller("result")
    """Takes a future and returns its result."""


def uncollected(function: Callable[[T], R], task: T) -> R:
    """Call the function with the garbage collector paused.

    A task keeps tens of thousands of tokens alive until it ends, and the collector would walk
    through them again and again.
    """
    if not gc.isenabled():
        return function(task)
    gc.disable()
    try:
        return function(task)
    finally:
        gc.enable()


# A function can carry a whole model, so a worker unpacks it once and not for each task.
unpack: Callable[[bytes], Callable[[Any], Any]] = lru_cache(maxsize=1)(pickle.loads)
