"""Dates in their usual spellings. The names of the months come from Babel's copy of CLDR."""

import datetime
import re
from collections import defaultdict
from functools import cache, lru_cache
from typing import NamedTuple

from opinionkit_corpora.errors import BadRecordError, UnsettledError, excerpt
from opinionkit_corpora.values.folding import folded
from opinionkit_corpora.values.ratings import is_missing

_LANGUAGES = "en de fr es it pt nl ca sv da nb fi pl cs sk hu ro bg ru uk el tr id"
_ENGLISH_MONTHS = """january february march april may june july august september october november
    december"""
_ENGLISH = {
    name[:length]: number
    for number, name in enumerate(_ENGLISH_MONTHS.split(), 1)
    for length in (3, 4, 9)
}

_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:t\d+z?|\d{6}|\.0)?")
_COUNT = re.compile(r"\d{5,19}(?:[.,]\d+)?")
_TIME = re.compile(
    r"(?<![\d:])(?:\d\d?[:h]\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\b\.?)?|\d\d? ?[ap]m\b)"
    r"(?: ?(?:utc|gmt)?[-+]\d\d(?::?\d\d)?(?![\d/.-]))?"
)
_TIMED = re.compile(r"([-/.\d]{8,10})[ T]\d\d?:")
_NUMERIC = re.compile(r"\D*(\d\d?)([-/. ]) ?(\d\d?)(\2|,) ?(\d{4}|\d\d)(?!\d)")
_MONTH_ALONE = re.compile(
    r"(?:(?P<before>\d\d?)[-/.])?(?P<year>\d{4})(?: ?[-/.年년] ?(?P<after>\d\d?)[月월]?|年|\.0)?"
)
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de|del)\b")
_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_SHORT_YEAR = re.compile(r"[^\W\d]+\.?(?:[-/]| ?['’])\d\d")
_ZEROS = re.compile(r"[0/.: t-]+z?|0001-01-01.*")
_RELATIVE = re.compile(
    r"\w (?:ago|fa|geleden|sedan|siden|sitten|temu|once|назад|тому|lalu)$|[前전]$"
    r"|(?:^|\D )(?:il y a|vor|hace|ha|pred) \w+ [^\W\d]+$|\b(?:last|this) (?:week|month|year)$"
    r"|^(?:just now|today|yesterday|heute|gestern|aujourd'hui|hier|hoy|ayer|oggi|ieri|hoje|ontem"
    r"|vandaag|gisteren|сегодня|вчера|今天|昨天|前天|今日|昨日)\b"
)
_EXCEL_EPOCH = datetime.date(1899, 12, 30)
_EXCEL_DAYS = range(20_000, 80_000)
_LONGEST = 100


class _Numbers(NamedTuple):
    """A date such as `01/02/2024`, whose order is not known yet."""

    parts: tuple[str, str, str]
    orders: frozenset[str]
    """What the numbers and their separators allow. Empty if the order makes no difference."""


class DateOrder:
    """Tells from all the cells of a column whether the day, the month or the year comes first."""

    def __init__(self) -> None:
        self._examples: dict[frozenset[str], tuple[int, str]] = {}
        self._firsts: set[str] = set()
        self._lasts: set[str] = set()
        self._year_may_lead = True

    def add(self, line: int, cell: str) -> bool:
        """Take a cell, and say whether it names a day. Raise if it is no kind of date."""
        found = _read(_without_time(cell))
        if isinstance(found, _Numbers):
            first, second, last = found.parts
            self._examples.setdefault(found.orders, (line, cell))
            self._firsts.add(first)
            self._lasts.add(last)
            self._year_may_lead &= len(first) == 2 and int(second) <= 12 and 0 < int(last) <= 31
        return found is not None

    def settled(self) -> str | None:
        """Return the order, or None if no cell needs one."""
        examples = self._examples
        certain = {min(orders): place for orders, place in examples.items() if len(orders) == 1}
        if self._year_may_lead and "ymd" in certain:
            return "ymd"
        # A column has fewer years than days, so the steadier end is likely to be the year.
        if self._year_may_lead and len(self._firsts) < len(self._lasts):
            (line, cell), problem = min(examples.values()), "could have the year first"
        elif len(certain) > 1:
            (other_line, other), (line, cell), *_ = sorted(certain.values())
            problem = (
                f"has day and month in another order than {excerpt(other)} on line {other_line}"
            )
        elif not certain and (doubtful := examples.get(frozenset({"dmy", "mdy"}))):
            (line, cell), problem = doubtful, "could have the day or the month first"
        else:
            return min(certain, default=None)
        choices = "dmy, mdy or ymd" if self._year_may_lead else "dmy or mdy"
        message = f"the date {excerpt(cell)} {problem}. Give --date-order {choices}."
        raise UnsettledError(line, message)


def parse_date(cell: str, order: str | None = None) -> datetime.date | None:
    """Read the day that a cell names. A time of day is dropped, and Unix times are in UTC.

    Zeros and the likes of "2 weeks ago" name no day.
    """
    return _in_order(_without_time(cell), order)


