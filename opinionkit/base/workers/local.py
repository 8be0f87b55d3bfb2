"""Pools of processes and threads on this machine."""

import gc
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any

from opinionkit.base.errors import OpinionKitError
from opinionkit.base.workers.tasks import Pool, uncollected, unpack

_IDLE_SECONDS = 60
_ENVIRONMENT = {
    # Each worker has a core to itself, so threads inside its libraries would only compete.
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    # By default loky takes an expert that loads a model of 300 MB for a leak, and restarts it.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "8e9",
}
_open_pools: set[object] = set()
"""They all share the same processes."""


@cache
def core_count() -> int:
    """The cores that this process may use, within its container's limits."""
    import loky

    return int(loky.cpu_count())


@contextmanager
def threads(function: Callable[[Any], Any], count: int) -> Iterator[Pool]:
    executor = ThreadPoolExecutor(count)
    try:
        yield Pool(count, lambda item: executor.submit(function, item))
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def processes(function: Callable[[Any], Any], count: int) -> Iterator[Pool]:
    """The processes stay for a while afterwards, so that the next stage need not start them."""
    import cloudpickle
    import loky

    packed = cloudpickle.dumps(function)
    with _interrupts_held():
        executor = loky.get_reusable_executor(
            count,
            timeout=_IDLE_SECONDS,
            env=_ENVIRONMENT,
            initializer=_start_worker,
            initargs=(os.getpid(),),
        )

    def submit(task: Any) -> Any:
        with _interrupts_held():
            return executor.submit(_call, packed, task)

    _open_pools.add(submit)
    try:
        yield Pool(count, submit)
    except BrokenExecutor as error:
        raise OpinionKitError(
            "A worker process died, most likely for lack of memory. Try fewer workers. With one "
            "(compute.workers = 1), all work is done in this process, where any error shows."
        ) from error
    except BaseException:
        # Python would not exit until the tasks that nobody waits for any more are done.
        if len(_open_pools) == 1:
            executor.shutdown(kill_workers=True)
        raise
    finally:
        _open_pools.remove(submit)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Delay Ctrl-C. A worker started meanwhile inherits this, and so prints no traceback."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(parent: int) -> None:
    # Ctrl-C reaches every process of the terminal, and it is for the parent to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A parent that is killed outright cannot stop its workers, so they watch for that."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def _call(packed_function: bytes, task: Any) -> Any:
    result = uncollected(unpack(packed_function), task)
    _freeze_once(packed_function)
    return result


@lru_cache(maxsize=1)
def _freeze_once(packed_function: bytes) -> None:
    """Hide what a function's first task loaded from the collections that loky runs each second."""
    gc.collect()
    gc.freeze()
