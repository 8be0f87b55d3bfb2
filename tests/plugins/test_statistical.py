import math

import pytest

from opinionkit import Document, Polarity, analyse
from opinionkit_plugins.experts.statistical import Statistical


def fitted(*reviews, min_reviews=1, **options):
    expert = Statistical(min_reviews=min_reviews, **options)
    expert.fit(analyse(Document(text, text, stars) for text, stars in reviews))
    return expert


def phrases(expert, text):
    (sentence,) = analyse([text]).sentences()
    return list(expert.phrases(sentence))


def counts(phrase):
    return [math.expm1(phrase.features[f"log count {polarity}"]) for polarity in Polarity]


@pytest.mark.parametrize(
    ("text", "pair"),
    [
        ("The batteries died.", "die battery"),
        ("I returned the lamp.", "return lamp"),
        ("What a short cable.", "short cable"),
        ("The cables are short.", "short cable"),
    ],
)
def test_the_four_paths(text, pair):
    assert fitted((text, 1)).state()["pairs"] == [pair]


def test_negation_counts_for_the_other_side_and_neutral_reviews_half():
    expert = fitted(
        ("The cable is long.", 5), ("The cable is long.", 3), ("The cable is not long.", 1)
    )
    (phrase,) = phrases(expert, "What a long cable.")
    assert counts(phrase) == pytest.approx([2, 0.5, 0])
    assert phrase.features["context=what"] == pytest.approx(math.log1p(2.5))


def test_a_negated_pair_keeps_its_prior_and_turns_its_verdict():
    expert = fitted(("The cable is long.", 5), ("I found scratches.", 1))
    (phrase,) = phrases(expert, "The cable is not long.")
    assert (phrase.prior, expert.verdict([phrase])) == (Polarity.POSITIVE, Polarity.NEGATIVE)
    assert expert.verdict(phrases(expert, "I found no scratches.")) is Polarity.POSITIVE


def test_the_verdict_goes_by_counts_and_not_by_pairs():
    expert = fitted(*[("A long cable.", 5)] * 3, ("A red lid.", 1), ("A thin box.", 1), ("No.", 1))
    found = phrases(expert, "A long cable, a red lid and a thin box.")
    assert len(found) == 3
    assert expert.verdict(found) is Polarity.POSITIVE


def test_rare_pairs_are_dropped():
    reviews = [("A long cable. " * 9, 5), *[("A red lid.", 1)] * 3, *[("A thin box.", 1)] * 2]
    assert fitted(*reviews, min_reviews=2).state()["pairs"] == ["red lid", "thin box"]
    assert fitted(*reviews, max_pairs=1).state()["pairs"] == ["red lid"]


def test_it_abstains_until_it_has_seen_ratings():
    for expert in (Statistical(), fitted(), fitted(("A long cable.", None), ("", 5))):
        expert.restore(expert.state())
        assert phrases(expert, "A long cable.") == []


def test_state_restores_the_counts():
    expert, restored = fitted(("A long cable.", 5), ("A long cable.", 3)), Statistical()
    restored.restore(expert.state())
    assert phrases(restored, "A long cable.") == phrases(expert, "A long cable.") != []
