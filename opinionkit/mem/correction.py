"""Learning from annotated sentences where the readout goes wrong.

A multinomial logistic regression adds to the log of the readout's probabilities. Its weights
shrink towards zero, so a few annotations change little and many can change much.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax, softmax

from opinionkit.interfaces.label import Floats
from opinionkit.mem.observations import Observations
from opinionkit.scale import SIGNS

_FLOOR = 1e-4


@dataclass(frozen=True)
class Correction:
    weights: dict[str, list[float]]
    """For each cue, what it adds to negative, other and positive."""

    @classmethod
    def learn(cls, probabilities: Floats, seen: Observations, penalty: float) -> "Correction":
        from scipy.optimize import minimize

        known = ~np.isnan(seen.annotations.signs)
        named = {name: cue[known] for name, cue in _cues(probabilities, seen) if cue[known].any()}
        cues, offset = np.column_stack(list(named.values())), np.log(probabilities[known] + _FLOOR)
        truth = np.eye(3)[seen.annotations.signs[known].astype(int) + 1]

        def objective(flat: Floats) -> tuple[float, Floats]:
            weights = flat.reshape(-1, 3)
            log_shares = log_softmax(offset + cues @ weights, axis=1)
            gradient = cues.T @ (np.exp(log_shares) - truth) + penalty * weights
            return penalty * (flat @ flat) / 2 - (truth * log_shares).sum(), gradient.ravel()

        best = minimize(objective, np.zeros(3 * len(named)), jac=True, method="L-BFGS-B").x
        return cls(dict(zip(named, best.reshape(-1, 3).tolist(), strict=True)))

    def apply(self, probabilities: Floats, seen: Observations) -> Floats:
        """The corrected probabilities. An annotated sentence keeps its annotation."""
        logits = np.log(probabilities + _FLOOR)
        for name, cue in _cues(probabilities, seen):
            if name in self.weights:
                logits += np.outer(cue, self.weights[name])
        corrected: Floats = softmax(logits, axis=1)
        known = ~np.isnan(seen.annotations.signs)
        corrected[known] = np.eye(3)[seen.annotations.signs[known].astype(int) + 1]
        return corrected


def _cues(probabilities: Floats, seen: Observations) -> Iterator[tuple[str, Floats]]:
    yield "constant", np.ones(len(seen))
    for polarity, sign in SIGNS.items():
        yield f"readout={polarity}", probabilities[:, sign + 1]
        yield f"review={polarity}", (seen.document.signs == sign).astype(float)
    for expert, evidence in seen.evidence.items():
        rating = np.nan_to_num(evidence.verdicts.ratings)
        yield f"{expert}:rating", rating
        yield f"{expert}:strength", np.abs(rating)
        yield f"{expert}:subjectivity", evidence.subjectivity
