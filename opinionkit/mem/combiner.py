"""What a fit learns about the evidence, and how that becomes scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from opinionkit.analysis.corpus import Part
from opinionkit.config.schema import Config
from opinionkit.interfaces.label import Floats, Label
from opinionkit.mem.agreement import Agreement
from opinionkit.mem.initial_labels import initial_labels
from opinionkit.mem.observations import Observations
from opinionkit.mem.posterior import Posterior
from opinionkit.mem.readout import ordinal_probabilities
from opinionkit.results import Scores
from opinionkit.scale import MAX_RATING

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True)
class Combiner:
    config: Config
    labels: Mapping[str, Label]
    weights: Mapping[str, Mapping[str, float]]
    """For each expert, the weight of each feature that has one (beta)."""
    agreement: Agreement | None = None

    def posterior(
        self, seen: Observations, weights: Floats | None = None, graph: "csr_array | None" = None
    ) -> Posterior:
        return Posterior(
            initial_labels(self.labels, self.config.labels, seen, self.agreement),
            self.config.model.feature_variance,
            self.config.model.rating_variance,
            np.ones(len(seen)) if weights is None else weights,
            graph,
        )

    def predictions(self, seen: Observations) -> Floats:
        """What the features alone say of each sentence (m)."""
        total = np.zeros(len(seen))
        for expert, weights in self.weights.items():
            total += seen.evidence[expert].features.dot(weights)
        return total

    def rate(self, part: Part, seen: Observations) -> Scores:
        """Rate new text, which has no neighbours: a model keeps none of the text that it saw."""
        posterior, predictions = self.posterior(seen), self.predictions(seen)
        return self.scores([part], seen, posterior, posterior.mode(predictions), predictions)

    def scores(
        self,
        parts: Sequence[Part],
        seen: Observations,
        posterior: Posterior,
        ratings: Floats,
        predictions: Floats,
    ) -> Scores:
        """The scores of `parts`, whose sentences come first in the arrays."""
        spans = np.concatenate([part.shard.spans for part in parts])
        documents = [document for part in parts for document in part.documents]
        own = slice(len(spans))
        on_scale = ratings.clip(-MAX_RATING, MAX_RATING)
        # A rating that is cut to the scale takes its parts with it, so that they still add up.
        shrink = MAX_RATING / np.maximum(np.abs(ratings), MAX_RATING)
        contributions = posterior.contributions(ratings, predictions)
        return Scores(
            documents,
            seen.sentence_counts[: len(documents)],
            spans,
            on_scale[own],
            ordinal_probabilities(on_scale, self.config.readout)[own],
            {name: (share * shrink)[own] for name, share in contributions.items()},
        )
