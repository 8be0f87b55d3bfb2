"""Learning from whole reviews what the given weights leave unexplained."""

import numpy as np
import pytest

import opinionkit
from opinionkit import Document
from opinionkit.config.schema import ModelConfig
from opinionkit.mem.evidence import Verdicts
from opinionkit.mem.features import Features
from opinionkit.mem.observations import Observations
from opinionkit.mem.posterior import Posterior
from opinionkit.mem.review_weights import solve_by_review

REVIEWS, LENGTH = 600, 3


def planted(seed, effect):
    """Stars that follow a known feature, and one of twenty others by `effect`."""
    random = np.random.default_rng(seed)
    known, others = (
        random.uniform(-1, 1, REVIEWS * LENGTH),
        random.normal(size=(20, REVIEWS * LENGTH)),
    )
    means = np.reshape([known, *others], (21, REVIEWS, LENGTH)).mean(axis=2)
    stars = 0.2 + 1.5 * (means[0] + effect * means[1]) + random.normal(0, 0.3, REVIEWS)
    ratings, nothing = np.repeat(stars, LENGTH), np.full(len(known), np.nan)
    seen = Observations(
        np.full(REVIEWS, LENGTH),
        Verdicts(ratings, np.sign(ratings)),
        Verdicts.of_signs(nothing),
        {},
    )
    features = {
        "known": Features.dense({"x": known}),
        "free": Features.dense({str(n): it for n, it in enumerate(others)}),
    }
    settings = ModelConfig(weights={"known": {"x": 1.0}}, tolerance=1e-7, max_rounds=500)
    solution = solve_by_review(
        Posterior({}, 1.0, 100.0, np.ones(len(known))), seen, features, settings
    )
    return solution.weights, means, stars


@pytest.mark.parametrize("seed", range(5))
def test_it_agrees_with_a_plain_lasso_on_what_the_known_feature_leaves(seed):
    from sklearn.linear_model import Lasso

    weights, means, stars = planted(seed, effect=0.8)

    line = np.column_stack([np.ones(REVIEWS), means[0]])
    leftover = np.eye(REVIEWS) - line @ np.linalg.pinv(line)
    scales = (1 + np.sqrt(2 * np.log(20))) * np.linalg.norm(means[1:], axis=1)
    lasso = Lasso((leftover @ stars).std() / REVIEWS, fit_intercept=False, tol=1e-10)
    beta = lasso.fit(leftover @ means[1:].T / scales, leftover @ stars).coef_ / scales
    slope = np.linalg.lstsq(line, stars - beta @ means[1:])[0][1]
    assert weights["known"] == {"x": 1.0}
    assert weights["free"] == {"0": pytest.approx(beta[0] / slope, rel=1e-3)}
    assert weights["free"]["0"] == pytest.approx(0.8, abs=0.2)


@pytest.mark.parametrize("seed", range(5))
def test_features_that_explain_nothing_get_no_weight(seed):
    assert planted(seed, effect=0.0)[0]["free"] == {}


@pytest.fixture(scope="module")
def coded():
    """Reviews whose verdict is in invented words, which the encoder reads as neutral."""
    things = ["reel", "line", "rod", "net", "float", "lure", "hook", "spool", "grip", "case"]
    return [
        Document(f"{thing}-{word}-{n}", f"The {thing} is {word}.", stars)
        for thing in things
        for word, stars in (("tavian", 5), ("kethic", 1), ("vantal", 3))
        for n in range(4)
    ]


def test_a_run_learns_the_jargon_of_its_reviews(coded):
    texts = ["The tackle is tavian.", "The tackle is kethic.", "The tackle is not tavian."]

    model = opinionkit.fit(coded).model

    assert [it.polarity for it in model.predict(texts)] == ["positive", "negative", "negative"]
    assert {"tavian", "kethic"} <= {it.text for it in model.learned()}
    assert "tavian" in [it.text for it in model.explain(texts[0])[0].deciding]


def test_a_third_partys_expert_gets_the_weight_that_the_stars_give_it(coded):
    def knowing(sentence):
        return 1.5 * (("tavian" in sentence.text) - ("kethic" in sentence.text)) or None

    def guessing(sentence):
        return 1.5 if "reel" in sentence.text else None

    knowing.needs = guessing.needs = "sentences"
    model = opinionkit.fit(
        coded, overrides={"model.jargon": False}, plugins=[knowing, guessing]
    ).model

    (explanation,) = model.explain("The reel is kethic.")
    assert explanation.sentence.polarity == "negative"
    assert explanation.parts["the expert 'knowing'"] < 0
    assert "the expert 'guessing'" not in explanation.parts
