import sys
from functools import partial
from textwrap import dedent

import pytest

import opinionkit
from opinionkit.plugin.discovery.installed import installed


@pytest.fixture
def fit(reviews):
    """Fit a model that has no experts but those of the test."""
    stars = {"plugin": "rating", "source": "document"}
    config = {"extends": "none", "labels": {"stars": stars}, "model": {"bigrams": False}}
    return partial(opinionkit.fit, reviews, config)


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file in an empty working folder."""
    monkeypatch.chdir(tmp_path)

    def write_file(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(dedent(content).lstrip(), "utf-8")
        return tmp_path / name

    return write_file


@pytest.fixture
def packages(write, tmp_path, monkeypatch):
    """Put packages on the path as an installer leaves them, and take them off again."""
    names = []

    class Packages:
        def install(self, name, code, version="1.0", **entry_points):
            names.append(name)
            folder = f"{name}-site/{name}.dist-info"
            write(f"{name}-site/{name}.py", code)
            write(f"{folder}/METADATA", f"Name: {name}\nVersion: {version}\n")
            lines = (f"{key} = {target}\n" for key, target in entry_points.items())
            write(f"{folder}/entry_points.txt", "[opinionkit]\n" + "".join(lines))
            monkeypatch.syspath_prepend(tmp_path / f"{name}-site")
            installed.cache_clear()

        def uninstall(self, name):
            names.remove(name)
            sys.path.remove(str(tmp_path / f"{name}-site"))
            sys.modules.pop(name, None)
            installed.cache_clear()

    yield Packages()
    for name in list(names):
        Packages().uninstall(name)
