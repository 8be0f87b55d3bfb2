"""The figures that a report shows for the whole run, or for one product or topic."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from opinionkit.answers.summary.summarize import summarize
from opinionkit.answers.summary.tally import AspectOpinion
from opinionkit.answers.themes.mentions import PART
from opinionkit.answers.trends.periods import Timeline
from opinionkit.answers.trends.statistics import share_interval
from opinionkit.answers.trends.trend import track
from opinionkit.store.scope import Scope

_ASPECTS = 10
_EXAMPLES = ((150, 8), (40, 4), (0, 3))
"""From so many reviews, so many sentences for each complaint. The other lists get half."""
_Series = list[list[int]]
"""By period: the counts of reviews, then each end of their shares' intervals in thousandths."""


@dataclass(frozen=True)
class View:
    """Counted over all reviews, whichever of them the report goes on to show."""

    data: dict[str, Any]
    quoted: set[int]
    """Rows of the run."""

    @classmethod
    def of(cls, scope: Scope) -> "View":
        timeline = Timeline.of(scope)
        examples = next(n for reviews, n in _EXAMPLES if scope.reviews >= reviews)
        summary, trend = summarize(scope, _ASPECTS, examples), track(scope, None, None, top=0)
        fewer = (examples + 1) // 2
        lists = {
            "criticised": _listed(summary.criticised, examples, _series(timeline, -1)),
            "praised": _listed(summary.praised, fewer, _series(timeline, +1)),
            "hidden": _listed(summary.criticised_in_positive_reviews, fewer),
            "requested": _listed(summary.requested, fewer),
        }
        ((stars, positive),) = scope.rows(
            "SELECT avg(rating), count(*) FILTER (sign = 1) FROM documents"
        )
        data = {
            "product": scope.filter.product,
            "topic": scope.filter.topic,
            "reviews": summary.reviews,
            "positiveReviews": positive,
            "sentences": [summary.negative, summary.other, summary.positive],
            "stars": stars and round(stars, 2),
            "wholes": summary.wholes,
            "notes": summary.notes,
            "period": trend.period,
            "points": [
                [place, point.period, point.reviews, point.rating, point.rating_interval]
                for place, point in zip(timeline.numbers.tolist(), trend.points, strict=True)
            ],
            "changes": trend.changes,
            **lists,
        }
        quoted = {quote[0] for each in lists.values() for e in each for quote in e["examples"]}
        return cls(data, quoted)


def _listed(
    opinions: list[AspectOpinion], examples: int, series: Callable[[str], _Series] | None = None
) -> list[dict[str, Any]]:
    return [
        vars(opinion)
        | {
            "series": series and series(opinion.aspect),
            "examples": [(it.row, it.span, it.phrase) for it in opinion.examples[:examples]],
        }
        for opinion in opinions
    ]


def _series(timeline: Timeline, sign: int) -> Callable[[str], _Series]:
    numbers = {it.name: number for number, it in enumerate(timeline.scope.tables.themes)}
    rows = f"((FROM opinions WHERE {PART} AND sign = {sign}) JOIN documents USING (review))"
    counts = timeline.counts(rows, list(numbers.values()))

    def series(name: str) -> _Series:
        hits = counts[numbers[name]]
        low, high = share_interval(hits, timeline.reviews)
        return np.rint([hits, 1000 * low, 1000 * high]).astype(int).tolist()  # type: ignore[no-any-return]

    return series
