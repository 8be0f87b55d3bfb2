"""Cutting time into days, weeks, months, quarters or years."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from opinionkit.answers.themes.mentions import COMPLAINT
from opinionkit.base.errors import OpinionKitError, suggest
from opinionkit.base.scale import Numbers
from opinionkit.store.scope import Scope

Period: TypeAlias = Literal["day", "week", "month", "quarter", "year"]

_PERIODS: tuple[Period, ...] = get_args(Period)
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_NUMBERS = {
    "day": "(date - DATE '0001-01-01' + 1)",
    "week": "((date - DATE '0001-01-01') // 7)",  # That day was a Monday.
    **{name: f"((12 * year(date) + month(date) - 1) // {size})" for name, size in _MONTHS.items()},
}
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
    opinions: str
    """A table of the scope's opinions. One that is kept already is quicker."""

    @classmethod
    def of(
        cls, scope: Scope, period: Period | None = None, opinions: str = "opinions"
    ) -> "Timeline":
        if period is not None and period not in _PERIODS:
            raise OpinionKitError(f"Unknown period '{period}'. {suggest(period, _PERIODS)}")
        columns = ", ".join(f"{sql} AS in_{name}" for name, sql in _NUMBERS.items())
        days = scope.arrays(
            f"""SELECT {columns}, count(*) AS reviews FROM counted
            WHERE date IS NOT NULL GROUP BY date ORDER BY date"""
        )
        period = period or _fitting_period(days)
        numbers, places = np.unique(days[f"in_{period}"], return_inverse=True)
        reviews = np.bincount(places, days["reviews"]).astype(np.intp)
        return cls(scope, period, numbers, reviews, opinions)

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def sql(self) -> str:
        """The number of the period that a column `date` falls in."""
        return _NUMBERS[self.period]

    def spread(self, numbers: ArrayLike, values: NDArray[Any]) -> NDArray[Any]:
        """The values of the periods with these numbers, and zeros for the others."""
        spread = np.zeros(len(self), values.dtype)
        spread[np.searchsorted(self.numbers, numbers)] = values
        return spread

    def counts(self, mentions: str, themes: list[int]) -> dict[int, Numbers]:
        """For each theme, how many reviews of each period are among some mentions."""
        found = self.scope.arrays(
            f"""SELECT theme_number, {self.sql} AS period, count(DISTINCT review) AS reviews
            FROM {mentions} WHERE date IS NOT NULL AND theme_number IN $themes GROUP BY ALL""",
            themes=themes,
        )
        own = ((theme, found["theme_number"] == theme) for theme in themes)
        return {theme: self.spread(found["period"][it], found["reviews"][it]) for theme, it in own}

    @cached_property
    def searched(self) -> int:
        """How many themes a search for rises goes through: those with two complaints, or one."""
        sql = f"SELECT count(*) FROM {self.opinions} WHERE {COMPLAINT} GROUP BY theme_number"
        return max(sum(count > 1 for (count,) in self.scope.rows(sql)), 1)

    def days(self, first: str, last: str) -> range:
        """As ordinals, those of the periods from one label to another."""
        start, stop = self.labels.index(first), self.labels.index(last) + 1
        end = self.start(stop).toordinal() if stop < len(self) else datetime.date.max.toordinal()
        return range(self.start(start).toordinal(), end)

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


def _fitting_period(days: Mapping[str, Numbers]) -> Period:
    """The shortest that leaves enough reviews in each. A few stray dates do not count."""
    if total := days["reviews"].sum():
        ranks = np.rint(np.array([0.02, 0.98]) * (total - 1))
        bulk = np.searchsorted(np.cumsum(days["reviews"]), ranks, side="right")
        allowed = min(max(total / _REVIEWS_PER_PERIOD, _FEWEST_PERIODS), _MOST_PERIODS)
        for period in _PERIODS:
            if np.ptp(days[f"in_{period}"][bulk]) < allowed:
                return period
    return "year"
