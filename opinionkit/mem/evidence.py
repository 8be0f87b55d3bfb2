"""What the experts found, as arrays with an entry for each sentence."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from opinionkit.base.scale import SIGNS, TYPICAL_RATING, Floats, polarity_of
from opinionkit.mem.features import Features
from opinionkit_corpora import Polarity


@dataclass(frozen=True)
class Verdicts:
    """What one source says of each sentence, both ways. NaN where it says nothing."""

    ratings: Floats
    signs: Floats
    """-1, 0 or +1."""

    @classmethod
    def of(cls, verdicts: Iterable[float | Polarity | None]) -> "Verdicts":
        pairs = np.array([_both_ways(verdict) for verdict in verdicts], float).reshape(-1, 2)
        return cls(*pairs.T)

    @classmethod
    def of_signs(cls, signs: Floats) -> "Verdicts":
        return cls(TYPICAL_RATING * signs, signs)


@dataclass(frozen=True)
class Evidence:
    """All that one expert found."""

    features: Features
    verdicts: Verdicts
    subjectivity: Floats
    """The mean over its phrases that gave one, else zero."""

    @classmethod
    def stack(cls, blocks: Sequence["Evidence"]) -> "Evidence":
        return cls(
            Features.stack(block.features for block in blocks),
            Verdicts(
                np.concatenate([block.verdicts.ratings for block in blocks]),
                np.concatenate([block.verdicts.signs for block in blocks]),
            ),
            np.concatenate([block.subjectivity for block in blocks]),
        )


def _both_ways(verdict: float | Polarity | None) -> tuple[float, float]:
    if verdict is None:
        return math.nan, math.nan
    if isinstance(verdict, str):
        return TYPICAL_RATING * SIGNS[verdict], SIGNS[verdict]
    return verdict, SIGNS[polarity_of(verdict)]
