"""Learning from annotated sentences where the readout goes wrong.

A multinomial logistic regression adds to the log of the readout's probabilities. Its weights
shrink towards zero, so a few annotations change little and many can change much.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from opinionkit.base.scale import SIGNS, Floats
from opinionkit.mem.features import Features
from opinionkit.mem.observations import Observations

_FLOOR = 1e-4
_MIN_ANNOTATED = 2
_VERDICTS = ":verdicts"
"""No expert can have this name."""


@dataclass(frozen=True)
class Correction:
    weights: dict[str, dict[str, list[float]]]
    """For each expert's features, and for the verdicts: what one adds to each polarity."""

    @classmethod
    def learn(cls, probabilities: Floats, seen: Observations, penalty: float) -> "Correction":
        from scipy import optimize, sparse
        from scipy.special import log_softmax

        known = np.flatnonzero(~np.isnan(seen.annotations.signs))
        blocks, names = [], []
        for source, features in _inputs(probabilities, seen).items():
            rows = features.matrix()[known]
            used = np.flatnonzero((rows != 0).sum(axis=0) >= _MIN_ANNOTATED)
            blocks.append(rows[:, used])
            names += [(source, features.names[column]) for column in used]
        inputs, offset = sparse.hstack(blocks, "csr"), np.log(probabilities[known] + _FLOOR)
        truth = _one_hot(seen.annotations.signs[known])

        def objective(flat: Floats) -> tuple[float, Floats]:
            weights = flat.reshape(-1, 3)
            log_shares = log_softmax(offset + inputs @ weights, axis=1)
            gradient = inputs.T @ (np.exp(log_shares) - truth) + penalty * weights
            return penalty * (flat @ flat) / 2 - (truth * log_shares).sum(), gradient.ravel()

        weights: dict[str, dict[str, list[float]]] = {}
        if names:
            best = optimize.minimize(objective, np.zeros(3 * len(names)), (), "L-BFGS-B", jac=True)
            for (source, name), row in zip(names, best.x.reshape(-1, 3).tolist(), strict=True):
                weights.setdefault(source, {})[name] = row
        return cls(weights)

    def apply(self, probabilities: Floats, seen: Observations) -> Floats:
        """The corrected probabilities. An annotated sentence keeps its annotation."""
        logits = np.log(probabilities + _FLOOR)
        for source, features in _inputs(probabilities, seen).items():
            for column in range(3):
                weights = {name: row[column] for name, row in self.weights.get(source, {}).items()}
                logits[:, column] += features.dot(weights)
        corrected: Floats = np.exp(logits - logits.max(axis=1, keepdims=True))
        corrected /= corrected.sum(axis=1, keepdims=True)
        known = ~np.isnan(seen.annotations.signs)
        corrected[known] = _one_hot(seen.annotations.signs[known])
        return corrected


def _one_hot(signs: Floats) -> Floats:
    return np.equal.outer(signs, [-1, 0, 1]).astype(float)


def _inputs(probabilities: Floats, seen: Observations) -> dict[str, Features]:
    features = {expert: evidence.features for expert, evidence in seen.evidence.items()}
    return features | {_VERDICTS: Features.dense(dict(_verdicts(probabilities, seen)))}


def _verdicts(probabilities: Floats, seen: Observations) -> Iterator[tuple[str, Floats]]:
    yield "constant", np.ones(len(seen))
    for polarity, sign in SIGNS.items():
        yield f"readout={polarity}", probabilities[:, sign + 1]
        yield f"review={polarity}", (seen.document.signs == sign).astype(float)
    for expert, evidence in seen.evidence.items():
        rating = np.nan_to_num(evidence.verdicts.ratings)
        yield f"{expert}:rating", rating
        yield f"{expert}:strength", np.abs(rating)
        yield f"{expert}:subjectivity", evidence.subjectivity
