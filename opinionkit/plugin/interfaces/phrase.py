"""What an expert finds in a sentence."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from numbers import Real
from operator import index
from typing import Any

from opinionkit.text.sentence import Sentence, Token
from opinionkit_corpora import Polarity

MAX_MAGNITUDE = 1e9
"""Beyond it a number counts as infinite, since the solver sums squares in single precision."""


@dataclass(slots=True)
class Phrase:
    """Words that carry an opinion, and what an expert makes of them."""

    span: Token | Sequence[Token] | slice | Sentence
    """A token, several tokens, a slice of the sentence's `text`, or the whole sentence."""
    _: KW_ONLY
    rating: float | None = None
    """From -2 to +2, after negation and emphasis."""
    polarity: Polarity | None = None
    """For an expert that knows the direction but not the strength."""
    prior: Polarity | None = None
    """The polarity out of context: positive for "not good". By default, the phrase's own."""
    features: Mapping[str, float] | None = None
    """What the model learns weights for. By default, the rating or the polarity."""
    negators: Sequence[Token] = ()
    intensifiers: Sequence[Token] = ()
    subjectivity: float | None = None
    """Log odds that the sentence gives an opinion of the thing reviewed, in either direction."""
    target: Token | Sequence[Token] | slice | str | None = None
    """What the opinion is about: a span, of which each unbroken stretch is one target. For a target
    that is only implied, give its name, such as "price", or "" for none."""
    meaning: Any = field(default=None, compare=False, repr=False)
    """A vector that points to the opinion's theme, among the expert's own `theme_vectors`."""
    request: bool = False
    """Whether the writer asks for a change or a feature."""

    def __post_init__(self) -> None:
        # Checked here, so that an error points at the line of the plugin that is at fault.
        if not isinstance(self.span, (Token, Sentence, slice)):
            self.span = _as_tokens(self.span)
        elif isinstance(self.span, slice):
            self.span = _as_characters(self.span)
        if isinstance(self.target, slice):
            self.target = _as_characters(self.target)
        elif self.target is not None and not isinstance(self.target, (Token, str)):
            self.target = _as_tokens(self.target)
        if self.rating is not None:
            self.rating = as_number("rating", self.rating)
        if self.subjectivity is not None:
            self.subjectivity = as_number("subjectivity", self.subjectivity)
        if self.polarity is not None:
            self.polarity = as_polarity(self.polarity)
        if self.prior is not None:
            self.prior = as_polarity(self.prior)
        if self.negators and isinstance(self.negators, Token):
            self.negators = (self.negators,)
        if self.intensifiers and isinstance(self.intensifiers, Token):
            self.intensifiers = (self.intensifiers,)

    @property
    def tokens(self) -> Sequence[Token]:
        """The span as a sequence, whichever way it was given. A slice of the text has none."""
        span = self.span
        if isinstance(span, slice):
            return ()
        if isinstance(span, Token):
            return (span,)
        return span.tokens if isinstance(span, Sentence) else span


def offsets(span: Token | Sequence[Token] | slice | Sentence) -> list[tuple[int, int]]:
    """The start and end, in the sentence's text, of each unbroken stretch of a span."""
    if isinstance(span, Sentence):
        return offsets(span.tokens or slice(0, len(span.text)))
    if isinstance(span, slice):
        return [(span.start, span.stop)]
    stretches: list[tuple[int, int]] = []
    following = None
    for token in (span,) if isinstance(span, Token) else sorted(span):
        start = stretches.pop()[0] if token.i == following else token.start
        stretches.append((start, token.end))
        following = token.i + 1
    return stretches


def as_number(what: str, value: Any) -> float:
    if type(value) is not float and (not isinstance(value, Real) or isinstance(value, bool)):
        raise TypeError(f"the {what} is {value!r:.60}. Give a number, or None to abstain.")
    number = float(value)
    if not abs(number) <= MAX_MAGNITUDE:
        raise ValueError(f"the {what} is {number}. Give a finite number, or None to abstain.")
    return number


def as_polarity(value: object) -> Polarity:
    if type(value) is Polarity:
        return value
    if value not in list(Polarity):
        raise ValueError(f"{value!r:.60} is no polarity. Give 'positive', 'negative' or 'other'.")
    return Polarity(str(value))


def _as_characters(span: slice) -> slice:
    if span.stop is None or not 0 <= (span.start or 0) <= span.stop or span.step:
        raise ValueError(f"the span is {span}. Give slice(start, end), counted from 0.")
    return slice(index(span.start or 0), index(span.stop))


def _as_tokens(span: Any) -> Sequence[Token]:
    tokens = tuple(span) if isinstance(span, Iterable) else (span,)
    if tokens and not isinstance(tokens[0], Token):
        raise TypeError(
            f"the span is {span!r:.60}. Give a token, a slice like sentence[2:4], or the sentence."
        )
    return tokens
