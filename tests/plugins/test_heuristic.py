import pytest

from opinionkit import Document, Polarity, analyse, load
from opinionkit_corpora import SentenceSpan, TextSection
from opinionkit_plugins.experts.heuristic import Heuristic

SIGNS = {"positive": "+", "negative": "-", "other": "0", None: "."}


def verdicts(text):
    expert = Heuristic()
    sentences = analyse([text]).sentences()
    return "".join(SIGNS[expert.verdict(list(expert.phrases(it)))] for it in sentences)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Pros: light, cheap Cons: loud", "+-"),
        ("PROS:lightCONS:loud", "+-"),
        ("A fan.\nPros:\n- light\n- cheap\nCons:\n- loud\nI kept it.", "..++.-."),
        ("Pros<br />light<br />Cons<br />loud<br /><br />I kept it.", ".+.-."),
        ("Pros - light\nCons - loud", "+-"),
        ("The good: It is light. It folds. The bad: It hums. Overall I kept it.", "++-."),
        ("Cons:\n\n1. It hums.\n\n2. It rattles.\n\nI kept it.", ".--."),
        ("Cons: It hums. However, I kept it.", "-."),
        ("Cons: It hums. " + "It is a fan. " * 6, "----..."),
        ("Pros: light. Cons: none so far. I kept it.", "+.."),
        ("Pros and cons: it is light. It hums.", "..."),
        ("Pros: light\nCons:", "+."),
        ("It is not all good: the lid leaks.", "."),
        ("Good\nThe lid leaks.", ".."),
        ("The pros use it. Bacon: crisp.", ".."),
    ],
)
def test_lists(text, wanted):
    assert verdicts(text) == wanted


def test_both_lists_in_one_given_sentence():
    text = "Pros: light Cons: loud"
    (sentence,) = analyse(
        [Document("1", text, sentences=(SentenceSpan(0, len(text)),))]
    ).sentences()
    found = [(it.tokens[0].text, it.polarity) for it in Heuristic().phrases(sentence)]
    assert found == [("light", "positive"), ("loud", "negative")]


def test_a_column_of_cons_counts_against_what_is_in_it():
    text = "Hours\n\nHours\n\nHours"
    columns = [("Pros", Polarity.POSITIVE), ("Cons", Polarity.NEGATIVE), ("Advice", None)]
    sections = tuple(
        TextSection(name, 7 * n, 7 * n + 5, side) for n, (name, side) in enumerate(columns)
    )

    pros, cons, advice = load().predict(Document("1", text, sections=sections))

    assert (pros.polarity, cons.polarity) == ("positive", "negative")
    assert pros.rating > advice.rating > cons.rating
