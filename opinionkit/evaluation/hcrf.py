"""The baselines HCRF-Coarse and HCRF-Fine, on words and the experts' verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from opinionkit.base.progress import with_progress
from opinionkit.base.scale import Floats
from opinionkit.engine.experiment import Experiment
from opinionkit.engine.observing import observe
from opinionkit.evaluation.baselines import opinions
from opinionkit.evaluation.chain import STATES, UNKNOWN, Chains, log_likelihood, log_partition
from opinionkit.mem.evidence import Verdicts
from opinionkit.mem.features import Features
from opinionkit.text.sentence import Review

_PASSES = 3
_STEPS = 200
_LEARNING_RATE = 0.1
_DAMPING = 1.0
"""Starts AdaGrad's sums, so that a word seen once does not take a full step."""
_FINE_SHARE = 0.05
"""The weight of the supervised likelihood in HCRF-Fine, as its share of each step's reviews."""
_AGREEMENT = 1.0
"""The first score for having the review's polarity, which gives the hidden states their names."""


@dataclass(frozen=True)
class HiddenCrf:
    """The reviews of an experiment that have sentences, ready for any number of fits."""

    features: sparse.csr_array
    firsts: NDArray[np.intp]
    """The first sentence of each review."""
    lengths: NDArray[np.intp]
    polarities: NDArray[np.intp]
    requested: int
    """How many reviews, from the first, are predicted."""
    seed: int

    @classmethod
    def of(cls, experiment: Experiment) -> "HiddenCrf":
        config = experiment.config
        experiment.analyse("tokens")
        seen = observe(experiment.parts, experiment.evidence(config))
        words = Features.stack(experiment.corpus(config).map(_words, "Collecting words"))
        rows = words.values, words.columns, np.concatenate([[0], np.cumsum(words.lengths)])
        stars, experts = opinions(seen, len(seen))
        votes = [said.signs == sign for said in experts.values() for sign in (-1, 0, 1)]
        blocks = [
            sparse.csr_array(rows, (len(seen), len(words.names))),
            sparse.csr_array(np.column_stack([np.ones(len(seen), bool), *votes])),
        ]
        lengths = seen.sentence_counts[seen.sentence_counts > 0].astype(np.intp)
        firsts = np.cumsum(lengths) - lengths
        return cls(
            sparse.hstack(blocks, format="csr"),
            firsts,
            lengths,
            _states(stars.signs[firsts]),
            sum(int(np.sum(part.shard.sentence_counts > 0)) for part in experiment.requested),
            config.seed,
        )

    def predict(self, annotations: Floats) -> Verdicts:
        """Fit, and give each requested sentence its likeliest polarity, knowing its review's."""
        transitions, weights = self._fit(_states(annotations))
        features, chains = self._select(
            np.arange(self.requested), np.full(len(annotations), UNKNOWN)
        )
        marginals = log_partition(transitions, features @ weights, chains).by_emissions
        return Verdicts.of_signs(marginals.argmax(axis=1) - 1.0)

    def _fit(self, labels: NDArray[np.intp]) -> tuple[Floats, Floats]:
        """AdaGrad on the log likelihood, stopped early in place of a prior."""
        transitions = np.repeat(_AGREEMENT * np.eye(STATES)[:, None, :], STATES + 1, axis=1)
        weights = np.zeros((self.features.shape[1], STATES))
        parameters = transitions, weights
        squares = [np.full_like(parameter, _DAMPING) for parameter in parameters]
        for reviews in with_progress(self._batches(labels), "Fitting the hidden CRF", _STEPS):
            features, chains = self._select(reviews, labels)
            slope = log_likelihood(transitions, features @ weights, chains)
            gradients = slope.by_transitions, features.T @ slope.by_emissions
            for parameter, gradient, total in zip(parameters, gradients, squares, strict=True):
                total += gradient**2
                parameter += _LEARNING_RATE * gradient / np.sqrt(total)
        return parameters

    def _batches(self, labels: NDArray[np.intp]) -> NDArray[np.intp]:
        """A row of reviews for each step. Mixing in annotated ones interpolates the two models."""
        annotated = np.logical_or.reduceat(labels != UNKNOWN, self.firsts)
        size = max(_PASSES * len(annotated) // _STEPS, 20)
        fine = int(size * max(_FINE_SHARE, annotated.mean())) if annotated.any() else 0
        random = np.random.default_rng(self.seed)
        return np.hstack(
            [
                np.resize(random.permutation(np.flatnonzero(pool)), (_STEPS, count))
                for pool, count in ((~annotated, size - fine), (annotated, fine))
            ]
        )

    def _select(
        self, reviews: NDArray[np.intp], labels: NDArray[np.intp]
    ) -> tuple[sparse.csr_array, Chains]:
        lengths = self.lengths[reviews]
        shifts = self.firsts[reviews] - (np.cumsum(lengths) - lengths)
        rows = np.arange(lengths.sum()) + np.repeat(shifts, lengths)
        return self.features[rows], Chains(lengths, self.polarities[reviews], labels[rows])


def _words(reviews: Sequence[Review]) -> Features:
    return Features.of(
        dict.fromkeys([token.norm for token in sentence.tokens], 1.0)
        for review in reviews
        for sentence in review.sentences
    )


def _states(signs: Floats) -> NDArray[np.intp]:
    return np.nan_to_num(signs + 1, nan=UNKNOWN).astype(np.intp)
