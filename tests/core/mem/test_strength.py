"""A rating takes its side from all the evidence, and its strength from the sentence's wording."""

import math

import pytest

import opinionkit
from opinionkit import ConfigError, Document, Expert
from opinionkit_corpora import SentenceSpan

FLOOR = 0.4
CONFIG = {
    "extends": "none",
    "experts": {"loudness": {"features": False}, "lexicon": {"features": False}},
    "labels": {"document": {"plugin": "rating", "source": "document", "variance": 0.01}},
    "model": {"bigrams": False},
    "readout": {"strength_floor": FLOOR},
}
"""A model in which the stars alone decide the side."""


def loudness(sentence):
    return 0.5 * sentence.text.count("yay") or None


def lexicon(sentence):
    return 2.0 if "superb" in sentence.text else None


def explained(text, stars, **overrides):
    documents = [Document("a", text, stars), Document("b", "Well.", 6 - stars)]
    run = opinionkit.fit(documents, CONFIG, overrides=overrides, plugins=[loudness, lexicon])
    return run.explain("a")[0]


@pytest.mark.parametrize(
    ("text", "overrides", "wording"),
    [
        ("yay", {}, 0.5),
        ("yay yay superb", {}, 1.5),
        ("yay yay superb", {"experts.lexicon.strength_weight": 3}, 1.75),
        ("yay yay superb", {"experts.lexicon.strength_weight": 0}, 1.0),
        ("yay yay", {"experts.lexicon.silence_is_neutral": True}, 0.5),
        ("yay yay yay yay yay yay", {}, 2.0),
    ],
)
def test_the_strength_is_the_weighted_mean_of_the_experts(text, overrides, wording):
    rating = explained(text, 5, **overrides).sentence.rating

    assert rating == pytest.approx(math.tanh(3) * (FLOOR + (2 - FLOOR) * wording / 2), abs=1e-4)


def test_wording_of_the_other_side_leaves_a_faint_rating_on_the_side_that_won():
    sentence = explained("yay superb", 1).sentence

    assert sentence.polarity == "negative"
    assert sentence.rating == pytest.approx(-FLOOR, abs=0.01)


def test_where_no_expert_speaks_the_rest_of_the_evidence_gives_the_strength():
    four, five = (explained("Indeed.", stars).sentence.rating for stars in (4, 5))

    assert FLOOR < four < five - 0.5


def test_the_explanation_keeps_the_strength_apart_from_the_evidence():
    worded, plain = explained("yay", 5), explained("yay", 5, **{"readout.strength_floor": None})

    change = worded.sentence.rating - plain.sentence.rating
    assert worded.contributions == pytest.approx(
        plain.contributions | {"strength": change}, abs=1e-5
    )
    assert worded.sentence[-4:] == plain.sentence[-4:]


@pytest.mark.parametrize("floor", [0, 2.5])
def test_a_floor_off_the_scale_is_refused(floor):
    with pytest.raises(ConfigError, match="strength_floor"):
        opinionkit.load_config(overrides={"readout.strength_floor": floor})


def test_no_rating_of_a_run_contradicts_its_polarity(sample_run):
    sides = {(it.polarity, it.rating > 0) for it in sample_run.sentences()}

    assert {side for side in sides if side[0] != "other"} == {
        ("positive", True),
        ("negative", False),
    }


@pytest.mark.parametrize(
    ("mild", "strong", "sign"),
    [
        (
            Document("a", "Superb sound! The case is fine. I love it!", 5),
            Document("b", "It has a strap. The case is really very good. It has a lid.", 3),
            1,
        ),
        (
            Document("a", "Total junk! The case is a bit stiff. I hate it!", 1),
            Document("b", "It has a strap. The case is poor. It has a lid.", 3),
            -1,
        ),
    ],
)
def test_a_mild_remark_does_not_borrow_the_strength_of_its_review(mild, strong, sign):
    mild, strong = (opinionkit.load().predict(it)[1].rating * sign for it in (mild, strong))

    assert 0 < mild < strong


@pytest.mark.parametrize("stars", [None, 5])
@pytest.mark.parametrize("text", ["My only complaint is the lid.", "One downside is the cord."])
def test_a_cue_gives_its_complaint_some_strength(text, stars):
    (sentence,) = opinionkit.load(preset="classic").predict(Document("a", text, stars))

    assert -1.5 < sentence.rating < -0.5


@pytest.fixture(scope="module")
def graded():
    """Only `loudness` can rank them."""
    texts = {"It is" + " yay" * count + ".": 0.5 * count for count in (1, 2, 3, 4)}
    return [
        Document(text, text, 5, sentences=(SentenceSpan(0, len(text), rating=rating),))
        for text, rating in texts.items()
    ]


def test_an_ablated_expert_that_another_requires_loses_its_say(graded):
    class Follower(Expert):
        name = "follower"

        def requires(self):
            return ["loudness"]

        def phrases(self, sentence):
            return ()

    found = opinionkit.evaluate(graded, CONFIG, plugins=[loudness, lexicon, Follower], ablate=True)

    assert found.headline()["strength"] == 1
    assert found.ablation["experts.loudness"]["strength"].value == -0.5  # Down to chance.


def test_tuning_for_strength_tries_the_experts_weights(graded):
    found = opinionkit.tune(graded, CONFIG, plugins=[loudness, lexicon], metric="strength")

    assert {"experts.loudness.strength_weight": 3.0} in [it.overrides for it in found.trials]
