"""Cutting time into days, weeks, months, quarters or years."""

import datetime
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias, get_args

import numpy as np

from opinionkit.answers.themes.scope import Numbers, Scope
from opinionkit.base.errors import OpinionKitError, suggest

Period: TypeAlias = Literal["day", "week", "month", "quarter", "year"]

_PERIODS: tuple[Period, ...] = get_args(Period)
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_REVIEWS_PER_PERIOD = 12
_FEWEST_PERIODS, _MOST_PERIODS = 8, 36


@dataclass(frozen=True)
class Timeline:
    """The periods in which a scope has reviews."""

    scope: Scope
    period: Period
    numbers: Numbers
    """Each period's place among all periods, so that gaps show."""
    reviews: Numbers
    places: Numbers
    """For each of the scope's documents, its period, or -1 if it has no date."""

    @classmethod
    def of(cls, scope: Scope, period: Period | None = None) -> "Timeline":
        if period is not None and period not in _PERIODS:
            raise OpinionKitError(f"Unknown period '{period}'. {suggest(period, _PERIODS)}")
        days = scope.index.days[scope.documents]
        dated = days > 0
        period = period or _fitting_period(days[dated])
        places = np.full(len(days), -1)
        numbers, places[dated], reviews = np.unique(
            _numbers(days[dated], period), return_inverse=True, return_counts=True
        )
        return cls(scope, period, numbers, reviews, places)

    def __len__(self) -> int:
        return len(self.numbers)

    def place(self, documents: Numbers) -> Numbers:
        return self.places[np.searchsorted(self.scope.documents, documents)]

    def count(self, documents: Numbers) -> Numbers:
        """How many of these fall in each period."""
        return np.bincount(self.place(documents) + 1, minlength=len(self) + 1)[1:]

    def start(self, place: int) -> datetime.date:
        number = int(self.numbers[place])
        if self.period in _MONTHS:
            year, month = divmod(number * _MONTHS[self.period], 12)
            return datetime.date(year, month + 1, 1)
        return datetime.date.fromordinal(number * 7 + 1 if self.period == "week" else number)

    @cached_property
    def labels(self) -> list[str]:
        return [self._label(self.start(place)) for place in range(len(self))]

    def _label(self, start: datetime.date) -> str:
        if self.period == "week":
            return "{:04}-W{:02}".format(*start.isocalendar())
        if self.period == "quarter":
            return f"{start.year:04}-Q{start.month // 3 + 1}"
        return start.isoformat()[: {"day": 10, "month": 7, "year": 4}[self.period]]


def _numbers(days: Numbers, period: Period) -> Numbers:
    if period not in _MONTHS:
        return (days - 1) // 7 if period == "week" else days  # Day 1 was a Monday.
    dates = np.datetime64("0001-01-01") + (days - 1).astype("timedelta64[D]")
    months: Numbers = dates.astype("datetime64[M]").astype(np.intp) + 1970 * 12
    return months // _MONTHS[period]


def _fitting_period(days: Numbers) -> Period:
    """The shortest that leaves enough reviews in each. A few stray dates do not count."""
    if len(days):
        bulk = np.quantile(days, [0.02, 0.98], method="nearest").astype(np.intp)
        allowed = min(max(len(days) / _REVIEWS_PER_PERIOD, _FEWEST_PERIODS), _MOST_PERIODS)
        for period in _PERIODS:
            if np.ptp(_numbers(bulk, period)) < allowed:
                return period
    return "year"
