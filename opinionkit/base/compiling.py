"""Compiling numerical loops with Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def compiled(**options: bool) -> Callable[[F], F]:
    """The machine code is kept for later runs, unless Numba finds no folder to write to."""

    def compile_(function: F) -> F:
        try:
            return cast(F, numba.njit(cache=True, nogil=True, **options)(function))
        except RuntimeError:
            return cast(F, numba.njit(nogil=True, **options)(function))

    return compile_
