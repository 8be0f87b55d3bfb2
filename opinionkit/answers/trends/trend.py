"""Opinion by period, its largest changes, and the complaints that grew."""

import datetime
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr

from opinionkit.answers.themes.mentions import PART, commonest_themes
from opinionkit.answers.themes.search import Found
from opinionkit.answers.trends.periods import Period, Timeline
from opinionkit.answers.trends.statistics import (
    LEVEL,
    Means,
    group_means,
    share_interval,
    steepest_rise,
)
from opinionkit.base.scale import MAX_RATING, Floats, Numbers
from opinionkit.base.tabular import Grid, Tabular
from opinionkit.store.filters import missing
from opinionkit.store.scope import Scope

DECIMALS = 4
_CHANGES = 3
_DRIVERS = 3


@dataclass(frozen=True)
class TrendPoint:
    """One period. For an aspect, all but `reviews` count only what is said of it."""

    period: str
    start: datetime.date
    reviews: int
    positive: int
    """With `other` and `negative`, counts of sentences."""
    other: int
    negative: int
    rating: float | None
    """The mean over reviews of their sentences' mean rating."""
    rating_interval: tuple[float, float] | None
    complaints: int
    """How many reviews have a negative sentence."""
    complaint_share: float
    complaint_interval: tuple[float, float]


@dataclass(frozen=True)
class Driver:
    """An aspect behind a change, with shares of the reviews before and after it."""

    aspect: str
    criticised: tuple[float, float]
    praised: tuple[float, float]


@dataclass(frozen=True)
class Change:
    """A step in the mean rating from one period to the next."""

    periods: tuple[str, str]
    ratings: tuple[float, float]
    clear: bool
    """False if chance could explain it."""
    drivers: list[Driver]


@dataclass(frozen=True)
class Rise:
    """When a complaint grew: the periods in which it stands out most from those before."""

    aspect: str
    first: str
    last: str
    before: float
    """With `during`, the share of reviews that made the complaint."""
    during: float
    complaints: int
    """How many reviews made it from `first` to `last`."""
    clear: bool = True
    """Always true, since a rise that chance could explain is left out."""


@dataclass(frozen=True)
class Trend(Tabular):
    """Opinion over time."""

    product: str | None
    topic: str | None
    aspect: str | None
    period: Period
    points: list[TrendPoint]
    """Only the periods that have reviews."""
    changes: list[Change]
    rises: list[Rise]
    """Of the commonest complaints, in their order."""
    notes: list[str]
    """What the run lacks for a full answer."""
    where: dict[str, list[str]] = field(default_factory=dict)
    since: datetime.date | None = None
    until: datetime.date | None = None

    def _grid(self) -> Grid:
        return Grid.of(self.points, [it.name for it in fields(TrendPoint)])


def track(scope: Scope, found: Found | None, period: Period | None, top: int) -> Trend:
    timeline = Timeline.of(scope, period)
    notes = [*date_notes(timeline), *scope.notes]
    if found is None:
        parts = scope.keep(
            f"""SELECT review, date, theme_number, o.sign
            FROM (FROM opinions WHERE {PART}) o JOIN counted USING (review)"""
        )
        rated, complaints = "sentences", f"(FROM {parts} WHERE sign = -1)"
        themes = scope.tables.themes
        names = {it: themes[it].name for it in commonest_themes(scope, complaints)[:top]}
    else:
        parts, names = None, {found.theme: found.name}
        rated = f"(FROM {found.mentions} WHERE NOT again)"
        complaints = f"(FROM {found.mentions} WHERE sign = -1)"
        if not scope.rows(f"FROM {rated} LIMIT 1"):
            notes.append(f"No sentence speaks of '{found.name}'.")
    figures = _by_period(timeline, rated)
    means = group_means(figures["reviews"], figures["mean"], figures["squares"])
    hits = timeline.counts(complaints, list(names))
    rises = (rise(timeline, name, hits[theme]) for theme, name in names.items())
    return Trend(
        aspect=found.name if found else None,
        period=timeline.period,
        points=_points(timeline, figures, means),
        changes=_changes(timeline, means, parts),
        rises=list(filter(None, rises)),
        notes=notes,
        **scope.filter.arguments,
    )


def date_notes(timeline: Timeline) -> list[str]:
    scope = timeline.scope
    if not len(timeline) and not scope.rows("FROM run.documents WHERE date IS NOT NULL LIMIT 1"):
        return [f"Nothing can be tracked over time. {missing('date')}"]
    if undated := scope.reviews - int(timeline.reviews.sum()):
        return [f"Reviews with no date, which are left out of trends: {undated:,}."]
    return []


