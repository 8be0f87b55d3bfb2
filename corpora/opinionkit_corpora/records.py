"""The records that readers yield."""

import datetime
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, SupportsFloat

ROLES = (
    *("id", "text", "rating", "polarity", "title", "product", "date", "topic"),
    *("recommendation", "language"),
)
"""The fields of a document that a column of a table can fill."""


class Polarity(StrEnum):
    """The direction of an opinion. `OTHER` is neutral, mixed or off topic."""

    POSITIVE = "positive"
    OTHER = "other"
    NEGATIVE = "negative"


@dataclass(frozen=True, slots=True)
class Aspect:
    """What a sentence gives an opinion on, as Hu and Liu or SemEval mark it."""

    term: str | None = None
    """The feature's name. SemEval leaves it out where it gives only a category."""
    polarity: Polarity | None = None
    strength: int | None = None
    """Hu and Liu's 1 (weakest) to 3 (strongest)."""
    category: str | None = None
    start: int | None = None
    """With `end`, where the term stands in the document's text, if the corpus says."""
    end: int | None = None
    flags: tuple[str, ...] = ()
    """Hu and Liu's `u`, `p`, `s`, `cc` and `cs`, or SemEval's `conflict`."""


@dataclass(frozen=True, slots=True)
class Assessment:
    """One assessor's view of a sentence, as in NTCIR's opinion tasks."""

    assessor: str
    opinionated: bool
    polarity: Polarity | None = None
    holder: str | None = None


class OpinionTag(StrEnum):
    """The six tags of Ku, Liang and Chen (2006), Table 1."""

    DOCUMENT = "DOC_ATTITUDE"
    SENTENCE = "SEN_ATTITUDE"
    SEGMENT = "OPINION_SEG"
    HOLDER = "OPINION_SRC"
    OPERATOR = "OPINION_OPR"
    KEYWORD = "SENTIMENT_KW"


_POLARITY_OF_TYPE = {
    "POS": Polarity.POSITIVE,
    "SUP": Polarity.POSITIVE,
    "NEU": Polarity.OTHER,
    "NEG": Polarity.NEGATIVE,
    "NSP": Polarity.NEGATIVE,
}


@dataclass(frozen=True, slots=True)
class OpinionSpan:
    """One of Ku's tags, as offsets into its document's text, with the tags inside it."""

    tag: OpinionTag
    start: int
    end: int
    type: str | None = None
    """The TYPE attribute: POS, NEG, NEU, SUP, NSP, EXP, IMP or PSV."""
    children: tuple["OpinionSpan", ...] = ()

    @property
    def polarity(self) -> Polarity | None:
        """The direction that the type gives, if it gives one."""
        return _POLARITY_OF_TYPE.get(self.type or "")

    def walk(self) -> Iterator["OpinionSpan"]:
        """Yield this span and then all those inside it, in the order of the text."""
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True, slots=True)
class SentenceSpan:
    """A sentence that the corpus itself marks, as offsets into its document's text."""

    start: int
    end: int
    polarity: Polarity | None = None
    rating: float | None = None
    """Graded gold, from -2 to +2."""
    aspects: tuple[Aspect, ...] = ()
    id: str | None = None
    """The corpus's own name for the sentence, such as the novelty track's `num`."""
    relevant: bool | None = None
    """Whether the sentence was judged relevant to the document's topic."""
    novel: bool | None = None
    """Whether it was judged to say something new about the topic."""
    assessments: tuple[Assessment, ...] = ()


@dataclass(frozen=True, slots=True)
class TextSection:
    """The stretch of a document's text that came from one of several columns, such as `Cons`."""

    column: str
    start: int
    end: int
    polarity: Polarity | None = None
    """The side that the column's name suggests. It is a hint, and no gold label."""


@dataclass(frozen=True, slots=True)
class Document:
    """A review or an article."""

    id: str
    text: str
    rating: float | None = None
    """Stars from 1 to 5, whichever scale the file used."""
    polarity: Polarity | None = None
    title: str | None = None
    product: str | None = None
    date: datetime.date | None = None
    topic: str | None = None
    sentences: tuple[SentenceSpan, ...] | None = None
    """Where given, the text is never split again."""
    opinions: tuple[OpinionSpan, ...] = ()
    """The outermost of Ku's tags."""
    query: str | None = None
    """The title of the topic, once topics are joined."""
    grade: int | None = None
    """The document's grade for the topic, once judgements are joined."""
    metadata: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """The columns that have no role, as JSON values."""
    sections: tuple[TextSection, ...] = ()
    """Where the text was put together from columns. An empty line parts them."""
    recommendation: float | None = None
    """The answer as it was given on a scale from 0 to 10, such as "would you recommend us?"."""
    language: str | None = field(default=None, compare=False)
    """An ISO 639-1 code. A model fills it in where it is missing, and the document stays equal."""

    def __post_init__(self) -> None:
        rating = self.rating
        if rating is None or (type(rating) in (float, int) and 1 <= rating <= 5):
            return
        is_number = isinstance(rating, SupportsFloat) and not isinstance(rating, bool)
        if not is_number or not (math.isnan(rating) or 1 <= rating <= 5):
            raise ValueError(
                f"The rating of document {self.id!r} is {rating!r}, not a number from 1 to 5. "
                "Map other scales onto those stars, and give None for no rating."
            )
        # A frame holds NumPy's numbers, and NaN for an empty cell.
        object.__setattr__(self, "rating", None if math.isnan(rating) else float(rating))


@dataclass(frozen=True, slots=True)
class Topic:
    """A TREC or NTCIR search topic."""

    id: str
    title: str | None = None
    description: str | None = None
    narrative: str | None = None
    concepts: tuple[str, ...] = ()
    fields: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Every other field, under its tag in lower case."""


@dataclass(frozen=True, slots=True)
class Judgement:
    """How well a document, or one of its sentences, answers a topic."""

    topic: str
    document: str
    grade: int
    sentence: str | None = None


Record = Document | Topic | Judgement
