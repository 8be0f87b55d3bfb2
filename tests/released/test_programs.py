"""Programs and plugins that were written against 0.1.0 still run. They check themselves."""

import os
import runpy
import subprocess
import sys

import pytest


@pytest.mark.parametrize("name", ["core", "corpora", "local_plugins", "component"])
def test_a_program_runs(name):
    runpy.run_path(f"scripts/{name}.py", run_name="__main__")


def test_an_installed_package_of_plugins_works(release_copy, monkeypatch):
    """In a process of its own, since entry points are looked up once."""
    monkeypatch.setenv("PYTHONPATH", str(release_copy / "plugins"), prepend=os.pathsep)

    done = subprocess.run(
        [sys.executable, "scripts/installed_plugins.py"], capture_output=True, text=True
    )

    assert done.returncode == 0, done.stderr
