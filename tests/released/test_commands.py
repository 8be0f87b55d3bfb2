"""The command lines of 0.1.0 still work, and answer about what it stored as they did."""

import json
import shlex
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import pytest

RELEASE = Path(__file__).parent / "v0_1_0"
LINES = (RELEASE / "commands.txt").read_text("utf-8").splitlines()
ANSWERS = dict(map(json.loads, (RELEASE / "answers.jsonl").read_text("utf-8").splitlines()))
NEEDS = {
    "explain runs/chinese": "spacy_pkuseg",
    "explain runs/embeddings": "usearch",
    "explain runs/neural": "transformers",
    "--preset embeddings": "usearch",
    ".xlsx": "openpyxl",
}


def commands(check):
    return [line.removeprefix(f"{check} ") for line in LINES if line.startswith(f"{check} ")]


@pytest.fixture
def output_of(cli):
    def run(command):
        for words, module in NEEDS.items():
            if words in command and not find_spec(module):
                pytest.skip(f"needs {module}")
        arguments = shlex.split(command)
        done = cli(*arguments)
        assert done.returncode == 0, done.stdout + done.stderr
        files = [name for flag, name in pairwise(arguments) if flag in ("--out", "--output", "-o")]
        assert all(Path(name).stat().st_size for name in files)
        assert files or done.stdout
        return done.stdout

    return run


def parsed(command, output):
    return json.loads(output) if "--json" in command else [*map(json.loads, output.splitlines())]


def without_chance_rises(value):
    """0.1.0 listed rises that passed no test, as not `clear`. That wrong result was corrected."""
    if isinstance(value, list):
        return [*map(without_chance_rises, value)]
    if not isinstance(value, dict):
        return value
    if value.get("rise") and not value["rise"]["clear"]:
        value = value | {"rise": None}
    if "rises" in value:
        value = value | {"rises": [rise for rise in value["rises"] if rise["clear"]]}
    return {key: without_chance_rises(item) for key, item in value.items()}


def keys_by_path(value, path="$", found=None):
    """The keys of the objects at each place. Those of `contributions` depend on the preset."""
    found = {} if found is None else found
    if isinstance(value, dict) and not path.endswith(".contributions"):
        found.setdefault(path, set()).update(value)
        for key, item in value.items():
            keys_by_path(item, f"{path}.{key}", found)
    elif isinstance(value, list):
        for item in value:
            keys_by_path(item, f"{path}[]", found)
    return found


@pytest.mark.parametrize("command", commands("same"))
def test_it_answers_as_recorded(command, output_of, assert_holds):
    # Pretrained networks round differently on different processors.
    pretrained = command.startswith(("explain runs/embeddings", "explain runs/neural"))

    answer = parsed(command, output_of(command))

    recorded = without_chance_rises(ANSWERS[command])
    assert_holds(answer, recorded, 5e-3 if pretrained else 2e-4)


@pytest.mark.parametrize("command", commands("keys"))
def test_its_json_keeps_its_keys(command, output_of):
    recorded = keys_by_path(ANSWERS[command])

    found = keys_by_path(parsed(command, output_of(command)))

    # A list may be empty now, but what holds an object must hold all of it.
    assert min(recorded) in found
    lost = {path: recorded[path] - found[path] for path in recorded if path in found}
    assert {path: keys for path, keys in lost.items() if keys} == {}


@pytest.mark.parametrize("command", commands("runs"))
def test_it_runs(command, output_of):
    output_of(command)


def test_predict_reads_a_pipe(cli, json_lines, assert_holds):
    done = cli("predict", "-", "--model", "runs/paper", stdin=Path("inputs/new.jsonl").read_text())

    assert_holds(parsed("predict", done.stdout), json_lines("results/paper.jsonl"))


@pytest.mark.parametrize("flags", [[], ["--all"]])
def test_clearing_the_cache_removes_the_outputs_of_plugins(flags, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("OPINIONKIT_CACHE", str(tmp_path))
    output = tmp_path / "outputs" / ("0" * 32)
    output.parent.mkdir()
    output.write_text("kept by a plugin")

    assert cli("cache", "clear", *flags).returncode == 0
    assert not output.exists()


def test_a_mistake_has_the_exit_status_1(cli):
    done = cli("summarize", "no-such-run")

    assert (done.returncode, done.stdout) == (1, "")
    assert "no-such-run" in done.stderr
