"""Against a real scheduler and worker processes on loopback."""

import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

import opinionkit
from opinionkit import Expert, OpinionKitError, Phrase
from opinionkit.base.workers import Workers
from opinionkit.text import corpus, shard_cache

distributed = pytest.importorskip("distributed")
dask = pytest.importorskip("dask")

_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.workers = []
        contact = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", contact)
        self.client = self.enter_context(
            distributed.Client(scheduler_file=str(contact), set_as_default=False)
        )
        self.address = self.client.scheduler.address

    def keep_workers(self, count):
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        for _ in range(count - len(self.workers)):
            self.workers.append(self._start("worker", self.address, "--nthreads=1", "--no-nanny"))
        self.client.wait_for_workers(count, timeout=120)

    def _start(self, *arguments):
        command = [sys.executable, "-m", "dask", *map(str, arguments), *_LOOPBACK]
        process = subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL)
        self.callback(process.wait)
        self.callback(process.kill)
        return process


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


@pytest.fixture
def cluster(running):
    running.keep_workers(2)
    return running


@pytest.fixture
def impatient():
    with dask.config.set({"distributed.comm.timeouts.connect": "1s"}):
        yield


@pytest.fixture(autouse=True)
def shards(tmp_path, monkeypatch):
    """Small parts, and a cache that only this process knows of."""
    monkeypatch.setattr(corpus, "_PART_LENGTH", 4000)
    monkeypatch.setattr(shard_cache, "shard_folder", lambda: tmp_path / "shards")
    return tmp_path / "shards"


def rated(reviews, overrides, plugins=()):
    run = opinionkit.fit(reviews[:100], "paper", overrides=overrides, plugins=plugins)
    return list(run.sentences())


LOCAL = {"compute.workers": 1, "compute.cache": False}


@pytest.mark.parametrize("method", ["map", "map_threads"])
def test_work_goes_to_all_workers_and_returns_in_order(cluster, method):
    spread = getattr(Workers(1, cluster.address), method)
    results = list(spread(lambda n: time.sleep(0.02) or (n, os.getpid()), range(20)))
    assert [n for n, _ in results] == list(range(20))
    assert {pid for _, pid in results} == {worker.pid for worker in cluster.workers}


def test_a_tasks_error_reaches_the_caller(cluster):
    with pytest.raises(ZeroDivisionError):
        list(Workers(1, cluster.address).map(lambda n: 1 / n, [1, 0]))


def test_a_fit_equals_the_local_one_and_fills_the_local_cache(cluster, reviews, shards):
    assert rated(reviews, {"compute.scheduler": cluster.address}) == rated(reviews, LOCAL)
    assert len(list(shards.iterdir())) > 2


def test_a_saved_run_equals_the_local_one(cluster, reviews, tmp_path):
    for name, overrides in (("remote", {"compute.scheduler": cluster.address}), ("local", LOCAL)):
        opinionkit.fit(reviews[:60], overrides=overrides).save(tmp_path / name)
    for file in ("sentences.jsonl", "report.html"):
        assert (tmp_path / "remote" / file).read_bytes() == (tmp_path / "local" / file).read_bytes()


def test_a_sampled_run_and_an_addition_equal_the_local_ones(cluster, reviews):
    found = []
    for address in (cluster.address, ""):
        overrides = LOCAL | {"compute.scheduler": address, "model.sample": 20}
        run = opinionkit.fit(reviews[:70], "fast", overrides=overrides)
        with distributed.get_task_stream(cluster.client) as stream:
            run.add(reviews[70:], workers=1, scheduler=address)
        assert bool(stream.data) == bool(address)
        found.append([it.to_json() for it in run.sentences()])
    assert found[0] == found[1]


def test_prediction_equals_the_local_one(cluster, reviews, run_folder):
    with distributed.get_task_stream(cluster.client) as stream:
        remote = opinionkit.load(run_folder, scheduler=cluster.address).predict(reviews[:60])
    assert remote == opinionkit.load(run_folder, workers=1).predict(reviews[:60])
    assert len(stream.data) > 2


def test_a_killed_worker_changes_nothing(cluster, reviews):
    victim = cluster.workers[0]
    doomed = victim.pid

    class Fatal(Expert):
        """Takes one of the workers down in the middle of a task."""

        name = "fatal"

        def phrases(self, sentence):
            if os.getpid() == doomed:
                os.kill(doomed, 9)
            yield Phrase(sentence, rating=len(sentence) % 3 - 1)

    extra = {"experts.fatal.enabled": True}
    remote = rated(reviews, extra | {"compute.scheduler": cluster.address}, [Fatal])
    assert victim.wait(10) != 0
    assert remote == rated(reviews, extra | LOCAL, [Fatal])


def test_a_cluster_that_is_empty_or_goes_away_is_a_clear_error(tmp_path):
    with Cluster(tmp_path) as cluster:
        workers = Workers(1, cluster.address)
        with (
            dask.config.set({"distributed.comm.timeouts.connect": "2s"}),
            pytest.raises(OpinionKitError, match="has no workers"),
        ):
            list(workers.map(abs, [1]))
        cluster.keep_workers(1)
        cluster.client.close()
        with dask.config.set({"distributed.comm.timeouts.connect": "2s"}):
            results = workers.map(time.sleep, [0.1] * 100)
            next(results)
            cluster.scheduler.kill()
            with pytest.raises(OpinionKitError, match="Lost the Dask scheduler"):
                list(results)


@pytest.mark.usefixtures("impatient")
def test_an_unreachable_scheduler_is_a_clear_error():
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        with pytest.raises(OpinionKitError, match=f"Could not reach a Dask scheduler at {address}"):
            list(Workers(1, address).map(abs, [1]))


def test_a_missing_extra_says_what_to_install(running, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "opinionkit.base.workers.cluster", raising=False)
    with pytest.raises(OpinionKitError, match=r"pip install .*\[dask\]"):
        list(Workers(1, running.address).map(abs, [1]))
