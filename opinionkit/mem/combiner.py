"""What a fit learns about the evidence, and how that becomes ratings and polarities."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from opinionkit.base.scale import MAX_RATING, Floats
from opinionkit.config.schema import ANNOTATIONS, Config
from opinionkit.mem.correction import Correction
from opinionkit.mem.initial_labels import initial_labels
from opinionkit.mem.observations import Observations
from opinionkit.mem.posterior import FEATURES, Posterior
from opinionkit.mem.readout import polarity_probabilities
from opinionkit.mem.star_trust import StarTrust
from opinionkit.mem.strength import STRENGTH, worded_ratings
from opinionkit.plugin.interfaces.label import Label

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Rated(NamedTuple):
    ratings: Floats
    probabilities: Floats
    contributions: dict[str, Floats]


@dataclass(frozen=True)
class Combiner:
    config: Config
    labels: Mapping[str, Label]
    weights: Mapping[str, Mapping[str, float]]
    """For each expert, the weight of each feature that has one (beta)."""
    star_trust: StarTrust | None = None
    correction: Correction | None = None

    def uses(self, source: str) -> bool:
        """Whether the features of this source count for anything."""
        return bool(self.weights.get(source) or self.correction)

    def posterior(
        self, seen: Observations, weights: Floats | None = None, graph: "csr_array | None" = None
    ) -> Posterior:
        return Posterior(
            initial_labels(self.labels, self.config.labels, seen, self.star_trust),
            self.config.model.feature_variance,
            self.config.model.rating_variance,
            np.ones(len(seen)) if weights is None else weights,
            graph,
        )

    def predictions(self, seen: Observations) -> Floats:
        """What the features alone say of each sentence (m)."""
        return sum(self._shares(seen).values(), np.zeros(len(seen)))

    def corrected(
        self, seen: Observations, posterior: Posterior, predictions: Floats
    ) -> "Combiner":
        """With a correction learned from the annotations, if the config and the corpus allow."""
        penalty = self.config.readout.correction_penalty
        if penalty is None or np.isnan(seen.annotations.signs).all():
            return self
        # It must learn from ratings like those it will meet, which no annotation has pulled on.
        tables = self.config.labels
        others = {n: it for n, it in posterior.labels.items() if tables[n].source != ANNOTATIONS}
        posterior = replace(posterior, labels=others)
        ratings = posterior.mode(predictions)
        contributions = self._contributions(seen, posterior, ratings, predictions)
        probabilities = polarity_probabilities(ratings, contributions, seen, self.config)
        return replace(self, correction=Correction.learn(probabilities, seen, penalty))

    def rate(self, seen: Observations) -> Rated:
        """Rate new text, which has no neighbours: a model keeps none of the text that it saw."""
        posterior, predictions = self.posterior(seen), self.predictions(seen)
        return self.read_out(seen, posterior, posterior.mode(predictions), predictions)

    def read_out(
        self, seen: Observations, posterior: Posterior, ratings: Floats, predictions: Floats
    ) -> Rated:
        hidden = ratings.clip(-MAX_RATING, MAX_RATING)
        contributions = self._contributions(seen, posterior, ratings, predictions)
        probabilities = polarity_probabilities(ratings, contributions, seen, self.config)
        if self.correction:
            probabilities = self.correction.apply(probabilities, seen)
        reported = hidden
        if (floor := self.config.readout.strength_floor) is not None:
            reported = worded_ratings(hidden, probabilities, seen, self.config, floor)
            contributions[STRENGTH] = reported - hidden
        return Rated(reported, probabilities, contributions)

    def _contributions(
        self, seen: Observations, posterior: Posterior, ratings: Floats, predictions: Floats
    ) -> dict[str, Floats]:
        # A rating that is cut to the scale takes its parts with it, so that they still add up.
        shrink = MAX_RATING / np.maximum(np.abs(ratings), MAX_RATING)
        contributions = posterior.contributions(ratings, predictions)
        contributions = self._by_expert(contributions.pop(FEATURES), seen) | contributions
        return {name: share * shrink for name, share in contributions.items()}

    def _shares(self, seen: Observations) -> dict[str, Floats]:
        return {
            source: seen.evidence[source].features.dot(weights) if weights else np.zeros(len(seen))
            for source, weights in self.weights.items()
        }

    def _by_expert(self, contribution: Floats, seen: Observations) -> dict[str, Floats]:
        """Split the features' contribution in proportion to what each expert's predict."""
        shares = {f"{FEATURES}:{source}": share for source, share in self._shares(seen).items()}
        total = sum(shares.values(), np.zeros(len(seen)))
        scale = np.divide(contribution, total, out=np.zeros_like(total), where=total != 0)
        return {name: share * scale for name, share in shares.items()} or {FEATURES: contribution}
