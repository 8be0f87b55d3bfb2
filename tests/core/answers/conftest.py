import datetime

import pytest

import opinionkit
from opinionkit import Document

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
            yield Document(f"s{month}-{n}", text, stars, product="Slate", topic="tech", date=date)
            stars, text = (1, "The lid is terrible.") if n < 2 else (5, "The handle is excellent.")
            yield Document(f"k{month}-{n}", text, stars, product="Kettle", topic="home", date=date)


@pytest.fixture(scope="session")
def planted():
    return opinionkit.fit(list(planted_reviews()))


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
    opinionkit.fit(documents).save(folder)
    return folder
