"""Spreading work over this machine's cores, or over a Dask cluster."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, TypeVar

from opinionkit.base.workers import local
from opinionkit.base.workers.tasks import Pool, uncollected

T = TypeVar("T")
R = TypeVar("R")

_TASKS_PER_CORE = 3
"""Enough under way that no core waits for its next task."""


class Workers:
    """Applies a function to many tasks, and yields the results in order.

    Only a few tasks are under way at a time, so a stream of them takes constant memory. With the
    address of a Dask `scheduler`, all work goes there, and both function and tasks must pickle.
    """

    def __init__(self, count: int = 0, scheduler: str = "") -> None:
        self._count = count
        self.scheduler = scheduler

    @property
    def count(self) -> int:
        """How many of this machine's cores to use."""
        return self._count or local.core_count()

    def map(self, function: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R]:
        """Run in other processes. For Python code; the function and tasks must pickle."""
        tasks = iter(tasks)
        first = list(itertools.islice(tasks, 2))
        tasks = itertools.chain(first, tasks)
        if first and self.scheduler:
            return _in_order(self._cluster(function), tasks)
        if len(first) < 2 or self.count == 1:
            return map(partial(uncollected, function), tasks)
        return _in_order(local.processes(function, self.count), tasks)

    def map_threads(self, function: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R]:
        """Run in threads, which share memory. For compiled code that releases the GIL."""
        if self.scheduler:
            return self.map(function, tasks)
        return _in_order(local.threads(function, self.count), tasks)

    def _cluster(self, function: Callable[[Any], Any]) -> AbstractContextManager[Pool]:
        from opinionkit.base.workers.cluster import connect

        return connect(function, self.scheduler)


def _in_order(opened: AbstractContextManager[Pool], tasks: Iterable[Any]) -> Iterator[Any]:
    with opened as pool:
        pending: deque[Any] = deque()
        for task in tasks:
            pending.append(pool.submit(task))
            if len(pending) > _TASKS_PER_CORE * pool.cores:
                yield pool.wait(pending.popleft())
        while pending:
            yield pool.wait(pending.popleft())
