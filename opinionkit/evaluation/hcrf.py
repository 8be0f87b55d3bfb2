"""The baselines HCRF-Coarse and HCRF-Fine, on words and the experts' verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from opinionkit.analysis.text import Review
from opinionkit.evaluation.baselines import opinions
from opinionkit.evaluation.chain import STATES, UNKNOWN, ascend, emissions_of, expectations
from opinionkit.experiment import Experiment
from opinionkit.interfaces.label import Floats
from opinionkit.mem.evidence import Verdicts
from opinionkit.mem.features import Features
from opinionkit.mem.observations import Observations

_PASSES = 5
_MIN_STEPS = 5000
"""So that a small corpus is passed over more often."""
_LEARNING_RATE = 0.01
"""Of the first step. It falls to zero in a straight line."""
_FINE_SHARE = 0.05
"""The weight of the supervised likelihood in HCRF-Fine, as its share of the steps."""
_AGREEMENT = 1.0
"""The first score for having the review's polarity, which gives the hidden states their names."""


@dataclass(frozen=True)
class HiddenCrf:
    """The reviews of an experiment, ready for any number of fits."""

    features: sparse.csr_array
    review_starts: NDArray[np.intp]
    polarities: NDArray[np.intp]
    requested: int
    """How many reviews, from the first, are predicted."""
    seed: int

    @classmethod
    def of(cls, experiment: Experiment) -> "HiddenCrf":
        config = experiment.config
        seen = Observations.of(experiment.parts, experiment.evidence(config))
        words = Features.stack(experiment.corpus(config).map(_words, "Collecting words"))
        row_starts = np.concatenate([[0], np.cumsum(words.lengths)])
        stars, experts = opinions(seen, len(seen))
        votes = [said.signs == sign for said in experts.values() for sign in (-1, 0, 1)]
        blocks = [
            sparse.csr_array(
                (words.values, words.columns, row_starts), (len(seen), len(words.names))
            ),
            sparse.csr_array(np.column_stack([np.ones(len(seen), bool), *votes])),
        ]
        review_starts = np.unique(np.concatenate([[0], np.cumsum(seen.sentence_counts)]))
        return cls(
            sparse.hstack(blocks, format="csr"),
            review_starts,
            _states(stars.signs[review_starts[:-1]]),
            sum(np.count_nonzero(part.shard.sentence_counts) for part in experiment.requested),
            config.seed,
        )

    def predict(self, annotations: Floats) -> Verdicts:
        """Fit, and give each requested sentence its likeliest polarity, knowing its review's."""
        starts, columns = self.features.indptr.astype(np.intp), self.features.indices
        labels = _states(annotations)
        order = self._order(labels)
        transitions = np.repeat(_AGREEMENT * np.eye(STATES)[:, None, :], STATES + 1, axis=1)
        weights = np.zeros((self.features.shape[1], STATES))
        rates = np.linspace(_LEARNING_RATE, 0, len(order))
        reviews = self.review_starts, self.polarities, labels
        ascend(transitions, weights, order, rates, *reviews, starts, columns)
        marginals = []
        for review in range(self.requested):
            first, last = self.review_starts[review : review + 2]
            emissions = emissions_of(weights, starts[first : last + 1], columns)
            hidden = np.full(last - first, UNKNOWN)
            marginals.append(
                expectations(transitions, emissions, self.polarities[review], hidden)[1]
            )
        return Verdicts.of_signs(np.concatenate(marginals).argmax(axis=1) - 1.0)

    def _order(self, labels: NDArray[np.intp]) -> NDArray[np.intp]:
        """The review of each step. Repeating the annotated ones interpolates the two models."""
        annotated = np.logical_or.reduceat(labels != UNKNOWN, self.review_starts[:-1])
        coarse = np.flatnonzero(~annotated & (self.polarities != UNKNOWN))
        steps = max(_PASSES * len(annotated), _MIN_STEPS)
        fine_steps = int(steps * max(_FINE_SHARE, annotated.mean()))
        pools = (coarse, steps - fine_steps), (np.flatnonzero(annotated), fine_steps)
        order = np.concatenate(
            [np.resize(pool, count) if len(pool) else pool for pool, count in pools]
        )
        return np.random.default_rng(self.seed).permutation(order)


def _words(reviews: Sequence[Review]) -> Features:
    return Features.of(
        dict.fromkeys([token.norm for token in sentence.tokens], 1.0)
        for review in reviews
        for sentence in review.sentences
    )


def _states(signs: Floats) -> NDArray[np.intp]:
    return np.nan_to_num(signs + 1, nan=UNKNOWN).astype(np.intp)
