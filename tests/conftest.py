import io
import signal
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest import mock

import pytest

import opinionkit
from opinionkit.base.cache import pipeline_folder
from opinionkit.cli import main
from opinionkit_corpora import read_documents


def pytest_addoption(parser):
    parser.addoption(
        "--no-skips",
        action="store_true",
        help="Fail each test that skips, unless it wants the real data in OPINIONKIT_DATA.",
    )


def refuse_skip(report, config):
    skips = report.skipped and not hasattr(report, "wasxfail")
    if skips and config.getoption("--no-skips") and "OPINIONKIT_DATA" not in report.longrepr[2]:
        report.outcome, report.longrepr = "failed", f"It should have run. {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    return refuse_skip((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return refuse_skip((yield), collector.config)


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parent.parent / "corpora" / "samples"


@pytest.fixture(scope="session")
def reviews(samples):
    return list(read_documents(samples / "reviews.jsonl"))


@pytest.fixture(scope="session")
def sample_run(reviews):
    return opinionkit.fit(reviews)


@pytest.fixture(scope="session")
def run_folder(sample_run, tmp_path_factory):
    """The sample's run, saved. Copy it before changing it."""
    folder = tmp_path_factory.mktemp("sample") / "run"
    sample_run.save(folder)
    return folder


@pytest.fixture
def empty_cache(tmp_path_factory, monkeypatch):
    """A cache of the test's own, which shares only the downloaded pipelines."""
    folder = tmp_path_factory.mktemp("cache")
    pipeline_folder().mkdir(parents=True, exist_ok=True)
    (folder / "pipelines").symlink_to(pipeline_folder())
    monkeypatch.setenv("OPINIONKIT_CACHE", str(folder))
    return folder


@pytest.fixture
def cli():
    """Run the command in this process, which spares each test the loading of spaCy."""

    def invoke(*arguments, stdin=""):
        argv = ["opinionkit", *map(str, arguments)]
        stdout, stderr = io.StringIO(), io.StringIO()
        with (
            mock.patch.object(sys, "argv", argv),
            mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()))),
            redirect_stdout(stdout),
            redirect_stderr(stderr),
            pytest.raises(SystemExit) as exit_,
        ):
            main()
        return subprocess.CompletedProcess(
            argv, exit_.value.code or 0, stdout.getvalue(), stderr.getvalue()
        )

    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    yield invoke
    for number, handler in handlers.items():
        signal.signal(number, handler)
