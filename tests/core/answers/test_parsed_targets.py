"""Experts that name no targets, such as those of `classic`, get them from the parse."""

from importlib.util import find_spec

import pytest

import opinionkit
from opinionkit import Document

# Stars, a review, and what it criticises and praises.
CASES = [
    (1, "The batteries are terrible.", {"battery"}, set()),
    (1, "The battery life is terrible.", {"battery"}, set()),
    (1, "The battery is awful and the battery is heavy.", {"battery"}, set()),
    (1, "A terrible battery.", {"battery"}, set()),
    (1, "The battery is not good.", {"battery"}, set()),
    (5, "The screen is beautiful.", set(), {"screen"}),
    (5, "I love the LCD display.", set(), {"screen"}),
    (5, "The screen and the keyboard are excellent.", set(), {"screen", "keyboard"}),
    (1, "The quality of the screen is terrible.", {"screen"}, set()),
    (3, "The screen is beautiful, but the battery is terrible.", {"battery"}, {"screen"}),
    (3, "Although the keyboard is awful, the screen is excellent.", {"keyboard"}, {"screen"}),
    (3, "The screen is excellent and the keyboard is horrible.", {"keyboard"}, {"screen"}),
    (1, "It is terribly slow.", {"speed"}, set()),
    (1, "The keyboard is terribly slow.", {"keyboard"}, set()),
    (1, "Sadly it will not charge.", {"charging"}, set()),
    (1, "Sadly it stopped working.", {"reliability"}, set()),
    (1, "It has games that are awful.", {"games"}, set()),
    (5, "It is wonderfully easy.", set(), {"ease of use"}),
    (1, "It is terrible.", set(), set()),
    (1, "The whole thing is horrible.", set(), set()),
    (1, "A terrible product.", set(), set()),
    (5, "My old laptop died.", set(), set()),
    (5, "It would be a shame if the keyboard were horrible, and I love it.", set(), None),
]


@pytest.fixture(scope="module")
def run():
    cases = enumerate(CASES)
    documents = [Document(str(n), text, stars, topic=text) for n, (stars, text, *_) in cases]
    return opinionkit.fit(documents, "classic")


def names(opinions):
    return {opinion.aspect for opinion in opinions}


@pytest.mark.parametrize(("text", "criticised", "praised"), [case[1:] for case in CASES])
def test_a_sentence_names_its_aspects(run, text, criticised, praised):
    summary = run.summarize(topic=text)
    assert names(summary.criticised) == criticised
    assert praised is None or names(summary.praised) == praised


def test_inflections_and_synonyms_are_merged(run):
    summary = run.summarize()
    assert {"battery", "batteries", "battery life"} <= set(summary.criticised[0].forms)
    assert {"screen", "lcd display"} <= set(summary.praised[0].forms)


def test_a_review_counts_once_however_often_it_complains(run):
    [battery] = run.summarize(topic=CASES[2][1]).criticised
    assert (battery.reviews, battery.sentences) == (1, 1)


def test_a_name_for_the_whole_makes_no_theme():
    texts = ["This camera is terrible.", "The camera is awful.", "The lens is awful."] * 4
    documents = [Document("happy", "I love it.", 5), *(Document("x", it, 1) for it in texts)]
    summary = opinionkit.fit(documents, "classic").summarize()
    assert (names(summary.criticised), summary.wholes) == ({"lens"}, ["camera"])


@pytest.mark.parametrize("preset", ["classic", "paper"])
def test_a_preset_with_no_network_gives_opinions_and_a_summary(reviews, preset):
    run = opinionkit.fit(reviews, preset)
    assert run.summarize(product="Clio tablet").criticised[0].aspect == "battery"
    [result] = run.model.predict("The screen is great, but the battery is terrible.")
    assert [(it.term, it.polarity, it.theme) for it in result.opinions] == [
        ("screen", "positive", "screen"),
        ("battery", "negative", "battery"),
    ]


@pytest.mark.skipif(not find_spec("spacy_pkuseg"), reason="needs the chinese extra")
def test_chinese_aspects_meet_across_both_forms_of_characters():
    texts = {"房间很干净。": 5, "房間很乾淨。": 5, "服务很差。": 1, "服務很差。": 1}
    documents = [Document(text, text, stars) for text, stars in texts.items()]
    run = opinionkit.fit(
        documents, "chinese", overrides={"similarities.word_sequence.enabled": False}
    )
    summary = run.summarize()
    assert [(set(it.forms), it.reviews) for it in summary.praised] == [({"房间", "房間"}, 2)]
    assert run.about("大家覺得服務怎麼樣？").criticised.reviews == 2
