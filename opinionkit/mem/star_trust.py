"""The classifier of section 4.3: does a sentence have its review's polarity?"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from opinionkit.base.scale import SIGNS, Floats
from opinionkit.mem.observations import Observations


@dataclass(frozen=True)
class StarTrust:
    weights: dict[str, float]

    @classmethod
    def learn(cls, seen: Observations) -> "StarTrust | None":
        """None unless some annotated sentences agree with their review and some do not."""
        known = ~np.isnan(seen.annotations.signs + seen.document.signs)
        agrees = (seen.annotations.signs == seen.document.signs)[known]
        if agrees.all() or not agrees.any():
            return None
        from sklearn.linear_model import LogisticRegression

        columns = {name: indicator[known] for name, indicator in _indicators(seen)}
        classifier = LogisticRegression(fit_intercept=False, max_iter=1000)
        classifier.fit(np.column_stack(list(columns.values())).astype(float), agrees)
        return cls(dict(zip(columns, classifier.coef_[0].tolist(), strict=True)))

    def probabilities(self, seen: Observations) -> Floats:
        log_odds = np.zeros(len(seen))
        for name, indicator in _indicators(seen):
            log_odds += self.weights.get(name, 0.0) * indicator
        probabilities: Floats = 1 / (1 + np.exp(-log_odds))
        return probabilities


def _indicators(seen: Observations) -> Iterator[tuple[str, NDArray[np.bool_]]]:
    for polarity, sign in SIGNS.items():
        in_such_review = seen.document.signs == sign
        yield f"review={polarity}", in_such_review
        for (expert, evidence), (said, said_sign) in product(seen.evidence.items(), SIGNS.items()):
            name = f"review={polarity} {expert}={said}"
            yield name, in_such_review & (evidence.verdicts.signs == said_sign)
