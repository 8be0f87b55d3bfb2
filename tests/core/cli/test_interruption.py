"""Ctrl-C, a kill and a full disk leave an earlier run intact and no worker behind."""

import os
import shutil
import signal
import subprocess
import sys
import textwrap
import time

import psutil
import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses signals and resource limits")

PRELUDE = """
    import os, signal, time
    from pathlib import Path
    from opinionkit.cli import main

    # A job that a shell starts in the background inherits a deaf ear for Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
"""
# Holds the run in its workers, each of which leaves a file to say that it is busy.
STALL_IN_WORKERS = """
    from opinionkit.text import corpus, parsing

    def stall(documents):
        Path(f"busy-{os.getpid()}").touch()
        time.sleep(300)

    corpus._PART_LENGTH = 1000
    parsing.Parser.parse_all = lambda self, groups, workers: list(workers.map(stall, groups))
"""
STALL_IN_WRITING = """
    from opinionkit.store import runs

    def stall(*_, **__):
        Path("busy-writing").touch()
        time.sleep(300)

    runs.save_model = stall
"""
STALL_IN_A_PLUGIN = """
    from opinionkit_plugins.experts.boo import BagOfOpinions

    def stall(self, corpus):
        Path("busy-fitting").touch()
        time.sleep(300)

    BagOfOpinions.fit = stall
"""
FILL_THE_DISK = """
    import resource
    from opinionkit import Run

    save = Run.save

    def limit_files_and_save(*arguments, **options):
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
        save(*arguments, **options)

    Run.save = limit_files_and_save
"""


def contents(folder):
    files = [*folder.glob("[!.]*"), *folder.glob("[!.]*/**/*")]
    return {path: path.read_bytes() for path in files if path.is_file()}


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def start(run_folder, samples, tmp_path):
    """Start a run that is to replace an earlier one, and check afterwards that it did not."""
    folder = shutil.copytree(run_folder, tmp_path / "runs" / "earlier")
    before = contents(folder)
    started = []

    def start_run(fault):
        script = textwrap.dedent(PRELUDE + fault) + "main()"
        arguments = ["run", samples / "reviews.jsonl", "--out", folder, "--overwrite"]
        settings = ["--preset", "paper", "--set", "compute.workers=2"]
        command = [sys.executable, "-c", script, *arguments, *settings]
        started.append(
            psutil.Popen(
                command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, start_new_session=True
            )
        )
        return started[-1]

    yield start_run
    for run in started:
        if run.poll() is None:
            os.killpg(run.pid, signal.SIGKILL)
    assert contents(folder) == before


def stop(run, number):
    """Ctrl-C goes to all processes of a terminal's job, and a kill to the first alone."""
    (os.killpg if number == signal.SIGINT else os.kill)(run.pid, number)
    first, _, later = run.communicate(timeout=60)[1].partition("\n")
    assert "id, text, rating" in first  # How it read the reviews, before the stop.
    return later


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_busy_workers_end_with_the_run(start, tmp_path, name):
    run = start(STALL_IN_WORKERS)
    wait_until(lambda: len(list(tmp_path.glob("busy-*"))) == 2)
    helpers = run.children(recursive=True)
    messages = stop(run, getattr(signal, name))
    assert run.returncode != 0
    assert "Traceback" not in messages
    assert name == "SIGKILL" or not messages.strip()
    assert len(helpers) >= 2
    wait_until(lambda: all(map(has_ended, helpers)))


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_stop_while_writing_leaves_no_half_run(start, tmp_path, name):
    run = start(STALL_IN_WRITING)
    wait_until((tmp_path / "busy-writing").exists)
    assert "Traceback" not in stop(run, getattr(signal, name))
    # Only a kill that cannot be caught leaves the hidden draft behind.
    assert len(list((tmp_path / "runs").rglob(".*/"))) == (name == "SIGKILL")


def test_a_kill_is_not_blamed_on_the_plugin_that_was_running(start, tmp_path):
    run = start(STALL_IN_A_PLUGIN)
    wait_until((tmp_path / "busy-fitting").exists)
    assert stop(run, signal.SIGTERM) == ""
    assert run.returncode == 128 + signal.SIGTERM


def test_a_full_disk_is_one_message(start, tmp_path):
    run = start(FILL_THE_DISK)
    messages = run.communicate(timeout=120)[1]
    assert run.returncode == 1
    assert "Could not write" in messages
    assert "Traceback" not in messages
    assert list((tmp_path / "runs").rglob(".*/")) == []


STOP_AT_AN_IMPORT = """
    import os, signal, sys

    class Finalised:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    class Interrupter:
        def find_spec(self, name, *_):
            if name == module:
                sys.meta_path.remove(self)
                try:
                    Finalised() if how == "finaliser" else signal.raise_signal(signal.SIGINT)
                except BaseException:
                    if how == "disguised":
                        sys.excepthook(*sys.exc_info())
                        raise ImportError("as compiled modules do") from None
                    raise

    module, how = sys.argv.pop(1), sys.argv.pop(1)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.meta_path.insert(0, Interrupter())
    from opinionkit.cli import main
    main()
"""


@pytest.mark.parametrize(
    "moment", ["lazy_loader plain", "typer plain", "numpy disguised", "numpy finaliser"]
)
def test_ctrl_c_while_starting_is_quiet(moment):
    script = textwrap.dedent(STOP_AT_AN_IMPORT)
    command = [sys.executable, "-c", script, *moment.split(), "predict", "--text", "Good."]

    done = subprocess.run(command, capture_output=True, text=True)

    assert (done.stdout, done.stderr) == ("", "")
    assert done.returncode in (128 + signal.SIGINT, -signal.SIGINT)
