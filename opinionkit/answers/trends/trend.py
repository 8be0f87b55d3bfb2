"""Opinion by period, its largest changes, and the complaints that grew."""

import datetime
import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import stdtr

from opinionkit.answers.themes.scope import Numbers, Scope, missing
from opinionkit.answers.themes.search import Found
from opinionkit.answers.trends.periods import Period, Timeline
from opinionkit.answers.trends.statistics import (
    LEVEL,
    Means,
    group_means,
    share_interval,
    steepest_rise,
)
from opinionkit.base.scale import MAX_RATING, Floats
from opinionkit.engine.opinions import Rows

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
class Trend:
    """Opinion over time. Get one from `Run.track`."""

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


def track(scope: Scope, found: Found | None, period: Period | None, top: int) -> Trend:
    index, timeline = scope.index, Timeline.of(scope, period)
    notes, aspect = date_notes(timeline), None
    if found is None:
        sentences = scope.sentences
        signs, ratings = index.signs[sentences], index.scores.ratings[sentences]
        commonest = scope.commonest(scope.parts[scope.parts["sign"] < 0], top)
        complaints = {index.mentions.name(rows["aspect"][0]): rows for rows in commonest}
    else:
        aspect, rows = found.name, once_a_sentence(found.mentions)
        sentences, signs, ratings = rows["sentence"], rows["sign"], rows["rating"]
        complaints = {aspect: rows[signs < 0]}
        if not len(rows):
            notes.append(f"No sentence speaks of '{aspect}'.")
    documents = index.document_of[sentences]
    means = _period_means(timeline, documents, ratings)
    rises = (rise(timeline, name, rows) for name, rows in complaints.items())
    return Trend(
        scope.product,
        scope.topic,
        aspect,
        timeline.period,
        _points(timeline, documents, signs, means),
        _changes(timeline, means, scope.parts if aspect is None else scope.parts[:0]),
        list(filter(None, rises)),
        notes,
    )


def once_a_sentence(mentions: Rows) -> Rows:
    """Without the repeats in sentences that say the same of an aspect twice."""
    keys = mentions["sentence"].astype(np.int64) * 3 + mentions["sign"]
    return mentions[np.unique(keys, return_index=True)[1]]


def date_notes(timeline: Timeline) -> list[str]:
    if not timeline.scope.index.days.any():
        return [f"Nothing can be tracked over time. {missing('date')}"]
    if undated := int((timeline.places < 0).sum()):
        return [f"Reviews with no date, which are left out of trends: {undated:,}."]
    return []


def rise(timeline: Timeline, aspect: str, complaints: Rows) -> Rise | None:
    hits, totals = timeline.count(timeline.scope.index.reviews_with(complaints)), timeline.reviews
    if (window := steepest_rise(hits, totals, timeline.scope.criticised_themes)) is None:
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


def _period_means(timeline: Timeline, documents: Numbers, ratings: Floats) -> Means:
    reviews, members = np.unique(documents, return_inverse=True)
    values = np.bincount(members, ratings) / np.bincount(members)
    places = timeline.place(reviews)
    return group_means(values[places >= 0], places[places >= 0], len(timeline))


def _points(
    timeline: Timeline, documents: Numbers, signs: Numbers, means: Means
) -> list[TrendPoint]:
    positive, other, negative = (timeline.count(documents[signs == sign]) for sign in (1, 0, -1))
    complaints = timeline.count(np.unique(documents[signs < 0]))
    shares = share_interval(complaints, timeline.reviews)
    low, high = (
        (means.means + way * means.margins).clip(-MAX_RATING, MAX_RATING) for way in (-1, 1)
    )
    return [
        TrendPoint(
            timeline.labels[at],
            timeline.start(at),
            int(timeline.reviews[at]),
            int(positive[at]),
            int(other[at]),
            int(negative[at]),
            round(float(means.means[at]), DECIMALS) if means.counts[at] else None,
            _pair(low[at], high[at]) if means.counts[at] > 1 else None,
            int(complaints[at]),
            round(float(complaints[at] / timeline.reviews[at]), DECIMALS),
            _pair(shares[0][at], shares[1][at]),
        )
        for at in range(len(timeline))
    ]


def _changes(timeline: Timeline, means: Means, mentions: Rows) -> list[Change]:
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
                _drivers(timeline, mentions, before, after, direction),
            )
        )
    return changes


def _drivers(
    timeline: Timeline, mentions: Rows, before: int, after: int, direction: float
) -> list[Driver]:
    """The aspects whose praise less criticism moved furthest in the direction of a change."""
    index = timeline.scope.index
    documents = index.document_of[mentions["sentence"]]
    places = timeline.place(documents)
    aspects, members = np.unique(mentions["aspect"], return_inverse=True)

    def shares(sign: int, place: int) -> Floats:
        chosen = (mentions["sign"] == sign) & (places == place)
        pairs = np.unique(documents[chosen] * len(aspects) + members[chosen])
        counts = np.bincount(pairs % max(len(aspects), 1), minlength=len(aspects))
        return counts / float(timeline.reviews[place])

    criticised, praised = ((shares(sign, before), shares(sign, after)) for sign in (-1, 1))
    moved = direction * (praised[1] - praised[0] - criticised[1] + criticised[0])
    return [
        Driver(
            index.mentions.name(aspects[at]),
            _pair(criticised[0][at], criticised[1][at]),
            _pair(praised[0][at], praised[1][at]),
        )
        for at in np.argsort(-moved, kind="stable")[:_DRIVERS]
        if moved[at] > 1e-9
    ]


def _pair(first: float, second: float) -> tuple[float, float]:
    return round(float(first), DECIMALS), round(float(second), DECIMALS)
