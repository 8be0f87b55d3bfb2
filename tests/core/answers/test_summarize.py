import json
import shutil

import pytest

import opinionkit
from opinionkit import OpinionKitError


def counts(opinions):
    return [(opinion.aspect, opinion.reviews) for opinion in opinions]


def test_the_planted_opinions_are_counted(planted):
    summary = planted.summarize(product="Slate")
    assert summary.reviews == 120
    assert counts(summary.criticised) == [("battery", 36), ("speakers", 12)]
    assert counts(summary.praised) == [("screen", 84)]
    assert counts(summary.criticised_in_positive_reviews) == [("speakers", 12)]
    assert summary.criticised[0].share == 0.3
    assert summary.criticised_in_positive_reviews[0].share == pytest.approx(12 / 84, abs=1e-4)
    assert summary.criticised[0].strength < -0.5 < 0.5 < summary.praised[0].strength
    assert "terrible" in summary.criticised[0].words


def test_quotes_do_not_repeat_and_lead_back_to_their_sentences(planted):
    quotes = planted.summarize(product="Slate", examples=10).criticised[0].examples
    sentences = list(planted.sentences())
    assert len(quotes) == len({quote.text for quote in quotes}) == 4
    for quote in quotes:
        sentence = sentences[quote.row]
        assert (sentence.document, sentence.index) == (quote.document, quote.index)
        assert sentence.text == quote.text
        assert quote.text[slice(*quote.span)].startswith("batter")


def test_products_and_topics_are_kept_apart(planted):
    assert planted.groups() == {"Slate": 120, "Kettle": 120}
    assert counts(planted.summarize(topic="home").criticised) == [("lid", 24)]
    assert counts(planted.summarize(top=2).criticised) == [("battery", 36), ("lid", 24)]
    assert planted.summarize(product=" slate").product == "Slate"
    with pytest.raises(OpinionKitError, match="No review matches all of: Slate, home"):
        planted.summarize(product="Slate", topic="home")


@pytest.mark.parametrize(
    "question", ["battery life", "Batteries", "What do people think of the battery?"]
)
def test_a_question_finds_its_aspect(planted, question):
    answer = planted.about(question)
    assert (answer.aspect, answer.balance) == ("battery", -1)
    assert (answer.criticised.reviews, answer.praised.reviews) == (36, 0)


def test_an_answer_gives_both_sides(sample_run):
    answer = sample_run.about("battery life")
    praised, criticised = answer.praised, answer.criticised
    sides = praised.reviews + criticised.reviews
    assert answer.balance == pytest.approx((praised.reviews - criticised.reviews) / sides, abs=1e-4)
    assert [quote.rating > 0 for quote in praised.examples] == [True] * 3
    assert [quote.rating < 0 for quote in criticised.examples] == [True] * 3


def test_a_question_that_names_no_aspect_searches_the_words(planted):
    answer = planted.about("hours")
    assert answer.criticised.reviews == 6
    assert "not a theme" in answer.notes[0]
    unknown = planted.about("parachute")
    assert (unknown.reviews, unknown.balance) == (0, None)
    assert unknown.notes == ["No sentence speaks of 'parachute'."]


def test_a_stored_run_answers_alike_without_its_model(planted, planted_folder, tmp_path):
    folder = shutil.copytree(planted_folder, tmp_path / "run")
    stored = opinionkit.load_run(folder)
    assert stored.summarize() == planted.summarize()
    assert stored.track() == planted.track()
    assert "model" not in vars(stored)


def test_the_command_gives_complaints_their_rise_and_their_sentences(cli, planted_folder):
    done = cli("summarize", planted_folder, "--product", "Slate")
    assert " 1. battery  36 reviews (30%)" in done.stdout
    assert "Grew in 2024-Q3 to 2024-Q4: 0% → 60% of reviews" in done.stdout
    assert "“The batteries are useless after an hour.”" in done.stdout
    assert "mostly criticised" in cli("summarize", planted_folder, "--about", "battery").stdout


def test_the_command_gives_json_for_each_product(cli, planted_folder):
    summaries = json.loads(cli("summarize", planted_folder, "--by", "product", "--json").stdout)
    assert [(s["product"], s["criticised"][0]["aspect"]) for s in summaries] == [
        ("Slate", "battery"),
        ("Kettle", "lid"),
    ]
    limited = cli("summarize", planted_folder, "--by", "product", "--limit", 1)
    assert "Kettle" not in limited.stdout
    assert "1 largest of 2 products" in limited.stderr


def test_a_run_without_dates_or_products_gives_what_it_can(cli, bare_folder):
    done = cli("summarize", bare_folder, "--by", "product")
    assert done.returncode == 0
    assert "1. battery" in done.stdout
    assert "--column product=NAME" in done.stderr
    assert "--column date=NAME" in done.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--product", "Slat"], "The nearest: 'Slate'"),
        (["--product", "Toaster"], "The most reviewed: 'Slate', 'Kettle'"),
        (["--product", "Slate", "--by", "product"], "not both"),
        (["--about", "?"], "Ask with a few words"),
    ],
)
def test_a_mistake_is_one_message(cli, planted_folder, flags, message):
    done = cli("summarize", planted_folder, *flags)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr


def test_reviews_and_names_cannot_steer_the_terminal(cli, tmp_path):
    text, name = "The battery is \x1b[2J[bold]terrible.", "[red]P\x1b[31m"
    documents = [opinionkit.Document("\x1b[1m", text, stars, product=name) for stars in (1, 1, 2)]
    opinionkit.fit(documents).save(tmp_path / "run")
    for command, *flags in (
        ("summarize", "--by", "product", "--about", "battery"),
        ("explain", "--document", "\x1b[1m"),
    ):
        shown = cli(command, tmp_path / "run", *flags).stdout
        assert "\x1b" not in shown
        assert r"\x1b[2J[bold]" in shown
