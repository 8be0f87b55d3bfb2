import shutil
from pathlib import Path

import pytest


@pytest.fixture
def run(run_folder, tmp_path, monkeypatch):
    """A copy of the sample's run, as `run` in an otherwise empty working folder."""
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(run_folder, tmp_path / "run")


@pytest.fixture
def old_run(tmp_path):
    """A copy of a run of format 1."""
    released = Path(__file__).parents[2] / "released/v0_1_0/runs/default"
    return shutil.copytree(released, tmp_path / "old")


@pytest.fixture
def contents():
    return lambda folder: {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }
