"""A pool on a dask.distributed cluster. Everything travels in messages, so no disk is shared."""

import itertools
import pickle
import uuid
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

import cloudpickle

from opinionkit.base.errors import OpinionKitError
from opinionkit.base.workers.tasks import Pool, uncollected, unpack

try:
    import dask.config
    import dask.utils
    import distributed
    from distributed.comm import CommClosedError
except ImportError as error:
    raise OpinionKitError(
        'A scheduler address needs Dask. In a clone of opinionkit, run: pip install ".[dask]"'
    ) from error


@contextmanager
def connect(function: Callable[[Any], Any], address: str) -> Iterator[Pool]:
    patience = dask.utils.parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))
    try:
        client = distributed.Client(address, timeout=patience, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OpinionKitError(
            f"Could not reach a Dask scheduler at {address} ({error}). Start one with "
            "`dask scheduler`, or leave the address out to work on this machine."
        ) from error
    try:
        yield _Job(client, address, patience, function).pool()
    except distributed.KilledWorker as error:
        raise OpinionKitError(
            f"Several workers of {address} died on the same task. See their logs: they may "
            "need more memory."
        ) from error
    except (CancelledError, CommClosedError) as error:
        raise OpinionKitError(
            f"Lost the Dask scheduler at {address}. If it still runs, see its log: it and its "
            "workers need the same versions of opinionkit and Dask as this machine. "
            "What has been parsed is in the cache, so a second run goes on from there."
        ) from error
    finally:
        client.close()


class _Job:
    """One function, sent to the cluster once, and the tasks for it."""

    def __init__(
        self, client: Any, address: str, patience: float, function: Callable[[Any], Any]
    ) -> None:
        self._client, self._address, self._patience = client, address, patience
        self._name = f"opinionkit-{uuid.uuid4().hex}"
        self._numbers = itertools.count()
        self._find_cores()
        # As a task, not as scattered data, which would be lost with the worker that holds it.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            packed = cloudpickle.dumps(function)
            self._function = client.submit(bytes, packed, key=f"function-{self._name}")

    def pool(self) -> Pool:
        return Pool(len(self._cores), self._submit, self._wait)

    def _find_cores(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=self._patience)
        except TimeoutError as error:
            raise OpinionKitError(
                f"The Dask scheduler at {self._address} has no workers. Start some with: "
                f"dask worker {self._address} --nworkers auto --nthreads 1"
            ) from error
        threads = self._client.nthreads()
        self._cores = [worker for worker, count in threads.items() for _ in range(count)] or [None]

    def _submit(self, task: Any) -> Any:
        if self._client.status != "running":
            raise CommClosedError
        number = next(self._numbers)
        # Without a hint, Dask would queue every task on the one worker that has the function.
        worker = self._cores[number % len(self._cores)]
        return self._client.submit(
            _call,
            self._function,
            cloudpickle.dumps(task),
            key=(self._name, number),
            workers=worker,
            allow_other_workers=worker is not None,
        )

    def _wait(self, future: Any) -> Any:
        while not future.done():
            try:
                future.exception(timeout=self._patience)
            except TimeoutError:
                self._find_cores()
        return future.result()


def _call(packed_function: bytes, packed_task: bytes) -> Any:
    return uncollected(unpack(packed_function), pickle.loads(packed_task))
