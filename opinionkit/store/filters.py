"""Which reviews a question is about, from what a user typed."""

import calendar
import datetime
import difflib
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias

from opinionkit.base.errors import OpinionKitError
from opinionkit.store.cells import cell_text, encodable
from opinionkit.store.tables import SCALES, Column, Tables
from opinionkit_corpora.errors import BadRecordError, UnsettledError
from opinionkit_corpora.records import ROLES
from opinionkit_corpora.values.dates import DateOrder, parse_date
from opinionkit_corpora.values.folding import folded
from opinionkit_corpora.values.languages import parse_language

Where: TypeAlias = Mapping[str, object]
"""For each column, a value or a list of values. An empty one stands for none."""
Day: TypeAlias = datetime.date | str

_SUGGESTED, _SEARCHED, _TITLED = 5, 20_000, 10


class Condition(NamedTuple):
    """On a row of `documents`."""

    sql: str
    parameters: Mapping[str, object]


@dataclass(frozen=True)
class Filter:
    """With its columns and values as the run spells them."""

    where: dict[str, list[str]] = field(default_factory=dict)
    since: datetime.date | None = None
    until: datetime.date | None = None

    @classmethod
    def of(
        cls,
        tables: Tables,
        product: str | None = None,
        topic: str | None = None,
        where: Where | None = None,
        since: Day | None = None,
        until: Day | None = None,
    ) -> "Filter":
        named = [it for it in (("product", product), ("topic", topic)) if it[1] is not None]
        chosen: dict[str, list[str]] = {}
        for name, given in (*named, *(where or {}).items()):
            column = tables.column(name)
            known = [it for value in _listed(given) for it in _known(tables, column, value)]
            chosen[column.name] = list(dict.fromkeys([*chosen.get(column.name, ()), *known]))
        first, last = _day(since, "since"), _day(until, "until")
        if first and last and first > last:
            raise OpinionKitError(f"No day is both since {first} and until {last}. Swap them.")
        if (first or last) and not _commonest(tables, tables.column("date"), 1):
            raise OpinionKitError(missing("date"))
        return cls(chosen, first, last)

    @property
    def product(self) -> str | None:
        return self._only("product")

    @property
    def topic(self) -> str | None:
        return self._only("topic")

    @property
    def arguments(self) -> dict[str, Any]:
        """As an answer states them."""
        return {"product": self.product, "topic": self.topic, **vars(self)}

    @property
    def title(self) -> str:
        """Empty for all reviews."""
        words = [
            f"{name} = " * (name not in ("product", "topic"))
            + " or ".join(it or "(none)" for it in _shortened(values))
            for name, values in self.where.items()
        ]
        days = (f"{it} {day}" for it in ("since", "until") if (day := getattr(self, it)))
        return ", ".join([*words, *days])

    def within(self, column: str, value: str) -> "Filter":
        return replace(self, where=self.where | {column: [value]})

    def conditions(self, tables: Tables) -> Iterator[Condition]:
        for name, values in self.where.items():
            yield Condition(f"coalesce({tables.columns[name]}, '') IN $values", {"values": values})
        if self.since:
            yield Condition("date >= $day", {"day": self.since})
        if self.until:
            yield Condition("date <= $day", {"day": self.until})

    def _only(self, column: str) -> str | None:
        values = self.where.get(column, [])
        return values[0] if len(values) == 1 else None


def missing(column: str) -> str:
    """What to say of a run whose reviews lack a column."""
    remedy = f" If the input has such a column, repeat the run with --column {column}=NAME."
    return f"No review has a {column}." + remedy * (column in ROLES)


def left_out_note(column: str, count: int) -> str:
    return f"Reviews with no {column}, which are left out: {count:,}."


def _shortened(values: list[str]) -> list[str]:
    return values if len(values) <= _TITLED else [values[0], "…", values[-1]]


def _listed(given: object) -> Iterable[object]:
    return given if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _known(tables: Tables, column: Column, value: object) -> list[str]:
    """The value as the run has it. Failing that, all that differ from it only in spelling."""
    typed = encodable(value) if isinstance(value, str) else cell_text(value)
    session = tables.session()
    exact = f"SELECT 1 FROM run.documents WHERE {column.sql} = $typed LIMIT 1"
    if not typed or session.rows(exact, typed=typed):
        return [typed]
    plain = _plain(column, typed)
    # A month or a year stands for all its days, whose spellings sort as they do.
    last = str(_day(typed, "until")) if column.name == "date" else plain
    values = session.blocks(f"SELECT DISTINCT {column.sql} FROM run.documents")
    if alike := [it for block in values for (it,) in block if it and plain <= folded(it) <= last]:
        return sorted(alike)
    if not (known := _commonest(tables, column, _SEARCHED)):
        raise OpinionKitError(missing(column.name))
    near = [it for it in known if plain in folded(it)]
    near = near or difflib.get_close_matches(typed, known, cutoff=0.7)
    listed = ", ".join(f"'{it:.80}'" for it in (near or known)[:_SUGGESTED])
    lead = "The nearest" if near else "The most reviewed"
    raise OpinionKitError(f"The run has no {column.name} '{typed}'. {lead}: {listed}.")


def _plain(column: Column, typed: str) -> str:
    """Only where the kind of a column is known are 5.0 and 5 the same: a version 4.10 is no 4.1."""
    with suppress(ValueError):
        if column.name in SCALES:
            return cell_text(float(typed.replace(",", ".")))
    if column.name == "language":
        return parse_language(typed) or typed
    return str(_day(typed, "date")) if column.name == "date" else folded(typed.strip())


def _commonest(tables: Tables, column: Column, count: int) -> list[str]:
    found = tables.session().rows(
        f"""SELECT {column.sql} AS value FROM run.documents WHERE value IS NOT NULL
        GROUP BY 1 ORDER BY count(*) DESC, min(review) LIMIT $count""",
        count=count,
    )
    return [value for (value,) in found]


def _day(given: Day | None, role: str) -> datetime.date | None:
    """A month or a year stands for its first day, and after `until` for its last."""
    if given is None:
        return None
    text, order = str(given), DateOrder()
    try:
        order.add(0, text)
        day = parse_date(text, order.settled())
    except (BadRecordError, UnsettledError):
        day = None
    if day is None:
        raise OpinionKitError(
            f"{role}: '{text}' is no clear date. Write a day, a month or a year, like 2024-03-31, "
            "2024-03 or 2024."
        )
    fields = len(re.findall(r"\d+|[^\W\d_年月]+", text))
    if role != "until" or fields > 2 or re.search(r"\d{5}", text):
        return day
    month = day.month if fields == 2 else 12
    return day.replace(month=month, day=calendar.monthrange(day.year, month)[1])
