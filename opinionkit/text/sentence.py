"""Analysed text, as plugins see it."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, overload

from opinionkit.text.cleaning import clean
from opinionkit_corpora import Polarity, TextSection


class Token(NamedTuple):
    """A word or punctuation mark, with spaCy's analysis of it."""

    i: int
    """Its position in the sentence."""
    text: str
    """As typed, but with HTML entities decoded and curly quotes made straight."""
    norm: str
    """In lower case and with contractions spelt out: "n't" and "nt" are "not"."""
    lemma: str
    """The dictionary form, in lower case."""
    pos: str
    """The universal part of speech, such as ADJ."""
    tag: str
    """The pipeline's fine tag, such as JJS."""
    dep: str
    """Its relation to its head, such as nsubj."""
    head: int
    """The position of its head. A root is its own head."""
    start: int
    """With `end`, its offsets in the sentence's text."""
    end: int


class Header(NamedTuple):
    """What a review's row says beside its text, but for its stars and labels."""

    id: str = ""
    title: str | None = None
    product: str | None = None
    date: datetime.date | None = None
    topic: str | None = None
    metadata: Mapping[str, Any] = {}
    """Every other column, by its name."""
    sections: Sequence[TextSection] = ()
    """Where the text was put together from several columns, such as pros and cons."""
    language: str | None = None
    """An ISO 639-1 code."""


@dataclass(frozen=True, slots=True, eq=False)
class Sentence:
    """A sequence of tokens.

    It carries neither stars nor gold labels, so neither can leak.
    """

    text: str
    tokens: tuple[Token, ...] = field(repr=False)
    """Empty if every plugin of the run needs only `sentences`."""
    index: int
    """Its position in the review."""
    start: int
    """With `end`, its offsets in `review_text`."""
    end: int
    review_text: str = field(repr=False)
    siblings: Sequence["Sentence"] = field(repr=False)
    """All sentences of the review, this one included."""
    requested: bool = field(repr=False)
    """False if it is only learned from, and nobody will read its result."""
    header: Header = field(default=Header(), repr=False)
    """The review's title, product, date and other columns."""

    @property
    def plain(self) -> str:
        """The text as the parser read it: on one line, and without HTML tags or entities."""
        return clean(self.text)[0]

    def locate(self, start: int, end: int) -> slice:
        """The characters of `text` that `plain[start:end]` came from, as a phrase's span."""
        origins = clean(self.text)[1]
        return slice(origins[start], origins[end])

    def __len__(self) -> int:
        return len(self.tokens)

    def __iter__(self) -> Iterator[Token]:
        return iter(self.tokens)

    def __contains__(self, token: object) -> bool:
        if isinstance(token, str):
            # No token equals a string, so the answer would be no for every sentence.
            raise TypeError(f"a Sentence holds tokens, so look for {token!r} in sentence.text")
        return token in self.tokens

    @overload
    def __getitem__(self, key: int) -> Token: ...
    @overload
    def __getitem__(self, key: slice) -> tuple[Token, ...]: ...
    def __getitem__(self, key: int | slice) -> Token | tuple[Token, ...]:
        return self.tokens[key]

    def children(self, token: Token) -> list[Token]:
        """The tokens whose head is `token`."""
        i = token.i
        return [child for child in self.tokens if child.head == i != child.i]


@dataclass(frozen=True, slots=True, eq=False)
class Review:
    """An analysed document, for plugins that learn from the corpus."""

    id: str
    text: str
    title: str | None
    rating: float | None
    """Its stars, from -2 to +2."""
    polarity: Polarity | None
    weight: float
    """Counting each review this often evens out a corpus that is mostly of one polarity."""
    sentences: Sequence[Sentence]
    header: Header = Header()  # noqa: RUF009 (a tuple)
    """Its title, product, date and other columns."""