@lru_cache(maxsize=8192)
def _in_order(cell: str, order: str | None) -> datetime.date | None:
    found = _read(cell)
    if not isinstance(found, _Numbers):
        return found
    parts = dict(zip(order or max(found.orders, default="mdy"), found.parts, strict=True))
    try:
        return calendar_day(parts["y"], parts["m"], parts["d"])
    except ValueError:
        raise _no_day(cell) from None


def _without_time(cell: str) -> str:
    """Cut off the commonest kind of time at once, so that the cache holds days and not minutes."""
    return match[1] if ":" in cell and (match := _TIMED.match(cell)) else cell


def calendar_day(year: str, month: str | int, day: str | int) -> datetime.date:
    """Make a date. A year of two digits is from 1969 to 2068."""
    if len(year) == 3:
        raise ValueError(year)
    century = 0 if len(year) > 2 else 1900 if int(year) >= 69 else 2000
    return datetime.date(century + int(year), int(month), int(day))


def is_relative(cell: str) -> bool:
    """Say whether a cell counts back from a day that it does not name."""
    return bool(_RELATIVE.search(folded(cell[:_LONGEST])))


@lru_cache(maxsize=8192)
def _read(cell: str) -> datetime.date | _Numbers | None:
    try:
        if len(cell) > _LONGEST:
            raise ValueError(cell)
        text = folded(cell)
        return None if is_missing(text) or _ZEROS.fullmatch(text) else _spelled(text)
    except (ValueError, ArithmeticError):
        if is_relative(cell):
            return None
        raise _no_day(cell) from None


def _spelled(text: str) -> datetime.date | _Numbers:
    if match := _COMPACT.fullmatch(text) or _YEAR_FIRST.search(text):
        return calendar_day(*match.groups())
    if _COUNT.fullmatch(text):
        return _counted(float(text.replace(",", ".")))
    text = _TIME.sub(" ", text).strip()
    if match := _NUMERIC.match(text):
        first, separator, second, closer, last = match.groups()
        orders = _orders(int(first), int(second), separator, closer)
        return _Numbers((first, second, last), frozenset(orders))
    if match := _MONTH_ALONE.fullmatch(text):
        return calendar_day(match["year"], match["before"] or match["after"] or 1, 1)
    return _worded(text)


def _orders(first: int, second: int, separator: str, closer: str) -> set[str]:
    if closer == ",":  # McAuley's "12 7, 2012"
        return {"mdy"}
    if first > 31 or not first:
        return {"ymd"}
    if first > 12 or (separator == "." and second <= 12):
        return {"dmy"}
    if second > 12:
        return {"mdy"}
    return set() if first == second else {"dmy", "mdy"}


def _counted(count: float) -> datetime.date:
    if int(count) in _EXCEL_DAYS:
        return _EXCEL_EPOCH + datetime.timedelta(days=count)
    if count < 1e8:
        raise ValueError(count)
    while count >= 1e11:  # milli-, micro- or nanoseconds
        count /= 1000
    return datetime.date(1970, 1, 1) + datetime.timedelta(seconds=count)


def _worded(text: str) -> datetime.date:
    """Read a month's name beside a day and a year, and pass over the words around them."""
    tokens = _TOKEN.findall(_ORDINAL.sub(" ", text))
    places = [at for at, token in enumerate(tokens) if token.isdecimal()]
    year_at = next((at for at in places if len(tokens[at]) == 4), None)
    if (
        year_at is not None
        and year_at == places[0]
        and (month := _month(tokens[year_at + 1 :][:1]))
    ):
        return calendar_day(tokens[year_at], month, tokens[places[1]] if places[1:] else 1)
    *days, year_at = [at for at in places if year_at is None or at <= year_at][-2:]
    # A word before the day may be a weekday, such as the French "mar." before "9 janv.".
    month = _month(tokens[:year_at][::-1][:3])
    if not month or not (days or len(tokens[year_at]) == 4 or _SHORT_YEAR.fullmatch(text)):
        raise ValueError(text)
    return calendar_day(tokens[year_at], month, tokens[days[0]] if days else 1)


def _month(tokens: list[str]) -> int | None:
    words = (token for token in tokens if not token.isdecimal())
    return next(filter(None, (_ENGLISH.get(word) or _months().get(word) for word in words)), None)


@cache
def _months() -> dict[str, int]:
    """Map each name that means one month only. It is loaded late, as English needs none of it."""
    from babel import Locale

    meanings = defaultdict(set)
    for language in _LANGUAGES.split():
        for widths in Locale(language).months.values():
            for number, name in (*widths["wide"].items(), *widths["abbreviated"].items()):
                word = _TOKEN.findall(folded(name))[-1]
                meanings[word].add(number)
                meanings[word[:3]].add(number)  # As spreadsheets cut them.
    return {word: min(numbers) for word, numbers in meanings.items() if len(numbers) == 1}


def _no_day(cell: str) -> BadRecordError:
    return BadRecordError(
        f"the date {excerpt(cell)} is not a day such as 2024-01-31 "
        "(--column date= leaves dates out)."
    )
