import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import minimize
from scipy.stats import norm

from opinionkit.config.schema import ModelConfig
from opinionkit.mem.features import Features
from opinionkit.mem.initial_labels import InitialLabels
from opinionkit.mem.posterior import Posterior
from opinionkit.mem.solver import solve
from opinionkit_plugins.labels.ordinal import Ordinal
from opinionkit_plugins.labels.rating import Rating

EXACT = ModelConfig(sparsity=0.05, min_feature_count=1, tolerance=1e-10, max_rounds=5000)


def as_features(matrix):
    rows = ({str(j): value for j, value in enumerate(row) if value} for row in matrix)
    return {"expert": Features.of(rows)}


def weight_vector(solution, size):
    return np.array([solution.weights["expert"].get(str(j), 0.0) for j in range(size)])


class Problem:
    """A small random model, with its objective written out term by term."""

    def __init__(self, seed, sentences=14, features=5):
        rng = np.random.default_rng(seed)
        shape = sentences, features
        self.x = (rng.normal(size=shape) * (rng.random(shape) < 0.6)).astype(np.float32)
        edges = np.triu(rng.random((sentences,) * 2) * (rng.random((sentences,) * 2) < 0.2), 1)
        self.graph = edges + edges.T
        self.weights = rng.uniform(0.5, 2, sentences)
        self.stars = rng.integers(-2, 3, sentences).astype(float)
        self.variance = rng.uniform(0.5, 2, sentences)
        self.annotated = np.arange(0, sentences, 2)
        self.signs = rng.integers(-1, 2, len(self.annotated)).astype(float)
        self.start = rng.normal(size=features) * (seed % 2)
        self.penalty = EXACT.sparsity * np.sqrt(sentences) / EXACT.feature_variance

    def posterior(self):
        everywhere, noise = np.arange(len(self.x)), np.full(len(self.signs), 0.3)
        labels = {
            "stars": InitialLabels(Rating(), everywhere, self.stars, self.variance),
            "gold": InitialLabels(Ordinal(), self.annotated, self.signs, noise),
        }
        variances = EXACT.feature_variance, EXACT.rating_variance
        return Posterior(labels, *variances, self.weights, sparse.csr_array(self.graph))

    def solve(self):
        start = {"expert": {str(j): value for j, value in enumerate(self.start)}}
        return solve(self.posterior(), as_features(self.x), start, EXACT)

    def smooth_objective(self, r, beta):
        own = (r - self.x @ beta) ** 2 / (2 * EXACT.feature_variance)
        own += r**2 / (2 * EXACT.rating_variance) + (r - self.stars) ** 2 / (2 * self.variance)
        below = norm.cdf((-0.3 - r[self.annotated]) / np.sqrt(0.3))
        above = norm.cdf((r[self.annotated] - 0.3) / np.sqrt(0.3))
        chances = np.choose(self.signs.astype(int) + 1, [below, 1 - below - above, above])
        own[self.annotated] -= np.log(np.maximum(chances, 1e-300))
        return self.weights @ own + (self.graph * np.subtract.outer(r, r) ** 2).sum() / 4


@pytest.mark.parametrize("seed", range(4))
def test_the_solver_reaches_the_optimum_of_a_general_optimiser(seed):
    problem = Problem(seed)
    n, k = problem.x.shape

    def objective(point):
        r, up, down = point[:n], point[n : n + k], point[n + k :]
        smooth = problem.smooth_objective(r, problem.start + up - down)
        return smooth + problem.penalty * (up + down).sum()

    bounds = [(None, None)] * n + [(0, None)] * 2 * k
    options = {"ftol": 1e-14, "gtol": 1e-9}
    best = minimize(objective, np.zeros(n + 2 * k), bounds=bounds, options=options).x

    solution = problem.solve()

    assert solution.converged
    assert solution.ratings == pytest.approx(best[:n], abs=1e-4)
    expected = problem.start + best[n : n + k] - best[n + k :]
    assert weight_vector(solution, k) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_the_contributions_add_up_to_the_rating(seed):
    problem = Problem(seed)
    solution = problem.solve()

    parts = problem.posterior().contributions(solution.ratings, solution.predictions)

    assert parts.keys() == {"features", "label:stars", "label:gold", "neighbours"}
    assert sum(parts.values()) == pytest.approx(solution.ratings, abs=1e-6)


def test_planted_ratings_are_recovered_from_noisy_review_ratings():
    rng = np.random.default_rng(0)
    planted = np.concatenate([rng.normal(size=10), np.zeros(30)])
    x = (rng.random((6000, 40)) < 0.08).astype(np.float32)
    truth = x @ planted
    # Each review has two sentences, and its stars show only their noisy mean.
    stars = np.repeat(truth.reshape(-1, 2).mean(axis=1) + rng.normal(0, 0.5, 3000), 2)
    labels = {"stars": InitialLabels(Rating(), np.arange(6000), stars, np.ones(6000))}
    settings = ModelConfig(feature_variance=0.1, max_rounds=300)

    solution = solve(Posterior(labels, 0.1, 10.0, np.ones(6000)), as_features(x), {}, settings)

    assert np.corrcoef(stars, truth)[0, 1] < 0.6
    assert np.corrcoef(solution.ratings, truth)[0, 1] > 0.95
    weights = weight_vector(solution, 40)
    strong = np.abs(planted) > 0.5
    assert (np.sign(weights[strong]) == np.sign(planted[strong])).all()
    assert np.abs(weights[10:]).max() < 0.1


def test_too_few_rounds_are_reported_as_not_converged():
    problem = Problem(0)
    hurried = EXACT.model_copy(update={"max_rounds": 2})

    assert not solve(problem.posterior(), as_features(problem.x), {}, hurried).converged
