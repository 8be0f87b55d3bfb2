"""Learning feature weights from what the stars say of whole reviews.

Stars are no label of any one sentence: a model that learns from them as if they were takes "my only
complaint" for praise. So each review counts once, with the mean of its sentences, and a feature
earns a weight only by explaining stars that the given weights leave unexplained.
"""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from opinionkit.base.scale import MAX_RATING, Floats
from opinionkit.config.schema import ModelConfig
from opinionkit.mem.features import Features
from opinionkit.mem.lasso import Lasso
from opinionkit.mem.observations import Observations
from opinionkit.mem.posterior import Posterior
from opinionkit.mem.solver import Solution, design_matrix

_FEWEST_REVIEWS = 10


def solve_by_review(
    posterior: Posterior,
    seen: Observations,
    features: Mapping[str, Features],
    settings: ModelConfig,
) -> Solution:
    """The sources in `settings.weights` keep theirs, and the others' are learned."""
    weights = {source: dict(settings.weights.get(source, {})) for source in features}

    def predictions() -> Floats:
        return sum((features[it].dot(weights[it]) for it in features), np.zeros(len(seen)))

    free = {source: block for source, block in features.items() if source not in settings.weights}
    matrix, columns = design_matrix(free, len(seen), settings.min_feature_count)
    means = _review_means(seen)
    stars, rounds, converged = means @ np.nan_to_num(seen.document.ratings), 0, True
    if columns and len(stars) >= _FEWEST_REVIEWS and np.ptp(stars.round(6)):
        sources = np.unique([source for source, _ in columns], return_inverse=True)[1]
        # The more features a source has, the further the best of them stands out by chance.
        hurdles = settings.significance + np.sqrt(2 * np.log(np.bincount(sources)[sources]))
        expected = means @ predictions().clip(-MAX_RATING, MAX_RATING)
        learned, rounds, converged = _regress(
            (means @ matrix).tocsc(), expected, stars, means @ posterior.weights, hurdles, settings
        )
        for column in np.flatnonzero(learned):
            source, name = columns[column]
            weights[source][name] = float(learned[column])
    return Solution(posterior.mode(final := predictions()), final, weights, rounds, converged)


def _review_means(seen: Observations) -> sparse.csr_array:
    """A row for each rated review, which averages its sentences."""
    counts = seen.sentence_counts
    rated = np.flatnonzero(~np.isnan(seen.document.ratings))
    owners = np.repeat(np.arange(len(counts)), counts)[rated]
    reviews, rows = np.unique(owners, return_inverse=True)
    return sparse.csr_array((1 / counts[owners], (rows, rated)), (len(reviews), len(seen)))


def _regress(
    matrix: sparse.csc_array,
    expected: Floats,
    stars: Floats,
    weights: Floats,
    hurdles: Floats,
    settings: ModelConfig,
) -> tuple[Floats, int, bool]:
    """Fit stars = a + b * expected + matrix @ beta, with an L1 penalty on beta alone.

    A feature enters where it lies more standard errors from zero than its hurdle.
    """
    known, roots = np.column_stack([np.ones_like(expected), expected]), np.sqrt(weights)
    projection = np.linalg.pinv(known * roots[:, None]) * roots
    line = projection @ stars
    noise = np.sqrt(np.average((stars - known @ line) ** 2, weights=weights))
    scales = 1 / (hurdles * np.maximum(np.sqrt(matrix.power(2).T @ weights**2), 1e-9))
    lasso = Lasso((matrix * scales).tocsc().astype(np.float32), weights, noise)
    rounds, converged = 0, False
    while rounds < settings.max_rounds and not converged:
        rounds, before = rounds + 1, lasso.predictions
        lasso.improve(stars - known @ line)
        line = projection @ (stars - lasso.predictions)
        converged = bool(np.sqrt(np.mean((lasso.predictions - before) ** 2)) < settings.tolerance)
    # A review's stars go further than its mean sentence, so its weights are too large by `b`.
    return lasso.coefficients * scales / max(line[1], 1.0), rounds, converged
