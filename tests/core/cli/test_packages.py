"""The scaffolded packages and the tutorial's, built, installed and used in other processes."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pytest

from opinionkit.cli.commands import app

DOCS = Path(__file__).parents[3] / "docs"
KINDS = {"my_expert": "expert", "my-label": "label", "Near2": "similarity", "bars": "reader"}
FOLDERS = [*KINDS, "facts"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    with chdir(folder):
        for name, kind in KINDS.items():
            app(["plugins", "new", name, "--kind", kind], standalone_mode=False)
    shutil.copytree(DOCS / "examples" / "facts", folder / "facts")
    return folder


@pytest.fixture(scope="module")
def python(folder):
    """Run a module where the packages are installed, and return what it prints."""

    def run(*arguments):
        done = subprocess.run(
            [sys.executable, "-m", *map(str, arguments)],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(folder / "site")},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    offline = "--no-index", "--no-deps", "--no-build-isolation"
    run("pip", "install", *offline, "--target", "site", *(f"./{name}" for name in FOLDERS))
    return run


def test_each_package_is_listed_and_typed(python, folder):
    rows = json.loads(python("opinionkit", "plugins", "list", "--json"))

    kinds = {row["name"]: row["kind"] for row in rows if row["name"] in FOLDERS}
    assert kinds == KINDS | {"facts": "expert"}
    assert len(list(folder.glob("site/*/py.typed"))) == len(FOLDERS)


def test_their_own_tests_pass(python, folder):
    (folder / "pytest.ini").touch()

    assert "9 passed" in python("pytest", "-c", "pytest.ini", *FOLDERS)


def test_they_run_together_as_their_readmes_say(python, folder, reviews):
    readmes = "".join((folder / name / "README.md").read_text() for name in KINDS)
    tables = "".join(re.findall(r"```toml\n(.*?)```", readmes, re.DOTALL))
    (folder / "all.toml").write_text(f'extends = "none"\n{tables}')
    lines = (f"{it.rating:.0f}|{' '.join(it.text.split())}\n" for it in reviews)
    (folder / "reviews.bars").write_text("".join(lines), "utf-8")

    python("opinionkit", "run", "reviews.bars", "--config", "all.toml", "--out", "run")

    plugins = json.loads((folder / "run" / "model" / "model.json").read_text())["plugins"]
    assert {origin["package"] for origin in plugins.values()} == {
        "opinionkit-my-expert",
        "opinionkit-my-label",
        "opinionkit-near2",
    }


def test_the_tutorials_package_gains_on_the_sample(python, cli, samples):
    evaluate = "evaluate", samples / "gold.jsonl", "--train", samples / "reviews.jsonl", "--json"

    before = json.loads(cli(*evaluate, "--preset", "paper").stdout)
    after = json.loads(python("opinionkit", *evaluate, "--config", "facts/facts.toml"))

    assert after["accuracy"] > before["accuracy"]


def test_the_tutorial_shows_the_package_as_it_is():
    tutorial = (DOCS / "tutorial.md").read_text("utf-8")

    for name in ("src/opinionkit_facts/__init__.py", "tests/test_facts.py", "facts.toml"):
        assert (DOCS / "examples" / "facts" / name).read_text("utf-8") in tutorial


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("my expert", "cannot name a plugin"),
        ("../up", "cannot name a plugin"),
        ("3d", "cannot name a plugin"),
        ("x" * 61, "cannot name a plugin"),
        ("document", "is reserved"),
        ("socal", "already has the expert 'socal'"),
        ("taken", "taken exists"),
    ],
)
def test_a_bad_name_is_refused_and_nothing_is_written(cli, write, tmp_path, name, message):
    notes = write("taken/notes.txt", "mine")

    done = cli("plugins", "new", name)

    assert done.returncode == 1
    assert message in done.stderr
    assert sorted(tmp_path.rglob("*")) == [notes.parent, notes]
