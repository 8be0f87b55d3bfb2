"""What a first pass over a table learns of each column's values."""

import re
from collections import Counter, defaultdict
from statistics import fmean
from typing import Any

from opinionkit_corpora.errors import BadRecordError
from opinionkit_corpora.records import Polarity
from opinionkit_corpora.report import Problem
from opinionkit_corpora.tables.vocabulary import FILLERS
from opinionkit_corpora.values.dates import DateOrder, is_relative
from opinionkit_corpora.values.folding import folded
from opinionkit_corpora.values.ratings import RawRating, is_missing, parse_verdict

_DISTINCT_RATINGS = 1000
_SAMPLE = 60
_NUMERAL = re.compile(r"[-+.,\d\s]+")
_FILLER = re.compile(rf"(?:{FILLERS})[.!。 ]*", re.VERBOSE)
_DAY = re.compile(r"(?=.*(?<!\d)(?:19|20)\d\d(?!\d))(?:\D{0,12}+\d{1,9}+){2,}\D{0,6}")
_STATED_RATING = re.compile(r"[★⭐☆½\ufe0f]+|[\d.,]{1,4}(?: ?/ ?5| out of .*| stars?)", re.I)
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]")
_NO_WORDS = re.compile(r"https?://\S*|[\[{].*|\S+@\S+", re.DOTALL)


def is_filler(text: str) -> bool:
    """Say whether a text only stands in for an empty one, as "No Negative" does."""
    return len(text) < 60 and bool(_FILLER.fullmatch(folded(text)))


class Profile:
    """A sample of one column, and all its telling values if it may hold ratings or dates."""

    def __init__(self, line: int, *, rated: bool, dated: bool) -> None:
        self.line = line
        self.sample: dict[int, str] = {}
        """The first cells that are filled, by the number of their row."""
        self.beside: set[str] = set()
        """The columns with a role's name that are filled in some row in which this one is."""
        self.ratings: dict[RawRating, int] = {}
        """Each number, with the first line that has it."""
        self.fit_stars: Counter[bool] = Counter()
        """How many numbers could be stars, and how many could not."""
        self.date_order = DateOrder()
        self.relative_date: int | None = None
        """The first line with the likes of "2 weeks ago"."""
        self.readable: set[str] = set()
        """Which of `rating`, `polarity` and `date` some cell can be read as."""
        self.faults: dict[str, Problem] = {}
        """For `rating` and `date`, the first cell that cannot."""
        self._rated, self._dated = rated, dated

    def add(self, row: int, line: int, cell: Any) -> bool:
        """Take a cell, and say whether further cells can still tell anything."""
        is_points = isinstance(cell, list) and all(isinstance(point, str) for point in cell)
        text = "\n".join(cell) if is_points else str(cell)
        if len(self.sample) < _SAMPLE and not is_missing(text):
            if not self.sample and len(text) < 50:
                self._rated |= bool(_STATED_RATING.fullmatch(text))
                self._dated |= not text.isdecimal() and bool(_DAY.fullmatch(text))
            self.sample[row] = text[:200]
        if self._rated:
            self._add_rating(line, text)
        if self._dated:
            self._add_date(line, text)
        if len(self.sample) < _SAMPLE:
            return True
        self._rated &= bool(self.ratings) or "polarity" in self.readable
        self._dated &= "date" in self.readable or self.relative_date is not None
        return self._rated or self._dated

    def _add_rating(self, line: int, text: str) -> None:
        try:
            verdict = parse_verdict(text)
        except BadRecordError as error:
            self.faults.setdefault("rating", Problem("", line, str(error)))
            return
        if isinstance(verdict, RawRating):
            self.readable.add("rating")
            self.fit_stars[fits := verdict.fits_stars] += 1
            # Room is kept for numbers that rule out stars, however late they come.
            if len(self.ratings) < _DISTINCT_RATINGS * (1 if fits else 2):
                self.ratings.setdefault(verdict, line)
        elif verdict:
            self.readable.add("polarity")

    def _add_date(self, line: int, text: str) -> None:
        try:
            if self.date_order.add(line, text):
                self.readable.add("date")
            elif self.relative_date is None and is_relative(text):
                self.relative_date = line
        except BadRecordError as error:
            self.faults.setdefault("date", Problem("", line, str(error)))

    def verdicts(self) -> dict[int, RawRating | Polarity | None]:
        """Read the sample as ratings or labels. It is empty unless every cell is one."""
        try:
            return {row: parse_verdict(cell) for row, cell in self.sample.items()}
        except BadRecordError:
            return {}

    def numbers(self) -> dict[int, float]:
        """Return those of the sample's verdicts that are numbers."""
        return {row: it.value for row, it in self.verdicts().items() if isinstance(it, RawRating)}

    @property
    def is_numeric(self) -> bool:
        return bool(self.sample) and all(map(_NUMERAL.fullmatch, self.sample.values()))

    @property
    def has_words(self) -> bool:
        """Whether it could be any text at all, rather than numbers, labels, dates or links."""
        cells = [cell for cell in self.sample.values() if not _NO_WORDS.fullmatch(cell)]
        is_typed = self.is_numeric or self.verdicts() or self.holds_only("date")
        is_typed = is_typed or (self.relative_date is not None and "date" not in self.faults)
        return len(cells) > len(self.sample) / 2 and not is_typed

    @property
    def is_prose(self) -> bool:
        """Whether it reads like what people write, rather than names or choices from a list."""
        cells = [cell for cell in self.sample.values() if not is_filler(cell)]
        if not cells or not self.has_words or len(set(cells)) <= len(cells) / 2:
            return False
        return fmean(map(_uncapitalised_words, cells)) >= 1.5

    @property
    def has_links(self) -> bool:
        return any(cell.startswith(("http://", "https://")) for cell in self.sample.values())

    @property
    def is_constant(self) -> bool:
        return len(self.sample) > 2 and len(set(self.sample.values())) == 1

    @property
    def repeats(self) -> bool:
        return 1 < len(set(self.sample.values())) < len(self.sample)

    def holds_only(self, kind: str) -> bool:
        """Say whether every cell that is filled can be read as a `rating`, or as a `date`."""
        return kind in self.readable and kind not in self.faults

    def is_fixed_by(self, other: "Profile") -> bool | None:
        """Say whether rows that agree in the other column agree in this. None if too few do."""
        groups = defaultdict(list)
        for row in self.sample.keys() & other.sample.keys():
            groups[other.sample[row]].append(self.sample[row])
        if any(len(set(cells)) > 1 for cells in groups.values()):
            return False
        return sum(len(cells) - 1 for cells in groups.values()) > 1 or None


def _uncapitalised_words(text: str) -> float:
    """Names and titles have few. A script without spaces has a word in about four letters."""
    words = [word for word in text.split() if any(map(str.isalpha, word))]
    return sum(not word[0].isupper() for word in words[1:]) + len(_UNSPACED.findall(text)) / 4
