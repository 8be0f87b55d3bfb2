import pytest

import opinionkit
from opinionkit import Document
from opinionkit.testing import consult


@pytest.mark.parametrize(
    ("text", "doubted"),
    [
        ("It runs on two batteries.", True),
        ("The lid is blue.", True),
        ("The lid is flimsy.", False),
        ("I love it.", False),
        ("It did not fit.", False),
        ("It barely fits.", False),
        ("It should have a lid.", False),
        ("What a lid!", False),
    ],
)
def test_a_sentence_with_no_mark_of_an_opinion_is_doubted(text, doubted):
    (finding,) = consult("plain", text)

    assert [phrase.subjectivity < 0 for phrase in finding.phrases] == [True] * doubted
    assert finding.verdict is None


def test_an_opinion_word_says_more_of_a_short_sentence_than_of_a_long_one():
    texts = ["It is good.", "It is about a good man who sails to the north with his two sons."]

    short, long = (finding.phrases[0].subjectivity for finding in consult("socal", texts))

    assert short > 2 * long > 0


@pytest.mark.parametrize("fact", ["I bought it for the kitchen.", "It has three settings."])
def test_a_plain_fact_does_not_take_the_praise_around_it(fact):
    results = opinionkit.load().predict([Document("1", f"{fact} The sound is good.", 4)])

    assert [it.polarity for it in results] == ["other", "positive"]
