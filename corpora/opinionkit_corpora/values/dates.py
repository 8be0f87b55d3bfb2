"""Dates in their usual spellings."""

import datetime
import re
from functools import lru_cache

from dateutil import parser

from opinionkit_corpora.errors import BadRecordError, excerpt
from opinionkit_corpora.values.ratings import is_missing

_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d)")
_NUMERIC = re.compile(r"(\d\d?)([-/. ]) ?(\d\d?)(\2|,) ?(\d{4}|\d\d)(?!\d)")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:T\d+Z?|\d{6}|\.0)?")
_COUNT = re.compile(r"\d{1,19}(?:[.,]\d+)?")
_AMAZON_PREFIX = re.compile(r"^(?:reviewed .{0,60} )?on ", re.IGNORECASE)
_EXCEL_EPOCH = datetime.date(1899, 12, 30)
_EXCEL_DAYS = range(20_000, 80_000)
_LONGEST = 100


def possible_orders(cell: str) -> set[str] | None:
    """Return the orders in which `01/02/2024` or the like can be read, or None if it is plain."""
    match = _NUMERIC.match(cell.strip())
    if not match:
        return None
    first, separator, second, closer, _ = match.groups()
    if closer == ",":  # McAuley's "12 7, 2012"
        return {"mdy"}
    if int(first) > 12 or (separator == "." and int(second) <= 12):
        return {"dmy"}
    if int(second) > 12:
        return {"mdy"}
    return None if int(first) == int(second) else {"dmy", "mdy"}


@lru_cache(maxsize=8192)
def parse_date(cell: str, order: str | None = None) -> datetime.date | None:
    """Read the day that a cell names. A time of day is dropped, and Unix times are in UTC."""
    if is_missing(cell):
        return None
    try:
        return _date(" ".join(cell.split()), order)
    except (ValueError, ArithmeticError):
        raise BadRecordError(
            f"the date {excerpt(cell)} is not a day such as 2024-01-31 "
            "(--column date= leaves dates out)."
        ) from None


def _date(text: str, order: str | None) -> datetime.date:
    if len(text) > _LONGEST:
        raise ValueError(text)
    if match := _YEAR_FIRST.match(text) or _COMPACT.fullmatch(text):
        return datetime.date(*map(int, match.groups()))
    if match := _NUMERIC.match(text):
        parts = dict(zip(order or "mdy", match.group(1, 3, 5), strict=True))
        year = int(parts["y"])
        if len(parts["y"]) <= 2:
            year += 1900 if year >= 69 else 2000
        return datetime.date(year, int(parts["m"]), int(parts["d"]))
    if _COUNT.fullmatch(text) and len(text) > 4:
        return _counted(float(text.replace(",", ".")))
    return _worded(_AMAZON_PREFIX.sub("", text))


def _counted(count: float) -> datetime.date:
    if int(count) in _EXCEL_DAYS:
        return _EXCEL_EPOCH + datetime.timedelta(days=count)
    if count < 1e8:
        raise ValueError(count)
    while count >= 1e11:  # milli-, micro- or nanoseconds
        count /= 1000
    return datetime.date(1970, 1, 1) + datetime.timedelta(seconds=count)


def _worded(text: str) -> datetime.date:
    # dateutil fills in what is missing, so two defaults show whether the year was stated.
    first, second = (
        parser.parse(text, default=datetime.datetime(year, 1, 1), ignoretz=True).date()
        for year in (2000, 2004)
    )
    if first != second:
        raise ValueError(text)
    return first
