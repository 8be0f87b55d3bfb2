import pytest

from opinionkit import Expert, Phrase
from opinionkit.testing import consult


class Faces(Expert):
    name = "faces"

    def phrases(self, sentence):
        yield Phrase(sentence, rating=sentence.text.count("yay") - sentence.text.count("ugh"))


def expected(text):
    findings = consult("context", text, options={"experts": ["faces"]}, plugins=[Faces])
    return [finding.verdict for finding in findings]


def test_a_sentence_is_expected_to_lean_as_its_neighbours_do():
    assert expected("It is yay. It is red. It is yay.")[1] > 0.5
    assert expected("It is ugh. It is red. It is ugh.")[1] < -0.5


@pytest.mark.parametrize("turn", ["But", "However,", "Unfortunately"])
def test_a_turn_sets_a_sentence_against_the_one_before(turn):
    assert expected(f"It is yay. {turn} it is red.")[1] < 0 < expected("It is yay. It is red.")[1]


@pytest.mark.parametrize("copies", [1, 2, 7])
def test_a_review_of_one_mind_keeps_its_rating_at_any_length(copies):
    assert expected("It is yay. " * copies) == pytest.approx([1] * copies)


def test_other_reviews_have_no_say():
    assert expected(["It is yay.", "It is red.", "It is ugh."]) == pytest.approx([1, 0, -1])
