"""A first pass over a table, to settle what no single row can: columns, scale and date order."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from opinionkit_corpora.errors import BadRecordError, excerpt
from opinionkit_corpora.records import Polarity
from opinionkit_corpora.source import Source
from opinionkit_corpora.tables.columns import USUAL_NAMES, chosen_columns, plain_name
from opinionkit_corpora.tables.dates import parse_date, possible_orders
from opinionkit_corpora.tables.ratings import STARS, Mark, is_missing, parse_verdict, signed_labels

Row = tuple[int, Mapping[str, object]]
"""A line number, and the cells by column name."""

_DISTINCT_MARKS = 1000
_SAMPLE = 50
_SCALE_IN_NAME = re.compile(r"\b([01]) ?(?:-|–|to) ?(\d{1,3})\b|(?:out of|/) ?(\d{1,3})\b")
_MAX_COLUMNS = 20_000


@dataclass(frozen=True, slots=True)
class Layout:
    """How to read the rows of one table."""

    columns: dict[str, str]
    labels: dict[str, dict[float, Polarity]]
    """For each column of 0/1 or -1/0/1 labels, what the numbers mean."""
    scale: tuple[float, float] | None
    date_order: str | None


class _Evidence:
    """The telling values of one column, each with the first line that has it."""

    def __init__(self) -> None:
        self.marks: dict[Mark, int] = {}
        self.orders: dict[frozenset[str], tuple[int, str]] = {}
        self.sample: list[str] = []

    def is_foreign_to(self, parse: Callable[[str], object]) -> bool:
        """Say whether the column only shares a name with the field, like a `time` of "2 min"."""
        for cell in self.sample:
            with suppress(BadRecordError):
                parse(cell)
                return False
        return len(self.sample) >= 3 and not self.orders

    def add(self, line: int, cell: str) -> None:
        if len(self.sample) < _SAMPLE and not is_missing(cell):
            self.sample.append(cell)
        if orders := possible_orders(cell):
            self.orders.setdefault(frozenset(orders), (line, cell))
            return
        with suppress(BadRecordError):  # The second pass reports it.
            mark = parse_verdict(cell)
            if isinstance(mark, Mark):
                room = _DISTINCT_MARKS * (1 if _fits_stars(mark) else 2)
                if len(self.marks) < room:
                    self.marks.setdefault(mark, line)


def survey(source: Source, rows: Iterable[Row]) -> Layout | None:
    """Settle the layout, or ask for what the table does not tell. None means no rows."""
    options = source.options
    fields = ("rating", "polarity", "date")
    telling = {name for field in fields for name in USUAL_NAMES[field]}
    given = [options.columns[field] for field in fields if options.columns.get(field)]
    telling.update(map(plain_name, given))
    watched: dict[str, bool] = {}
    evidence: dict[str, _Evidence] = defaultdict(_Evidence)
    first_line = None
    for line, cells in rows:
        first_line = first_line or line
        for name, cell in cells.items():
            if name not in watched:
                watched[name] = plain_name(name) in telling or str(len(watched) + 1) in given
            if watched[name] and cell is not None:
                evidence[name].add(line, str(cell))
        if len(watched) > _MAX_COLUMNS:
            raise source.error(line, f"more than {_MAX_COLUMNS:,} columns. Keep the needed ones.")
    if first_line is None:
        return None
    try:
        columns = chosen_columns(watched, options.columns)
    except BadRecordError as error:
        raise source.error(first_line, str(error)) from None

    for field, parse in (("date", parse_date), ("polarity", parse_verdict)):
        name = columns.get(field, "")
        if field not in options.columns and evidence[name].is_foreign_to(parse):
            source.warn(
                None, f"{excerpt(name)} holds no {field} that can be read, and is left out."
            )
            del columns[field]
    labels, scale = _meanings(source, columns, evidence)
    order = options.date_order or _date_order(source, evidence[columns.get("date", "")])
    return Layout(columns, labels, scale, order)


def _meanings(
    source: Source, columns: Mapping[str, str], evidence: Mapping[str, _Evidence]
) -> tuple[dict[str, dict[float, Polarity]], tuple[float, float] | None]:
    """Decide which columns of numbers are labels, and on what scale the ratings are."""
    options = source.options
    labels, scale = {}, options.scale
    graded = "rating" if "rating" in columns else "polarity"
    for field in ("rating", "polarity"):
        marks = evidence[columns[field]].marks if field in columns else {}
        if not marks or (options.scale and field == graded):
            continue
        values = [mark.value for mark in marks]
        stated = any(mark.best for mark in marks)
        if not stated and (signs := signed_labels(values, labels=field == "polarity")):
            labels[columns[field]] = signs
        elif field == graded:
            scale = _scale(source, columns[field], marks, labels=field == "polarity")
    return labels, scale


def _fits_stars(mark: Mark) -> bool:
    return 1 <= mark.value <= 5 and mark.best in (None, 5)


def _scale(
    source: Source, column: str, marks: dict[Mark, int], *, labels: bool
) -> tuple[float, float]:
    low, high = min(mark.value for mark in marks), max(mark.value for mark in marks)
    if named := _SCALE_IN_NAME.search(column):
        worst, best = float(named[1] or min(low, 1) // 1), float(named[2] or named[3])
        if best > worst:
            return worst, best
    odd = [line for mark, line in marks.items() if not _fits_stars(mark)]
    # Labels 1 and 2, or 1 to 3, are classes as often as they are stars.
    if not odd and (high == 5 or not labels):
        return STARS
    bests = {mark.best for mark in marks}
    if len(bests) == 1 and (stated := bests.pop()) and stated > 0:
        return (0.0 if low < 1 or stated == 100 or stated <= 1 else 1.0), stated
    if (low, high) in ((0, 10), (0, 100)) and any(high / 2 < mark.value < high for mark in marks):
        return low, high
    top = next((end for end in (10, 100) if 5 < high <= end), high)
    raise source.error(
        min(odd or marks.values()),
        f"the ratings in {excerpt(column)} run from {low:g} to {high:g}, so their scale is "
        f"unclear. Give the worst and the best rating, as in --scale {min(low, 1):g}-{top:g}.",
    )


def _date_order(source: Source, evidence: _Evidence) -> str | None:
    certain = {min(orders): place for orders, place in evidence.orders.items() if len(orders) == 1}
    if len(certain) == 1:
        return min(certain)
    if certain:
        (line, cell), (other_line, other) = sorted(certain.values(), reverse=True)
        problem = f"has day and month in another order than {excerpt(other)} on line {other_line}"
    elif evidence.orders:
        line, cell = min(evidence.orders.values())
        problem = "could have the day or the month first"
    else:
        return None
    raise source.error(line, f"the date {excerpt(cell)} {problem}. Give --date-order dmy or mdy.")
