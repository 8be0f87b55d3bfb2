"""A first pass over a table, to settle what no single row can: columns, scale and date order."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from opinionkit_corpora.errors import BadRecordError, excerpt
from opinionkit_corpora.records import Polarity
from opinionkit_corpora.source import Source
from opinionkit_corpora.tables.columns import USUAL_NAMES, chosen_columns, plain_name, usual_columns
from opinionkit_corpora.tables.profile import Profile
from opinionkit_corpora.values.ratings import STARS, signed_labels

Row = tuple[int, Mapping[str, object]]
"""A line number, and the cells by column name."""

_SCALE_IN_NAME = re.compile(r"\b([01]) ?(?:-|–|to) ?(\d{1,3})\b|(?:out of|/) ?(\d{1,3})\b")
_USUAL = {name for names in USUAL_NAMES.values() for name in names}
_EMPTY = (None, "")
_MAX_COLUMNS = 20_000
_ENOUGH_TO_REACH_THE_TOP = 20


@dataclass(frozen=True, slots=True)
class Layout:
    """How to read the rows of one table."""

    columns: dict[str, str]
    spares: dict[str, list[str]]
    """For a column, the others that hold its field in the rows where it is empty."""
    labels: dict[str, dict[float, Polarity]]
    """For each column of 0/1 or -1/0/1 labels, what the numbers mean."""
    scale: tuple[float, float] | None
    date_order: str | None


def survey(source: Source, rows: Callable[[], Iterable[Row]]) -> Layout | None:
    """Settle the layout, or ask for what the table does not tell. None means no rows."""
    evidence = _gathered(source, rows())
    if evidence is None:
        return None
    columns = _columns(source, evidence)
    if spares := _spares(source, columns, evidence):
        evidence = _gathered(source, merged(rows(), spares)) or evidence
    labels, scale = _meanings(source, columns, evidence)
    order: str | None = source.options.date_order
    if not order and "date" in columns:
        order = _date_order(source, evidence[columns["date"]])
    return Layout(columns, spares, labels, scale, order)


def _gathered(source: Source, rows: Iterable[Row]) -> dict[str, Profile] | None:
    fields = ("rating", "polarity", "date")
    given = [name for field, name in source.options.columns.items() if name and field in fields]
    telling = {*map(plain_name, given), *(name for field in fields for name in USUAL_NAMES[field])}
    evidence: dict[str, Profile] = {}
    usual: set[str] = set()
    line = previous = None
    for line, cells in rows:
        for name, cell in cells.items():
            if name not in evidence:
                graded = plain_name(name) in telling or str(len(evidence) + 1) in given
                evidence[name] = Profile(line, graded)
                if plain_name(name) in _USUAL:
                    usual.add(name)
            if cell is not None:
                evidence[name].add(line, cell)
        filled = {name for name in usual.intersection(cells) if cells[name] not in _EMPTY}
        if filled != previous:
            for name in filled:
                evidence[name].beside |= filled
            previous = filled
        if len(evidence) > _MAX_COLUMNS:
            raise source.error(line, f"more than {_MAX_COLUMNS:,} columns. Keep the needed ones.")
    return None if line is None else evidence


def _columns(source: Source, evidence: Mapping[str, Profile]) -> dict[str, str]:
    """Choose by name, and among the usual names by what the columns hold."""
    given = source.options.columns
    try:
        columns = chosen_columns(evidence, given, lambda field, name: evidence[name].suits(field))
    except BadRecordError as error:
        first_line = min((column.line for column in evidence.values()), default=1)
        raise source.error(first_line, str(error)) from None
    for field, name in list(columns.items()):
        if field in given or not evidence[name].is_foreign_to(field) or name == field == "text":
            continue
        if field == "text":
            message = f"{excerpt(name)} holds only numbers. Name the text with --column text=NAME."
            raise source.error(evidence[name].line, message)
        source.warn(None, f"{excerpt(name)} holds no {field} that can be read, and is left out.")
        del columns[field]
    return columns


def _spares(
    source: Source, columns: Mapping[str, str], evidence: Mapping[str, Profile]
) -> dict[str, list[str]]:
    """Find the columns that take turns with the chosen ones, as where two exports were joined."""
    spares = {}
    for field, name in columns.items():
        taken = [name]
        for other in () if field in source.options.columns else usual_columns(field, evidence):
            is_free = other not in columns.values() and evidence[other].beside.isdisjoint(taken)
            if is_free and evidence[other].suits(field):
                taken.append(other)
        if taken[1:]:
            spares[name] = taken[1:]
            listed = " or ".join(map(excerpt, taken[1:]))
            source.warn(None, f"where {excerpt(name)} is empty, the {field} is read from {listed}.")
    return spares


def merged(rows: Iterable[Row], spares: Mapping[str, list[str]]) -> Iterator[Row]:
    """Fill each chosen column from its spares."""
    for line, cells in rows:
        found = {
            name: cells[other]
            for name, others in spares.items()
            for other in others
            if cells.get(other) not in _EMPTY
        }
        yield line, {**cells, **found} if found else cells


def _meanings(
    source: Source, columns: Mapping[str, str], evidence: Mapping[str, Profile]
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
            scale = _scale(
                source, columns[field], evidence[columns[field]], labels=field == "polarity"
            )
    return labels, scale


def _scale(source: Source, column: str, evidence: Profile, *, labels: bool) -> tuple[float, float]:
    marks = evidence.marks
    low, high = min(mark.value for mark in marks), max(mark.value for mark in marks)
    if named := _SCALE_IN_NAME.search(column):
        worst, best = float(named[1] or min(low, 1) // 1), float(named[2] or named[3])
        if best > worst:
            return worst, best
    odd = [line for mark, line in marks.items() if not mark.fits_stars]
    bests = {mark.best for mark in marks}
    # Labels 1 and 2, or 1 to 3, are classes as often as they are stars.
    if not odd and (high == 5 or not labels):
        if high <= 4 and 5 not in bests and evidence.fit_stars[True] >= _ENOUGH_TO_REACH_THE_TOP:
            advice = "They are read as stars from 1 to 5; for another scale, give --scale."
            source.warn(None, f"the ratings in {excerpt(column)} stop at {high:g}. {advice}")
        return STARS
    if len(bests) == 1 and (stated := bests.pop()) and stated > 0:
        return (0.0 if low < 1 or stated == 100 or stated <= 1 else 1.0), stated
    fitting, strays = evidence.fit_stars[True], evidence.fit_stars[False]
    are_slips = high >= 5 and fitting >= 2 and strays <= max(1, fitting / 20)
    if are_slips and source.options.skip_bad:
        return STARS
    if (low, high) in ((0, 10), (0, 100)) and any(high / 2 < mark.value < high for mark in marks):
        return low, high
    top = next((end for end in (10, 100) if 5 < high <= end), high)
    raise source.error(
        min(odd or marks.values()),
        f"the ratings in {excerpt(column)} run from {low:g} to {high:g}, so their scale is "
        f"unclear. Give the worst and the best rating, as in --scale {min(low, 1):g}-{top:g}."
        + (" If this rating is a slip, correct it or give --skip-bad." if are_slips else ""),
    )


def _date_order(source: Source, evidence: Profile) -> str | None:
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
