"""MAP inference by cyclic descent on the ratings and the feature weights (section 4.1)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy import sparse

from opinionkit.base.progress import with_progress
from opinionkit.base.scale import Floats
from opinionkit.config.schema import ModelConfig
from opinionkit.mem.features import Features
from opinionkit.mem.lasso import Lasso
from opinionkit.mem.posterior import Posterior

Weights: TypeAlias = Mapping[str, Mapping[str, float]]
"""For each expert, the weight of each feature that has one."""


@dataclass(frozen=True)
class Solution:
    ratings: Floats
    predictions: Floats
    """What the features alone say."""
    weights: dict[str, dict[str, float]]
    rounds: int
    converged: bool


def solve(
    posterior: Posterior, features: Mapping[str, Features], start: Weights, settings: ModelConfig
) -> Solution:
    """Minimise the posterior plus the L1 distance of the weights from `start`."""
    size = len(posterior.weights)
    offset = np.zeros(size)
    for expert, block in features.items():
        if expert in start:
            offset += block.dot(start[expert])
    matrix, columns = design_matrix(features, size, settings.min_feature_count)
    # Chance correlations grow with the root of the corpus, so the penalty does too.
    lasso = Lasso(matrix, posterior.weights, settings.sparsity * np.sqrt(size))
    ratings, rounds, converged = offset, 0, False
    for _ in with_progress(range(settings.max_rounds), "Solving"):
        rounds += 1
        previous = ratings
        ratings = posterior.improve(ratings, offset + lasso.predictions, accuracy=0.05)
        lasso.improve(ratings - offset)
        if converged := bool(np.sqrt(np.mean((ratings - previous) ** 2)) < settings.tolerance):
            break
    weights = {expert: dict(start.get(expert, {})) for expert in features}
    for column in np.flatnonzero(lasso.coefficients):
        expert, name = columns[column]
        weights[expert][name] = weights[expert].get(name, 0.0) + float(lasso.coefficients[column])
    predictions = offset + lasso.predictions
    return Solution(posterior.mode(predictions, ratings), predictions, weights, rounds, converged)


def design_matrix(
    features: Mapping[str, Features], size: int, min_count: int
) -> tuple[sparse.csc_array, list[tuple[str, str]]]:
    blocks = [sparse.csc_array((size, 0), dtype=np.float32)]
    columns: list[tuple[str, str]] = []
    for expert, block in features.items():
        kept = np.flatnonzero(np.bincount(block.columns, minlength=len(block.names)) >= min_count)
        blocks.append(block.matrix()[:, kept].tocsc())
        columns += ((expert, block.names[column]) for column in kept)
    return sparse.hstack(blocks, format="csc"), columns
