"""Ratings and polarities in their usual spellings."""

import re
from functools import lru_cache
from typing import NamedTuple

from opinionkit_corpora.errors import BadRecordError, excerpt
from opinionkit_corpora.records import Polarity
from opinionkit_corpora.values.folding import folded

STARS = (1.0, 5.0)
RECOMMENDATION = (0.0, 10.0)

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
    r"(?:[ -]?(?:stars?|sterne?|etoiles?|estrell?as?|stell[ae]|ster(?:ren)?|[★*星分]))?"
    rf"(?: ?(?:/|out of|of|von|sur|de|su) ?(?P<best>{_NUMBER})(?: [^\W\d]+)?)?"
)
_DRAWN = re.compile(r"(?P<full>[★⭐*]{0,10})(?P<half>½?)(?P<empty>☆{0,10})")
_HALF = re.compile(r"(?<=\d) ?½|(?<=\d) (?:1/2|and a half)\b")
_CAPTIONED = re.compile(r"(\d\d?) ?[-–=:(] ?[^\W\d][^\d]*|[^\W\d][^\d]* \((\d\d?)\)")
"""A survey's choice, such as `5 - Excellent` or `Very poor (1)`."""
_UNRATED = re.compile(
    r"(?:not?|un|without)[ _-]?(?:yet )?(?:rated|ratings?|scored?|stars?|reviewed|answer(?:ed)?"
    r"|applicable|available|given|specified|known|opinion|response)(?: yet| given)?"
    r"|.*unspecified|skipped|missing|(?:i )?(?:don'?t|do not) know|prefer not to (?:say|answer)"
    r"|k\.? ?a|keine (?:bewertung|angabe)|(?:nicht |un)bewertet|non (?:notee?|evaluee?|valutato)"
    r"|(?:pas de|sans|aucune) note|sin (?:calific|valor|puntu)\w+|sem (?:nota|avaliacao)"
    r"|nao avaliado|niet beoordeeld|нет оценки|без оценки|未评分|暂无评分|未評価|評価なし"
)


class RawRating(NamedTuple):
    """A number in a rating column, with the best rating if the cell states it, as `4/5` does."""

    value: float
    best: float | None = None

    @property
    def fits_stars(self) -> bool:
        return 1 <= self.value <= 5 and self.best in (None, 5)

    def is_off(self, scale: tuple[float, float] | None) -> bool:
        return not min(scale or STARS) <= self.value <= max(scale or STARS)


def is_missing(cell: object) -> bool:
    """Say whether a cell is blank, or one of the usual ways to write that."""
    return cell is None or str(cell).strip().lower() in _MISSING


def parse_polarity(cell: object) -> Polarity | None:
    """Read `positive`, `neg`, `neutral` and their kin."""
    if is_missing(cell):
        return None
    if polarity := _named_polarity(folded(str(cell))):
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
    spelled = folded(_HALF.sub(".5", cell))
    if polarity := _named_polarity(spelled):
        return polarity
    if _UNRATED.fullmatch(spelled.strip("()[].")):
        return None
    if match := _CAPTIONED.fullmatch(spelled):
        return RawRating(float(match[1] or match[2]))
    if match := _RATING.fullmatch(spelled.removeprefix("'")):
        value = _number(_NUMBER_WORDS.get(match["value"], match["value"]))
        return RawRating(value, _number(match["best"]) if match["best"] else None)
    if (percent := spelled.removesuffix("%").strip()).isdecimal():
        return RawRating(float(percent), 100)
    raise BadRecordError(f"{excerpt(cell)} is not a rating such as 4, 4.5, 4/5 or positive.")


def means_unrated(rating: RawRating, scale: tuple[float, float] | None) -> bool:
    """Say whether a number is the 0 or -1 below the scale that databases store for no rating."""
    return rating.value in (0, -1) and rating.value < min(scale or STARS)


@lru_cache(maxsize=1024)
def to_stars(rating: RawRating, scale: tuple[float, float] | None) -> float | None:
    """Map a rating linearly onto 1 to 5."""
    worst, best = scale or STARS
    if means_unrated(rating, scale):
        return None
    if rating.best is not None and rating.best != max(worst, best):
        raise BadRecordError(
            f"the rating is out of {rating.best:g}, but the scale is {worst:g} to {best:g}."
        )
    if rating.is_off(scale):
        raise BadRecordError(f"the rating {rating.value:g} is not within {worst:g} to {best:g}.")
    if (worst, best) == STARS:
        return rating.value
    return 1 + 4 * (rating.value - worst) / (best - worst)


def _named_polarity(spelled: str) -> Polarity | None:
    return _POLARITY_OF_WORD.get(_DEGREE.sub("", spelled.removesuffix(".")))


def _number(text: str) -> float:
    return float(text.replace(",", "."))
