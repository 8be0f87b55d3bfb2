import gc
import itertools
import os

import pytest

from opinionkit import OpinionKitError, load
from opinionkit.base.workers import Workers
from opinionkit.text import corpus


@pytest.fixture(params=["map", "map_threads"])
def spread(request):
    return getattr(Workers(2), request.param)


def test_results_come_in_order(spread):
    assert list(spread(lambda n: n * n, range(50))) == [n * n for n in range(50)]
    assert list(spread(str, [])) == []


def test_an_endless_stream_is_read_only_a_little_ahead(spread):
    tasks = itertools.count()
    assert list(itertools.islice(spread(abs, tasks), 20)) == list(range(20))
    assert next(tasks) < 30


def test_giving_up_one_stream_leaves_another_running():
    kept, dropped = (Workers(2).map(abs, range(30)) for _ in range(2))
    assert next(kept) == next(dropped) == 0
    dropped.close()
    assert list(kept) == list(range(1, 30))


def test_a_tasks_error_reaches_the_caller(spread):
    with pytest.raises(ZeroDivisionError):
        list(spread(lambda n: 1 / n, [2, 1, 0, 3]))


def test_other_processes_are_used_only_where_they_can_help():
    def processes(workers, tasks):
        return set(workers.map(lambda _: os.getpid(), range(tasks)))

    assert processes(Workers(1), 5) == processes(Workers(2), 1) == {os.getpid()}
    assert os.getpid() not in processes(Workers(2), 5)


def test_the_garbage_collector_is_paused_only_during_a_task():
    assert list(Workers(1).map(lambda _: gc.isenabled(), [1])) == [False]
    with pytest.raises(ZeroDivisionError):
        list(Workers(1).map(lambda n: 1 / n, [0]))
    assert gc.isenabled()


def test_a_worker_that_dies_is_a_clear_error_and_the_pool_recovers():
    with pytest.raises(OpinionKitError, match="worker process died"):
        list(Workers(2).map(os._exit, [1, 1, 1]))
    assert list(Workers(2).map(abs, [-1, -2])) == [1, 2]


def test_prediction_streams(run_folder, monkeypatch):
    monkeypatch.setattr(corpus, "_PART_LENGTH", 400)
    numbers = itertools.count()
    results = load(run_folder, workers=1).stream(f"Cable {n} broke." for n in numbers)
    assert [result.document for result in itertools.islice(results, 3)] == ["1", "2", "3"]
    assert next(numbers) < 100
