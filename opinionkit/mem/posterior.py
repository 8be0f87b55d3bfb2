"""The most probable ratings, given what the features predict (sections 4.1, 4.2 and 4.5)."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from opinionkit.base.scale import Floats
from opinionkit.mem.initial_labels import InitialLabels

if TYPE_CHECKING:
    from scipy.sparse import csr_array

FEATURES = "features"
NEIGHBOURS = "neighbours"
_SETTLED = 1e-7
_MAX_HALVINGS = 30


@dataclass(frozen=True)
class Posterior:
    """The negative log posterior of the ratings r, for predictions m from the features:

        sum_i weight_i * [losses(r_i) + (r_i - m_i)^2 / 2 sigma^2 + r_i^2 / 2 lambda^2] + r'Lr / 2

    where L = D - W is the Laplacian of the graph.
    """

    labels: Mapping[str, InitialLabels]
    feature_variance: float
    rating_variance: float
    weights: Floats
    graph: "csr_array | None" = None

    def value(self, ratings: Floats, predictions: Floats) -> float:
        own = (ratings - predictions) ** 2 / self.feature_variance
        own += ratings**2 / self.rating_variance
        for labels in self.labels.values():
            own[labels.sentences] += 2 * labels.loss(ratings).value
        return float(self.weights @ own + ratings @ self._laplacian(ratings)) / 2

    def improve(self, ratings: Floats, predictions: Floats, accuracy: float) -> Floats:
        """One Newton step, shortened until it goes downhill."""
        gradient, curvature = self._derivatives(ratings, predictions)
        step = self._newton_step(gradient, curvature, accuracy)
        value = self.value(ratings, predictions)
        # The slack lets through the last steps, whose gain is lost in rounding.
        ceiling = value + 1e-12 * abs(value)
        for _ in range(_MAX_HALVINGS):
            if self.value(ratings + step, predictions) <= ceiling:
                return ratings + step
            step /= 2
        return ratings

    def mode(self, predictions: Floats, start: Floats | None = None) -> Floats:
        ratings = predictions if start is None else start
        for _ in range(100):
            previous, ratings = ratings, self.improve(ratings, predictions, accuracy=1e-4)
            if np.abs(ratings - previous).max(initial=0) < _SETTLED:
                break
        return ratings

    def contributions(self, ratings: Floats, predictions: Floats) -> dict[str, Floats]:
        """Split the ratings at the mode into what the features, labels and neighbours gave.

        There each rating is a mean of the values that its terms pull it towards, weighted by
        their curvatures. The pull towards zero has its weight but adds nothing.
        """
        pulls = {FEATURES: predictions / self.feature_variance}
        for name, labels in self.labels.items():
            loss = labels.loss(ratings)
            pull = pulls[f"label:{name}"] = np.zeros_like(ratings)
            stiffness = np.maximum(loss.curvature, 0)
            pull[labels.sentences] = stiffness * ratings[labels.sentences] - loss.gradient
        if self.graph is not None:
            pulls[NEIGHBOURS] = self.graph @ ratings / self.weights
        _, curvature = self._derivatives(ratings, predictions)
        total = (curvature + self._degrees) / self.weights
        return {name: pull / total for name, pull in pulls.items()}

    def _derivatives(self, ratings: Floats, predictions: Floats) -> tuple[Floats, Floats]:
        """The whole gradient, and the curvature without the graph's."""
        gradient = (ratings - predictions) / self.feature_variance + ratings / self.rating_variance
        curvature = np.full_like(ratings, 1 / self.feature_variance + 1 / self.rating_variance)
        for labels in self.labels.values():
            loss = labels.loss(ratings)
            gradient[labels.sentences] += loss.gradient
            # A heavy-tailed label bends downwards far out, where Newton's step would climb.
            curvature[labels.sentences] += np.maximum(loss.curvature, 0)
        return self.weights * gradient + self._laplacian(ratings), self.weights * curvature

    def _newton_step(self, gradient: Floats, curvature: Floats, accuracy: float) -> Floats:
        if self.graph is None:
            return -gradient / curvature
        from scipy.sparse.linalg import LinearOperator, cg

        shape, diagonal = self.graph.shape, curvature + self._degrees
        hessian = LinearOperator(shape, lambda v: curvature * v + self._laplacian(v), dtype=float)
        jacobi = LinearOperator(shape, lambda v: v / diagonal, dtype=float)
        step: Floats = cg(hessian, -gradient, rtol=accuracy, maxiter=500, M=jacobi)[0]
        return step

    @cached_property
    def _degrees(self) -> Floats:
        return np.zeros_like(self.weights) if self.graph is None else self.graph.sum(axis=1)

    def _laplacian(self, vector: Floats) -> Floats:
        if self.graph is None:
            return np.zeros_like(vector)
        product: Floats = self._degrees * vector - self.graph @ vector
        return product