def rise(timeline: Timeline, aspect: str, hits: Numbers) -> Rise | None:
    """`hits` are the reviews of each period that make the complaint."""
    totals = timeline.reviews
    if len(totals) < 2 or (window := steepest_rise(hits, totals, timeline.searched)) is None:
        return None
    before, during = slice(window.start), slice(window.start, window.stop)
    return Rise(
        aspect,
        timeline.labels[window.start],
        timeline.labels[window.stop - 1],
        *_pair(
            hits[before].sum() / totals[before].sum(), hits[during].sum() / totals[during].sum()
        ),
        int(hits[during].sum()),
    )


def _by_period(timeline: Timeline, rated: str) -> dict[str, NDArray[Any]]:
    """Of rows with a review, a sign and a rating. Rounding hides the order of the additions."""
    found = timeline.scope.arrays(
        f"""WITH reviews AS (
            SELECT review, avg(rating) AS own, count_if(sign = 1) AS positives,
                count_if(sign = 0) AS others, count_if(sign = -1) AS negatives
            FROM {rated} GROUP BY review
        )
        SELECT {timeline.sql} AS period, count(*) AS reviews, round(avg(own), 10) AS mean,
            round(var_pop(own) * count(*), 10) AS squares, sum(positives)::BIGINT AS positive,
            sum(others)::BIGINT AS other, sum(negatives)::BIGINT AS negative,
            count(*) FILTER (negatives > 0) AS complaints
        FROM reviews JOIN counted USING (review) WHERE date IS NOT NULL GROUP BY period"""
    )
    return {name: timeline.spread(found["period"], values) for name, values in found.items()}


def _points(
    timeline: Timeline, figures: Mapping[str, NDArray[Any]], means: Means
) -> list[TrendPoint]:
    complaints = figures["complaints"]
    shares = share_interval(complaints, timeline.reviews)
    low, high = (
        (means.means + way * means.margins).clip(-MAX_RATING, MAX_RATING) for way in (-1, 1)
    )
    return [
        TrendPoint(
            timeline.labels[at],
            timeline.start(at),
            int(timeline.reviews[at]),
            int(figures["positive"][at]),
            int(figures["other"][at]),
            int(figures["negative"][at]),
            round(float(means.means[at]), DECIMALS) if means.counts[at] else None,
            _pair(low[at], high[at]) if means.counts[at] > 1 else None,
            int(complaints[at]),
            round(float(complaints[at] / timeline.reviews[at]), DECIMALS),
            _pair(shares[0][at], shares[1][at]),
        )
        for at in range(len(timeline))
    ]


def _changes(timeline: Timeline, means: Means, parts: str | None) -> list[Change]:
    """Ranked by their size in standard errors, or the emptiest periods would always win."""
    counts, steps = means.counts, []
    rated = np.flatnonzero(counts).tolist()
    for before, after in pairwise(rated):
        if step := abs(means.means[after] - means.means[before]):
            steps.append((step / math.sqrt(1 / counts[before] + 1 / counts[after]), before, after))
    freedom, changes = counts.sum() - len(rated), []
    for size, before, after in sorted(steps, reverse=True)[:_CHANGES]:
        chance = 2 * stdtr(freedom, -size / max(math.sqrt(means.variance), 1e-9))
        direction = np.sign(means.means[after] - means.means[before])
        changes.append(
            Change(
                (timeline.labels[before], timeline.labels[after]),
                _pair(means.means[before], means.means[after]),
                bool(chance * (len(rated) - 1) < LEVEL),
                _drivers(timeline, parts, before, after, direction) if parts else [],
            )
        )
    return changes


def _drivers(
    timeline: Timeline, parts: str, before: int, after: int, direction: float
) -> list[Driver]:
    """The aspects whose praise less criticism moved furthest in the direction of a change."""
    themes = timeline.scope.tables.themes
    found = timeline.scope.arrays(
        f"""SELECT theme_number, sign, {timeline.sql} AS period, count(DISTINCT review) AS reviews
        FROM {parts} WHERE period IN $periods GROUP BY ALL""",
        periods=timeline.numbers[[before, after]].tolist(),
    )

    def shares(sign: int, place: int) -> Floats:
        own = (found["sign"] == sign) & (found["period"] == timeline.numbers[place])
        counts = np.bincount(found["theme_number"][own], found["reviews"][own], len(themes))
        return counts / float(timeline.reviews[place])

    criticised, praised = ((shares(sign, before), shares(sign, after)) for sign in (-1, 1))
    moved = direction * (praised[1] - praised[0] - criticised[1] + criticised[0])
    return [
        Driver(
            themes[at].name,
            _pair(criticised[0][at], criticised[1][at]),
            _pair(praised[0][at], praised[1][at]),
        )
        for at in np.argsort(-moved, kind="stable")[:_DRIVERS]
        if moved[at] > 1e-9
    ]


def _pair(first: float, second: float) -> tuple[float, float]:
    return round(float(first), DECIMALS), round(float(second), DECIMALS)
