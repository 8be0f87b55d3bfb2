import pytest

import opinionkit
from opinionkit import Document, Phrase
from opinionkit_plugins.experts.budget import BudgetedExpert, BudgetOptions

ASKED = [Document(f"a{n}", f"Kettle {n} is good.", 1 + n % 5) for n in range(10)]
REST = [Document(f"r{n}", f"Toaster {n} is good.", 1 + n % 5) for n in range(30)]


@pytest.fixture
def slow():
    class Slow(BudgetedExpert):
        name = "slow"
        Options = BudgetOptions
        rated = set()  # noqa: RUF012 (a new class for each test)

        def rate(self, sentences):
            self.rated.update(sentence.text for sentence in sentences)
            return [Phrase(sentence, rating=1) for sentence in sentences]

    return Slow


def fit(slow, budget, sample):
    slow.rated.clear()
    config = {"experts": {"slow": {"budget": budget, "sample": sample}}, "compute": {"workers": 1}}
    return opinionkit.fit(ASKED, config, train=REST, plugins=[slow])


@pytest.mark.parametrize(
    ("budget", "sample", "asked", "rest"), [(100, 5, 10, 5), (13, 5, 10, 3), (4, 5, 4, 0)]
)
def test_the_sentences_asked_for_come_first(slow, budget, sample, asked, rest):
    fit(slow, budget, sample)

    assert sum(text.startswith("Kettle") for text in slow.rated) == asked
    assert sum(text.startswith("Toaster") for text in slow.rated) == rest


def test_a_larger_budget_keeps_the_sentences_of_a_smaller_one(slow):
    fit(slow, 4, 0)
    fewer = set(slow.rated)
    fit(slow, 7, 0)

    assert fewer < slow.rated


def test_a_saved_model_rates_every_sentence(slow, tmp_path):
    fit(slow, 2, 0).save(tmp_path / "run")

    opinionkit.load(tmp_path / "run", plugins=[slow], workers=1).predict(ASKED)

    assert slow.rated == {it.text for it in ASKED}
