"""The base predictors of section 3."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any

from opinionkit.analysis.corpus import Corpus
from opinionkit.analysis.text import Sentence, Token
from opinionkit.interfaces.plugin import Plugin
from opinionkit.scale import POLARITIES, SIGNS
from opinionkit_corpora import Polarity

MAX_MAGNITUDE = 1e9
"""Beyond it a number counts as infinite, since the solver sums squares in single precision."""


@dataclass(slots=True)
class Phrase:
    """Words that carry an opinion, and what an expert makes of them."""

    span: Token | Sequence[Token] | Sentence
    """A token, several tokens, or the whole sentence."""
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

    def __post_init__(self) -> None:
        # Checked here, so that an error points at the line of the plugin that is at fault.
        if not isinstance(self.span, (Token, Sentence)):
            self.span = _as_tokens(self.span)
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
        """The span as a sequence, whichever way it was given."""
        span = self.span
        if isinstance(span, Token):
            return (span,)
        return span.tokens if isinstance(span, Sentence) else span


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


def _as_tokens(span: Any) -> Sequence[Token]:
    tokens = tuple(span) if isinstance(span, Iterable) else (span,)
    if tokens and not isinstance(tokens[0], Token):
        raise TypeError(
            f"the span is {span!r:.60}. Give a token, a slice like sentence[2:4], or the sentence."
        )
    return tokens


class Expert(Plugin):
    """Finds phrases that carry an opinion. Only `phrases`, or else `batch`, must be written."""

    def phrases(self, sentence: Sentence) -> Iterable[Phrase]:
        """The sentence's phrases. To abstain, yield none."""
        if type(self).batch is Expert.batch:
            raise NotImplementedError(
                f"{type(self).__name__} needs a phrases(self, sentence) method"
            )
        (found,) = self.batch([sentence])
        return found

    def batch(self, sentences: Sequence[Sentence]) -> Iterable[Iterable[Phrase]]:
        """The phrases of each sentence in turn. Override it where many at once are faster."""
        return map(self.phrases, sentences)

    def verdict(self, phrases: Sequence[Phrase]) -> float | Polarity | None:
        """The expert's own prediction for a sentence in which it found these phrases.

        By default it is their mean rating or, if they have none, the balance of their polarities.
        """
        if ratings := [phrase.rating for phrase in phrases if phrase.rating is not None]:
            return sum(ratings) / len(ratings)
        if signs := [SIGNS[phrase.polarity] for phrase in phrases if phrase.polarity is not None]:
            return POLARITIES[(sum(signs) > 0) - (sum(signs) < 0)]
        return None

    def fit(self, corpus: Corpus) -> None:
        """Learn from the reviews, and read any files that the options name."""

    def state(self) -> Mapping[str, Any]:
        """What `fit` learned or read, as JSON values and NumPy arrays, for a saved model."""
        return {}

    def restore(self, state: Mapping[str, Any]) -> None:
        """Take back a `state`, in place of `fit`."""

    def learned(self) -> Mapping[str, float]:
        """The words and phrases that `fit` learned from the corpus, each with its rating."""
        return {}

    def word_ratings(self) -> Mapping[str, float]:
        """The opinion words that the expert knows, in lower case, each with its rating."""
        return {}
