"""Spreading work over this machine's cores."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import lru_cache, partial
from typing import Any, TypeVar

import cloudpickle
import loky

T = TypeVar("T")
R = TypeVar("R")

# Each worker has a core to itself, so threads inside its libraries would only compete.
_SINGLE_THREADED = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"
)


class Workers:
    """Applies a function to many tasks, and yields the results in order.

    Only a few tasks are under way at a time, so a stream of them takes constant memory.
    """

    def __init__(self, count: int = 0) -> None:
        self.count: int = count or loky.cpu_count()

    def map(self, function: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R]:
        """Run in other processes. For Python code; the function and tasks must pickle."""
        tasks = iter(tasks)
        first = list(itertools.islice(tasks, 2))
        tasks = itertools.chain(first, tasks)
        if self.count == 1 or len(first) < 2:
            return map(function, tasks)
        pool = loky.get_reusable_executor(self.count, timeout=60, env=_SINGLE_THREADED)
        return self._in_order(pool, partial(_call, cloudpickle.dumps(function)), tasks)

    def map_threads(self, function: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R]:
        """Run in threads, which share memory. For compiled code that releases the GIL."""
        with ThreadPoolExecutor(self.count) as pool:
            yield from self._in_order(pool, function, tasks)

    def _in_order(
        self, pool: Executor, function: Callable[[T], R], tasks: Iterable[T]
    ) -> Iterator[R]:
        pending: deque[Future[R]] = deque()
        try:
            for task in tasks:
                pending.append(pool.submit(function, task))
                if len(pending) > 3 * self.count:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()


# A function can carry a whole model, so a worker unpacks it once and not for each task.
_unpack = lru_cache(maxsize=1)(cloudpickle.loads)


def _call(packed_function: bytes, task: Any) -> Any:
    return _unpack(packed_function)(task)
