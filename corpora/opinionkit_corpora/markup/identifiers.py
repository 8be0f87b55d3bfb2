"""The dates that some collections put in their documents' ids."""

import datetime
import re
from contextlib import suppress

from opinionkit_corpora.values.dates import calendar_day

_DATED = [
    re.compile(r"(?:[A-Z]{3}|[A-Z]{3}_[A-Z]{3}_)(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)\."),
    re.compile(r"(?:AP|WSJ|FR)(?P<year>\d\d)(?P<month>\d\d)(?P<day>\d\d)-"),
    re.compile(r"LA(?P<month>\d\d)(?P<day>\d\d)(?P<year>\d\d)-"),
]


def date_in_id(identifier: str) -> datetime.date | None:
    """Find the day in `AP890101-0001` and the like."""
    for pattern in _DATED:
        if match := pattern.match(identifier):
            with suppress(ValueError):
                return calendar_day(**match.groupdict())
    return None
