"""The base predictors of section 3."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from opinionkit.analysis.corpus import Corpus
from opinionkit.analysis.text import Sentence, Token
from opinionkit.interfaces.plugin import Plugin
from opinionkit.scale import POLARITIES, SIGNS
from opinionkit_corpora import Polarity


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

    @property
    def tokens(self) -> Sequence[Token]:
        """The span as a sequence, whichever way it was given."""
        span = self.span
        if isinstance(span, Token):
            return (span,)
        return span.tokens if isinstance(span, Sentence) else span


class Expert(Plugin):
    """Finds phrases that carry an opinion. Only `phrases` must be written."""

    def phrases(self, sentence: Sentence) -> Iterable[Phrase]:
        """The sentence's phrases. To abstain, yield none."""
        raise NotImplementedError(f"{type(self).__name__} needs a phrases(self, sentence) method")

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

    def word_ratings(self) -> Mapping[str, float]:
        """The opinion words that the expert knows, in lower case, each with its rating."""
        return {}
