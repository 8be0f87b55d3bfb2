"""Intervals and tests. The review is the unit, since its sentences are not independent."""

from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc, betaln, ndtri, stdtrit

from opinionkit.base.scale import Floats, Numbers

LEVEL = 0.05
"""Intervals cover 95%, and chance passes for a change or a rise in at most 5% of answers."""
Z = float(ndtri(1 - LEVEL / 2))
_FEWEST_IN_A_RISE = 2
_SHORT_RUN = 16


def share_interval(hits: Numbers, totals: Numbers) -> tuple[Floats, Floats]:
    """Wilson's interval."""
    centre = (hits + Z**2 / 2) / (totals + Z**2)
    half = Z * np.sqrt(hits * (totals - hits) / totals + Z**2 / 4) / (totals + Z**2)
    return (centre - half).clip(0, 1), (centre + half).clip(0, 1)


class Means(NamedTuple):
    """For each group. The mean of an empty group, and the margin of a single value, are NaN."""

    counts: Numbers
    means: Floats
    margins: Floats
    """Half the width of Student's interval."""
    variance: float
    """Pooled within the groups."""


def group_means(counts: Numbers, means: Floats, squares: Floats) -> Means:
    """`squares` are the sums of the squared distances from each group's mean."""
    freedom = np.maximum(counts - 1, 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        margins = stdtrit(freedom, 1 - LEVEL / 2) * np.sqrt(squares / freedom / counts)
    means = np.where(counts, means, np.nan)
    return Means(counts, means, margins, float(squares.sum() / max(freedom.sum(), 1)))


class Window(NamedTuple):
    start: int
    stop: int


def steepest_rise(hits: Numbers, totals: Numbers, series: int) -> Window | None:
    """The run of periods whose share stands out most from that of all the periods before it.

    Every short run is tried, longer ones in doubling lengths, and each run to the end, so that a
    spike and a step both show. It must pass a test that allows for all the `series` searched.
    """
    size = len(hits)
    lengths = np.union1d(np.arange(1, _SHORT_RUN), 2 ** np.arange(size.bit_length() + 1))
    starts = np.arange(1, size)[:, None]
    windows = np.unique(starts * (size + 1) + np.minimum(starts + lengths, size))
    start, stop = np.divmod(windows, size + 1)
    hit_sums, total_sums = (np.concatenate([[0], np.cumsum(each)]) for each in (hits, totals))
    inside = hit_sums[stop] - hit_sums[start]
    expected = 1 - total_sums[start] / total_sums[stop]
    rose = (inside >= _FEWEST_IN_A_RISE) & (inside > expected * hit_sums[stop] + 1e-9)
    if not rose.any():
        return None
    # If nothing changed, each complaint up to the window's end falls in it by its share of reviews.
    best = np.where(rose, bdtrc(inside - 1, hit_sums[stop], expected), np.inf).argmin()
    first, last = int(start[best]), int(stop[best])
    chance = fisher(inside[best], hit_sums[last], total_sums[first], total_sums[last])
    # Windows that start together overlap so much that they count as two tests.
    tests = min(2 * (size - 1), len(windows)) * series
    return Window(first, last) if chance * tests < LEVEL else None


def fisher(late_hits: int, hits: int, early: int, total: int) -> float:
    """The chance of at least so many hits after the `early` reviews: Fisher's exact test.

    They must be no fewer than expected, so that the sum can stop ten standard deviations on.
    """

    def log_choices(size: int, chosen: Numbers | int) -> Floats:
        return -np.log1p(size) - betaln(size - chosen + 1, chosen + 1)  # type: ignore[no-any-return]

    late = np.arange(late_hits, min(hits, total - early, late_hits + 50 + int(5 * hits**0.5)) + 1)
    logs = log_choices(total - early, late) + log_choices(early, hits - late)
    return float(np.exp(logs - log_choices(total, hits)).sum())
