import os
import shutil
import subprocess
import sys
from importlib.resources import files

import pytest

SCRIPT = """
import opinionkit.evaluation.strength, opinionkit_plugins.similarity.word_sequence.search
from opinionkit.cli import main
assert "site" in opinionkit.__path__[0].split("/")
main()
"""


@pytest.mark.skipif(os.name != "posix", reason="sets a POSIX home")
def test_a_run_needs_to_write_nothing_but_its_folder(samples, tmp_path, empty_cache):
    """Permissions do not stop root, so a file stands wherever a cache would make its folder."""
    site = tmp_path / "site"
    for package in ("opinionkit", "opinionkit_plugins"):
        shutil.copytree(files(package), site / package, ignore=shutil.ignore_patterns("__py*"))
    for module in list(site.rglob("__init__.py")):
        module.with_name("__pycache__").touch()
    for blocked in (tmp_path / "home", empty_cache / "shards", empty_cache / "outputs"):
        blocked.touch()
    environment = os.environ | dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(tmp_path / "home"))
    environment.pop("NUMBA_CACHE_DIR", None)
    arguments = ["run", samples / "gold.jsonl", "--out", tmp_path / "run"]

    done = subprocess.run(
        [sys.executable, "-c", SCRIPT, *arguments],
        cwd=site,
        env=environment | {"PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stderr
    assert (tmp_path / "run" / "sentences.jsonl").exists()
