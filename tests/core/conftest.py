import datetime
import sys
from functools import partial
from textwrap import dedent

import pytest

import opinionkit
from opinionkit import Document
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


BATTERY = [
    "The battery is terrible.",
    "Awful battery life.",
    "The batteries are useless after an hour.",
    "I hate the battery.",
]
SCREEN = ["The screen is beautiful.", "I love the display.", "Excellent screen."]


def planted_reviews():
    """Ten reviews a month of each product. From July, six of the tablet's blame the battery."""
    for month in range(1, 13):
        for n in range(10):
            date = datetime.date(2024, month, 1 + 2 * n)
            if month >= 7 and n < 6:
                stars, text = 1, f"{BATTERY[n % 4]} This thing is horrible."
            elif n == 9:
                stars, text = 5, "The screen is beautiful, but the speakers are awful."
            else:
                stars, text = 5, f"{SCREEN[n % 3]} I love this tablet."
            text += f" My order was {month}{n}."
            yield Document(f"s{month}-{n}", text, stars, product="Slate", topic="tech", date=date)
            stars, text = (1, "The lid is terrible.") if n < 2 else (5, "The handle is excellent.")
            yield Document(f"k{month}-{n}", text, stars, product="Kettle", topic="home", date=date)


@pytest.fixture(scope="session")
def planted():
    return opinionkit.fit(list(planted_reviews()), "classic")


@pytest.fixture(scope="session")
def planted_folder(planted, tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted") / "run"
    planted.save(folder)
    return folder


@pytest.fixture(scope="session")
def bare_folder(tmp_path_factory):
    """A run with neither dates nor products."""
    folder = tmp_path_factory.mktemp("bare") / "run"
    texts = [(1, BATTERY[0]), (1, BATTERY[1]), (5, SCREEN[0]), (5, "")]
    documents = [Document(str(n), text, stars) for n, (stars, text) in enumerate(texts)]
    opinionkit.fit(documents, "classic").save(folder)
    return folder
