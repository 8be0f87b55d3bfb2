import numpy as np
import pytest
from scipy.stats import norm

from opinionkit_plugins.labels.ordinal import Ordinal
from opinionkit_plugins.labels.rating import Rating


def cases(seed, size=300):
    rng = np.random.default_rng(seed)
    signs = rng.integers(-1, 2, size).astype(float)
    return rng.uniform(-3, 3, size), signs, 10 ** rng.uniform(-2, 1, size)


@pytest.mark.parametrize("label", [Rating(), Rating(bias=0.4), Ordinal(), Ordinal(boundary=1)])
def test_derivatives_equal_finite_differences(label):
    ratings, observed, variance = cases(0)
    step = 1e-5

    here, above, below = (label.loss(ratings + h, observed, variance) for h in (0, step, -step))

    slope = (above.value - below.value) / (2 * step)
    bend = (above.gradient - below.gradient) / (2 * step)
    assert here.gradient == pytest.approx(slope, rel=1e-5, abs=1e-6)
    assert here.curvature == pytest.approx(bend, rel=1e-4, abs=1e-6)


def test_the_ordinal_label_is_the_papers_distribution():
    ratings, _, variance = cases(1)
    negative = norm.cdf((-0.3 - ratings) / np.sqrt(variance))
    positive = norm.cdf((ratings - 0.3) / np.sqrt(variance))

    for sign, expected in ((-1, negative), (0, 1 - negative - positive), (1, positive)):
        loss = Ordinal().loss(ratings, np.full_like(ratings, sign), variance)
        assert np.exp(-loss.value) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("sign", [-1.0, 0.0, 1.0])
def test_the_ordinal_label_stays_finite_and_convex_far_out(sign):
    ratings = np.linspace(-10, 10, 41)

    loss = Ordinal().loss(ratings, np.full(41, sign), np.full(41, 1e-3))

    assert np.isfinite(loss).all()
    assert (loss.curvature >= 0).all()


def test_a_biased_source_is_best_explained_by_a_lower_rating():
    loss = Rating(bias=0.5).loss(np.array([1.5]), np.array([2.0]), np.array([1.0]))

    assert (loss.value, loss.gradient) == (0, 0)
