"""The dates of news articles, which every collection writes in its own way."""

import datetime
import re
from contextlib import suppress

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<m>{'|'.join(_MONTHS)})[a-z]*\.?"
_IN_FIELD = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\b(?P<y>\d{4})[-/.年](?P<m>\d\d?)[-/.月](?P<d>\d\d?)",
        r"\b(?P<y>(?:\d\d)?\d\d)(?P<m>\d\d)(?P<d>\d\d)\b",
        rf"\b{_MONTH} (?P<d>\d\d?),? (?P<y>\d{{4}})",
        rf"\b(?P<d>\d\d?)[ -]{_MONTH}[ -](?P<y>(?:\d\d)?\d\d)",
        r"\b(?P<m>\d\d?)/(?P<d>\d\d?)/(?P<y>(?:\d\d)?\d\d)",
        r"\b(?P<d>\d\d?)\.(?P<m>\d\d?)\.(?P<y>\d{4})",
    )
]
_IN_ID = [
    re.compile(r"^(?:[A-Z]{3}|[A-Z]{3}_[A-Z]{3}_)(?P<y>\d{4})(?P<m>\d\d)(?P<d>\d\d)\."),
    re.compile(r"^(?:AP|WSJ|FR)(?P<y>\d\d)(?P<m>\d\d)(?P<d>\d\d)-"),
    re.compile(r"^LA(?P<m>\d\d)(?P<d>\d\d)(?P<y>\d\d)-"),
]


def date_in_field(text: str) -> datetime.date | None:
    """Find the day in `910416`, `January 1, 1989, Sunday, Home Edition` and the like."""
    return _first(_IN_FIELD, text[:200])


def date_in_id(identifier: str) -> datetime.date | None:
    """Find the day in `AP890101-0001` and the like."""
    return _first(_IN_ID, identifier)


def _first(patterns: list[re.Pattern[str]], text: str) -> datetime.date | None:
    for pattern in patterns:
        if match := pattern.search(text):
            year, month = int(match["y"]), match["m"].lower()
            if len(match["y"]) == 2:
                year += 1900 if year >= 69 else 2000
            with suppress(ValueError):
                number = int(month) if month.isdecimal() else _MONTHS.index(month) + 1
                return datetime.date(year, number, int(match["d"]))
    return None
