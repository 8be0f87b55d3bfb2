"""Ratings and polarities in their usual spellings."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from opinionkit_corpora.errors import BadRecordError, excerpt
from opinionkit_corpora.records import Polarity

STARS = (1.0, 5.0)

_WORDS = {
    Polarity.POSITIVE: "positive pos + good true yes recommended 正面 好评",
    Polarity.NEGATIVE: "negative neg - bad false no 负面 負面 差评",
    Polarity.OTHER: "other neutral neu mixed mix nr conflict 中性 中评",
}
_POLARITY_OF_WORD = {word: polarity for polarity, words in _WORDS.items() for word in words.split()}
_POLARITY_OF_WORD["not recommended"] = Polarity.NEGATIVE
_DEGREE = re.compile(r"^(?:very|extremely|strongly|somewhat|slightly)[ _-]")
_MISSING = {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "\\n"}
_NUMBER_WORDS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}
_NUMBER = r"[+-]?(?:\d{1,9}(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d{1,2})?"
_RATING = re.compile(
    rf"(?:rated |rating:? ?)?(?P<value>{_NUMBER}|one|two|three|four|five)"
    r"(?:[ -]?(?:stars?|[★*星]))?"
    rf"(?: ?(?:/|out of|of|von|sur|de|su) ?(?P<best>{_NUMBER})(?: [^\W\d]+)?)?"
)
_DRAWN = re.compile(r"(?P<full>[★⭐*]{1,10})(?P<half>½?)(?P<empty>☆{0,9})")


@dataclass(frozen=True, slots=True)
class RawRating:
    """A number in a rating column, with the best rating if the cell states it, as `4/5` does."""

    value: float
    best: float | None = None

    @property
    def fits_stars(self) -> bool:
        return 1 <= self.value <= 5 and self.best in (None, 5)


def is_missing(cell: object) -> bool:
    """Say whether a cell is blank, or one of the usual ways to write that."""
    return cell is None or str(cell).strip().lower() in _MISSING


def parse_polarity(cell: object) -> Polarity | None:
    """Read `positive`, `neg`, `neutral` and their kin."""
    if is_missing(cell):
        return None
    if polarity := _named_polarity(_folded(str(cell))):
        return polarity
    raise BadRecordError(f"the polarity {excerpt(cell)} is not positive, negative or other.")


@lru_cache(maxsize=1024)
def parse_verdict(cell: str) -> RawRating | Polarity | None:
    """Read one cell of a rating or label column."""
    if is_missing(cell):
        return None
    spelled = "".join(cell.split()).replace("\ufe0f", "")
    if drawn := _DRAWN.fullmatch(spelled):
        full, half, empty = map(len, drawn.groups())
        return RawRating(full + half / 2, full + half + empty if empty else None)
    spelled = _folded(cell)
    if polarity := _named_polarity(spelled):
        return polarity
    if match := _RATING.fullmatch(spelled.removeprefix("'")):
        value = _number(_NUMBER_WORDS.get(match["value"], match["value"]))
        return RawRating(value, _number(match["best"]) if match["best"] else None)
    if (percent := spelled.removesuffix("%").strip()).isdecimal():
        return RawRating(float(percent), 100)
    raise BadRecordError(f"{excerpt(cell)} is not a rating such as 4, 4.5, 4/5 or positive.")


def signed_labels(values: Iterable[float], *, labels: bool) -> dict[float, Polarity] | None:
    """Return what the numbers mean if they are 0/1 or -1/0/1 labels rather than stars."""
    seen = set(values)
    if not seen <= {-1, 0, 1} or (seen == {1} and not labels):
        return None
    zero = Polarity.OTHER if -1 in seen else Polarity.NEGATIVE
    return {-1: Polarity.NEGATIVE, 0: zero, 1: Polarity.POSITIVE}


def to_stars(mark: RawRating, scale: tuple[float, float] | None) -> float:
    """Map a rating linearly onto 1 to 5."""
    worst, best = scale or STARS
    if mark.best is not None and mark.best != max(worst, best):
        raise BadRecordError(
            f"the rating is out of {mark.best:g}, but the scale is {worst:g} to {best:g}."
        )
    if not min(worst, best) <= mark.value <= max(worst, best):
        raise BadRecordError(f"the rating {mark.value:g} is not within {worst:g} to {best:g}.")
    return mark.value if (worst, best) == STARS else 1 + 4 * (mark.value - worst) / (best - worst)


def _folded(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).lower().replace("−", "-").split())


def _named_polarity(spelled: str) -> Polarity | None:
    return _POLARITY_OF_WORD.get(_DEGREE.sub("", spelled.removesuffix(".")))


def _number(text: str) -> float:
    return float(text.replace(",", "."))
