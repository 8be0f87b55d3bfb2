import numpy as np
import pytest
from scipy.optimize import lsq_linear
from scipy.sparse import csr_array

from opinionkit import Document, Polarity, analyse
from opinionkit_plugins.experts.boo import BagOfOpinions
from opinionkit_plugins.experts.ridge import bounded_ridge


def fitted(stars_by_text, copies=1, **options):
    expert = BagOfOpinions(**options)
    rated = [Document(text, text, stars) for text, stars in stars_by_text.items()]
    expert.fit(analyse(rated * copies))
    return expert


def phrase(expert, text):
    (sentence,) = analyse([text]).sentences()
    (found,) = expert.phrases(sentence)
    return found


@pytest.mark.parametrize("seed", range(5))
def test_the_regression_equals_a_dense_solver(seed):
    random = np.random.default_rng(seed)
    design = random.normal(size=(40, 12)) * (random.random((40, 12)) < 0.3)
    targets, weights, start = random.normal(size=40), random.random(40), random.normal(size=12)
    bounds = np.array([(0, np.inf), (-np.inf, 0), (-np.inf, np.inf)] * 4)
    stacked = np.vstack([design * np.sqrt(weights)[:, None], 2 * np.eye(12)])
    wanted = np.concatenate([targets * np.sqrt(weights), 2 * start])
    reference = lsq_linear(stacked, wanted, bounds.T, method="bvls").x
    solution = bounded_ridge(
        csr_array(design), targets, weights, start=start, bounds=bounds, penalty=4
    )
    assert solution == pytest.approx(reference, abs=1e-4)


def test_planted_weights_are_recovered():
    planted = {
        "It is good.": 4,
        "It is very good.": 4.5,
        "It is not good.": 2,
        "It is bad.": 1.5,
        "It is very bad.": 1,
        "It is not bad.": 3.5,
    }
    expert = fitted(planted, shrinkage=1e-4)
    for text, stars in planted.items():
        assert phrase(expert, text).rating == pytest.approx(stars - 3, abs=0.01)
    assert expert.word_ratings()["bad"] == pytest.approx(-1.5, abs=0.01)


def test_words_keep_their_sign_and_negators_only_weaken():
    expert = fitted({"It is good.": 1, "It is nice.": 3.5, "It is not nice.": 5}, copies=50)
    weights = expert.state()["weights"]
    assert weights["positive=good"] == weights["negator=not"] == 0


def test_a_small_corpus_stays_near_the_generic_weights():
    reviews = {"It is great.": 3, "It is awful.": 1}
    generic = BagOfOpinions().word_ratings()["great"]
    few, many = (fitted(reviews, copies).word_ratings()["great"] for copies in (1, 100))
    assert generic > few > generic / 3 > many


def test_skewed_stars_are_evened_out():
    reviews = [Document("1", "It is okay.", 5)] * 80 + [Document("2", "It is okay.", 1)] * 10
    expert = BagOfOpinions()
    expert.fit(analyse(reviews))
    assert phrase(expert, "It is okay.").rating == pytest.approx(0, abs=0.05)


@pytest.mark.parametrize(
    "reviews",
    [{}, {"": 1, " ": 5}, {"Good.": None}, {"Good.": 5, "Bad.": 5}, {"A box.": 1, "A lid.": 5}],
)
def test_with_nothing_to_learn_the_generic_weights_stay(reviews):
    assert fitted(reviews).word_ratings() == BagOfOpinions().word_ratings()


def test_features_of_section_4_4():
    found = phrase(BagOfOpinions(), "It would not be good.")
    assert found.prior is Polarity.POSITIVE
    assert found.features == {"score": found.rating, "irrealis=would": 1}
    assert found.rating < 0


def test_state_restores_the_weights():
    expert, restored = fitted({"It is great.": 3, "It is awful.": 1}), BagOfOpinions()
    restored.restore(expert.state())
    assert restored.word_ratings() == expert.word_ratings() != BagOfOpinions().word_ratings()
