"""Intervals and paired tests, by resampling whole reviews."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from opinionkit.base.scale import Floats

RESAMPLES = 1000


def review_weights(domains: Sequence[str], seed: int) -> NDArray[np.float32]:
    """How often each review (column) counts: once in row 0, and as drawn in each later row.

    Each domain is resampled by itself, and so keeps its size.
    """
    random = np.random.default_rng(seed)
    weights = np.ones((1 + RESAMPLES, len(domains)), np.float32)
    names = np.array(domains)
    for name in dict.fromkeys(domains):
        members = np.flatnonzero(names == name)
        size = len(members)
        for row in weights[1:]:
            row[members] = np.bincount(random.integers(size, size=size), minlength=size)
    return weights


def share(part: Floats, whole: Floats) -> Floats:
    """The ratio, which is NaN where there is nothing to take a share of."""
    ratio: Floats = np.divide(part, whole, out=np.full(np.shape(part), np.nan), where=whole > 0)
    return ratio


def mean_of_known(values: Floats, axis: int) -> Floats:
    return share(np.nansum(values, axis), np.sum(~np.isnan(values), axis))


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float
    domains: Mapping[str, "Estimate"] = field(default_factory=dict)
    """The figure for each domain, if this one is their mean."""


@dataclass(frozen=True)
class Samples:
    """A figure under each row of `review_weights`. It is NaN where no sentence counts."""

    values: Floats
    domains: Mapping[str, "Samples"] = field(default_factory=dict)

    @classmethod
    def mean_of(cls, domains: Mapping[str, Floats]) -> "Samples":
        parts = {name: cls(values) for name, values in domains.items()}
        mean = mean_of_known(np.array(list(domains.values())), axis=0)
        return cls(mean, {name: part for name, part in parts.items() if part.defined})

    @property
    def value(self) -> float:
        return float(self.values[0])

    @property
    def defined(self) -> bool:
        return not np.isnan(self.value)

    def estimate(self) -> Estimate:
        low, high = np.nanpercentile(self.values, [2.5, 97.5]).tolist()
        domains = {name: part.estimate() for name, part in self.domains.items()}
        return Estimate(self.value, low, high, domains)


@dataclass(frozen=True)
class Difference:
    """How far one system lies above another on the same resamples, with its 95% interval."""

    value: float
    low: float
    high: float
    p_value: float
    """Two-sided: how often resampling alone moves the difference as far as it is from zero."""

    @classmethod
    def between(cls, first: Samples, second: Samples) -> "Difference":
        differences = first.values - second.values
        differences = differences[~np.isnan(differences)]
        found = Samples(differences).estimate()
        as_far = np.sum(np.abs(differences[1:] - found.value) >= abs(found.value))
        return cls(found.value, found.low, found.high, float((1 + as_far) / len(differences)))
