"""The general models, on kinds of sentence that trip up other tools. All are model-labelled."""

import json
from importlib.resources import files
from statistics import fmean

import pytest

import opinionkit
from opinionkit import Document

POSITIVE, OTHER, NEGATIVE = {"positive"}, {"other"}, {"negative"}
CASES = {
    "negated bad noun": (
        POSITIVE | OTHER,
        ["No complaints so far.", "No problems at all.", "I have had no issues with it."],
    ),
    "negating subject": (
        NEGATIVE,
        ["Nobody enjoys this menu.", "No one likes the new lid.", "Nothing about it works well."],
    ),
    "negated praise": (NEGATIVE, ["The soup is not good.", "I do not like the handle."]),
    "marked praise": (POSITIVE, ["Superb!!!!", "#awesome", "GREAT KETTLE", "love it"]),
    "marked blame": (NEGATIVE, ["#dreadful", "Awful!!!!", "TOTAL JUNK"]),
    "complaint with no opinion word": (
        NEGATIVE,
        ["The charger is not working.", "It stopped charging after a week.", "I had to return it."],
    ),
    "plain fact": (
        OTHER,
        ["It arrived on Tuesday.", "The box holds two cables.", "The story is set in Paris."],
    ),
    "irrealis": (
        NEGATIVE | OTHER,
        [
            "It would have been great with a longer cable.",
            "It could have been a wonderful film.",
            "I wish the sound were good.",
        ],
    ),
}


@pytest.fixture(scope="module", params=["default", "classic"])
def model(request):
    return opinionkit.load(preset=request.param)


def ratings(model, *texts):
    return [sentence.rating for sentence in model.predict(texts)]


@pytest.mark.parametrize("kind", CASES)
def test_each_kind_of_sentence_gets_its_polarity(model, kind):
    allowed, texts = CASES[kind]

    assert [it for it in model.predict(texts) if it.polarity not in allowed] == []


@pytest.mark.parametrize("spelling", ["isn't", "isn’t", "isnt", "ISN'T"])
def test_a_contraction_means_what_it_stands_for(model, spelling):
    short, full = ratings(model, f"The soup {spelling} good.", "The soup is not good.")

    assert short == pytest.approx(full, abs=0.05)


@pytest.mark.parametrize(
    "rising",
    [
        ["The sound is decent.", "The sound is good.", "The sound is absolutely fantastic."],
        ["The plot is utterly terrible.", "The plot is weak.", "The plot is okay."],
        ["The worst kettle I have owned.", "Not the worst kettle I have owned.", "A good kettle."],
    ],
)
def test_ratings_rise_with_strength(model, rising):
    found = ratings(model, *rising)

    assert found == sorted(set(found))


def test_negation_stops_at_the_sentence(model):
    assert model.predict("I would not. Great staff.")[1].polarity == "positive"


def test_the_explanation_of_a_contrast_shows_both_phrases(cli):
    printed = cli("explain", "--text", "The lens is excellent, but the strap is terrible.").stdout

    assert printed.count("excellent") > 1
    assert printed.count("terrible") > 1


@pytest.mark.parametrize("sentence", ["The sound is good.", "The lid broke.", "It is a kettle."])
def test_repeating_a_sentence_hardly_changes_the_rating(model, sentence):
    (once,) = ratings(model, sentence)

    assert fmean(ratings(model, " ".join([sentence] * 20))) == pytest.approx(once, abs=0.15)


@pytest.mark.parametrize(
    ("preset", "stars", "text"),
    [
        ("default", 5, "I love this kettle. The lid leaks, though."),
        (
            "classic",
            5,
            "I love this kettle. My only complaint is that the lid is flimsy and cheap.",
        ),
        ("default", 1, "It died after a week. On the plus side, the design is really beautiful."),
        ("classic", 1, "It died after a week. On the plus side, the design is really beautiful."),
    ],
)
def test_a_sentence_can_go_against_its_stars(preset, stars, text):
    _, sentence = opinionkit.load(preset=preset).predict(Document("1", text, stars))

    assert sentence.polarity == ("negative" if stars == 5 else "positive")


def test_the_command_needs_no_model(cli):
    assert json.loads(cli("predict", "--text", "Superb.").stdout)["polarity"] == "positive"


@pytest.mark.parametrize("preset", ["default", "classic"])
def test_it_is_its_preset_fitted(preset):
    def settings(config):
        differences = {
            "model": {"start_from", "min_feature_count"},
            "experts": {"ngrams": {"adaptation"}},
            "compute": True,
        }
        return config.model_dump(exclude=differences)

    assert settings(opinionkit.load(preset=preset).config) == settings(
        opinionkit.load_config(preset)
    )


def test_that_of_classic_is_small_and_holds_no_text():
    folder = files("opinionkit.engine") / "general"
    weights = files("opinionkit_plugins") / "data" / "en" / "ngrams.tsv.gz"
    names = [
        name for it in json.loads((folder / "weights.json").read_bytes()).values() for name in it
    ]

    assert sum(it.stat().st_size for it in [weights, *folder.rglob("*")]) < 5_000_000
    assert max(len(name.split()) for name in names) <= 3
