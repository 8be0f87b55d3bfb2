"""Progress bars for long stages. They are silent unless a caller turns them on."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn

T = TypeVar("T")
_bars: ContextVar[Progress | None] = ContextVar("bars", default=None)


@contextmanager
def show_progress(console: Console | None = None) -> Iterator[None]:
    """Draw progress bars on standard error, if it is a terminal, while the block runs."""
    console = console or Console(stderr=True)
    with Progress(
        *Progress.get_default_columns()[:-1],
        TimeElapsedColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    ) as bars:
        token = _bars.set(bars)
        try:
            yield
        finally:
            _bars.reset(token)


def with_progress(steps: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield the steps, counting them on a progress bar where those are shown."""
    bars = _bars.get()
    if bars is None:
        yield from steps
        return
    task = bars.add_task(description, total=total)
    try:
        for step in steps:
            yield step
            bars.advance(task)
    finally:
        bars.remove_task(task)
