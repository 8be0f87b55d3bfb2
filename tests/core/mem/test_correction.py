"""What annotated sentences teach the default preset."""

import pytest

import opinionkit
from opinionkit import Document, Polarity
from opinionkit_corpora import SentenceSpan

THINGS = ["hero", "villain", "queen", "captain", "witch", "sheriff", "tailor", "monk"]


def annotated(text, stars, polarity):
    return Document(text, text, stars, sentences=(SentenceSpan(0, len(text), polarity),))


@pytest.fixture(scope="module")
def plots():
    return [
        annotated(f"The {who} is {what}.", 1 + number % 5, Polarity.OTHER)
        for number, who in enumerate(THINGS)
        for what in ("horrible", "terrible", "awful", "dreadful")
    ]


def test_an_annotated_sentence_keeps_its_annotation(plots, reviews):
    assert {it.polarity for it in opinionkit.fit(plots, train=reviews).sentences()} == {"other"}


def test_a_lower_penalty_lets_the_annotations_correct_more(plots, reviews, tmp_path):
    shares = []
    for penalty in (1e6, 30, 0.1):
        run = opinionkit.fit(
            plots, train=reviews, overrides={"readout.correction_penalty": penalty}
        )
        run.save(tmp_path / "run", overwrite=True)
        (result,) = opinionkit.load(tmp_path / "run").predict("The cook is horrible.")
        shares.append(result.p_other)

    assert shares == sorted(set(shares))
    assert shares[0] < 0.5 < shares[-1]
