"""The records that readers yield."""

import datetime
from dataclasses import dataclass
from enum import StrEnum


class Polarity(StrEnum):
    """The direction of an opinion. `OTHER` is neutral, mixed or off topic."""

    POSITIVE = "positive"
    OTHER = "other"
    NEGATIVE = "negative"


@dataclass(frozen=True, slots=True)
class SentenceSpan:
    """A sentence that the corpus itself marks, as offsets into its document's text."""

    start: int
    end: int
    polarity: Polarity | None = None
    rating: float | None = None
    """Graded gold, from -2 to +2."""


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
