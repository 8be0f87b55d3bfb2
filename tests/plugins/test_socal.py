import pickle
import re
from pathlib import Path

import pytest

from opinionkit import Document, Polarity, analyse, polarity_of
from opinionkit_corpora import SentenceSpan
from opinionkit_plugins.experts.socal import SoCal

SHIPPED = SoCal()


def phrases(text, expert=SHIPPED):
    *_, sentence = analyse([text]).sentences()
    return list(expert.phrases(sentence))


def rating(text, expert=SHIPPED):
    return expert.verdict(phrases(text, expert)) or 0.0


@pytest.fixture
def socal_folder(tmp_path):
    (tmp_path / "adj_dictionary1.11.txt").write_text("smart\t2\nwell-written\t4\ndull\t-2\n")
    (tmp_path / "verb_dictionary1.11.txt").write_text("recommend\t2\n")
    (tmp_path / "int_dictionary1.11.txt").write_text("definitely\t0.2\nvery 0.25\n")
    return tmp_path


@pytest.mark.parametrize(
    "text",
    [
        "Nobody enjoys this menu.",
        "No room is clean.",
        "#dreadful",
        "The charger is not working.",
        "The lid doesn't fit.",
        "It hardly works.",
        "It stopped working in May.",
        "I don't think it is good.",
        "It does not take good pictures.",
        "The plot is too simple.",
        "I would not recommend it.",
        "THIS KETTLE IS FLIMSY",
        "Why would anyone buy this awful thing?",
        "👎",
        "It is anything but reliable.",
        "The ending is far from good.",
        "It fails to impress.",
        "It won't turn on.",
        "It could have been better.",
        "I would never buy it again.",
        "The Worst Purchase Ever",
    ],
)
def test_complaints(text):
    assert polarity_of(rating(text)) is Polarity.NEGATIVE


@pytest.mark.parametrize(
    "text",
    [
        "Superb!!!!",
        "I would not. Great staff.",
        "It is not cheap, but it is sturdy.",
        "It is not only good.",
        "I couldn't put it down.",
        "I could not be happier.",
        "I would recommend it.",
        "Do not forget this wonderful film.",
        "It never fails to amaze me.",
        "I wouldn't hesitate to recommend it.",
        "I have never seen such a beautiful film.",
        "I have never had a better phone.",
        "The setup was hassle-free.",
        "It is at least sturdy.",
        'The 10" screen is great on the 7" stand.',
        "I would definitely buy it again.",
    ],
)
def test_praise(text):
    assert polarity_of(rating(text)) is Polarity.POSITIVE


@pytest.mark.parametrize(
    "text",
    [
        "No complaints so far.",
        "It arrived on Tuesday.",
        "It would have been great with a longer cable.",
        "I hoped for a good story.",
        "Is it good?",
        'The box calls it "amazing" twice.',
        "It looks like a pen.",
        "I work at home.",
        "The first novel was free.",
        "I picked it up at Best Buy.",
        "I bought the case too.",
        "Not the worst kettle I have owned.",
    ],
)
def test_no_opinion(text):
    assert rating(text) == 0


@pytest.mark.parametrize("negation", ["isn't", "isn’t", "isnt"])
def test_contractions_negate_alike(negation):
    assert rating(f"The soup {negation} good.") == rating("The soup is not good.") < 0


def test_strength_rises():
    words = ["decent", "good", "very good", "absolutely fantastic"]
    ratings = [rating(f"The sound is {word}.") for word in words]
    assert ratings == sorted(set(ratings))


def test_a_contrast_shows_both_phrases():
    found = phrases("The lens is excellent, but the strap is terrible.")
    assert [(it.tokens[0].text, it.prior) for it in found] == [
        ("excellent", Polarity.POSITIVE),
        ("terrible", Polarity.NEGATIVE),
    ]


@pytest.mark.parametrize(
    ("text", "on_socals_scale"),
    [
        ("I definitely do recommend it.", 2),
        ("I would definitely not recommend it.", (2 - 4) * 1.2 * 1.5),
        ("It is not well-written.", 0),
        ("He is very smart.", 2 * 1.25),
        ("He is not smart.", (2 - 4) * 1.5),
        ("He is smart!", 2 * 2),
        ("He is SMART.", 2 * 2),
        ("It is new but it is smart.", 2 * 2),
        ("We left although it was smart.", 2 * 0.5),
        ("He is dull.", -2 * 1.5),
        ("He is the smartest.", 2 * 2),
        ("He is smarter than me.", 2 * 0.5),
    ],
)
def test_the_published_arithmetic(socal_folder, text, on_socals_scale):
    assert rating(text, SoCal(lexicon=socal_folder)) == pytest.approx(on_socals_scale * 2 / 5)


def test_features_of_section_4_4():
    (phrase,) = phrases("Sadly, it would still not be very sturdy.")[1:]
    assert phrase.prior is Polarity.POSITIVE
    assert phrase.features == {
        "weight": 1.1,
        "negator=not": 1,
        "irrealis=would": 1,
        "intensifier=very": 1,
        "context=be": 1,
        "context=still": 1,
    }
    assert [token.text for token in (*phrase.negators, *phrase.intensifiers)] == ["not", "very"]


def test_an_intensifier_is_not_scored_again():
    assert [it.tokens[0].text for it in phrases("It is pretty bad.")] == ["bad"]


def test_a_verb_takes_the_intensifier_that_ends_its_clause():
    assert rating("I like it very much.") > rating("I like it.") > 0


def test_options_change_the_rules():
    assert rating("It is not bad.", SoCal(negated_negative="flip")) > 0
    assert rating("It would be great.", SoCal(irrealis=False)) > 0
    assert rating("It is slow.", SoCal(negative_weight=1)) > rating("It is slow.")


def test_a_sentence_of_five_thousand_words():
    text = "not very good and " * 1250
    (sentence,) = analyse(
        [Document("1", text, sentences=(SentenceSpan(0, len(text)),))]
    ).sentences()
    found = list(SHIPPED.phrases(sentence))
    assert len(found) == 1250
    assert all(phrase.negators for phrase in found)


def test_the_shipped_lexicon_is_neither_pickled_nor_saved():
    assert SHIPPED.word_ratings()["flimsy"] < 0
    assert len(pickle.dumps(SHIPPED)) < 3000
    assert SHIPPED.state() == {"files": {}}


def test_the_table_of_rules_in_the_docs():
    page = (Path(__file__).parents[2] / "docs" / "experts.md").read_text("utf-8")
    rows = re.findall(r"^\| .+ \| (.+[.!]) \| (-?[\d.]+) \|$", page, re.MULTILINE)
    assert len(rows) > 5
    assert {text: round(rating(text), 2) for text, _ in rows} == {t: float(r) for t, r in rows}
