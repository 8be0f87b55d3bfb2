"""What a first pass over a table learns of each column."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from opinionkit_corpora.errors import BadRecordError
from opinionkit_corpora.values.dates import parse_date, possible_orders
from opinionkit_corpora.values.ratings import RawRating, is_missing, parse_verdict

_DISTINCT_MARKS = 1000
_SAMPLE = 50
_NUMERAL = re.compile(r"[-+.,\d\s]+")


class Profile:
    """The telling values of one column, each with the first line that has it."""

    def __init__(self, line: int, graded: bool) -> None:
        self.line = line
        self.beside: set[str] = set()
        """The columns with usual names that are filled in some row in which this one is."""
        self.marks: dict[RawRating, int] = {}
        self.fit_stars: Counter[bool] = Counter()
        """How many marks could be stars, and how many could not."""
        self.orders: dict[frozenset[str], tuple[int, str]] = {}
        self.sample: list[str] = []
        self._graded = graded

    def add(self, line: int, cell: object) -> None:
        """Take a cell. Only a `graded` column, of ratings or dates, is examined to its end."""
        if len(self.sample) < _SAMPLE and not is_missing(cell):
            self.sample.append(str(cell)[:200])
        if not self._graded:
            return
        if orders := possible_orders(str(cell)):
            self.orders.setdefault(frozenset(orders), (line, str(cell)))
            return
        with suppress(BadRecordError):  # The second pass reports it.
            mark = parse_verdict(str(cell))
            if isinstance(mark, RawRating):
                self.fit_stars[mark.fits_stars] += 1
                # Room is kept for marks that rule out stars, however late they come.
                if len(self.marks) < _DISTINCT_MARKS * (1 if mark.fits_stars else 2):
                    self.marks.setdefault(mark, line)

    def suits(self, field: str) -> bool:
        """Say whether the column holds something that could be the field."""
        return bool(self.sample) and not self.is_foreign_to(field)

    def is_foreign_to(self, field: str) -> bool:
        """Say whether the column only shares a name with the field, like a `time` of "2 min"."""
        if field == "text":
            return len(self.sample) >= 2 and all(map(_NUMERAL.fullmatch, self.sample))
        parse = {"date": parse_date, "polarity": parse_verdict}.get(field)
        if parse is None or self.orders or len(self.sample) < 3:
            return False
        return not any(_parses(parse, cell) for cell in self.sample)


def _parses(parse: Callable[[str], object], cell: str) -> bool:
    try:
        parse(cell)
    except BadRecordError:
        return False
    return True
