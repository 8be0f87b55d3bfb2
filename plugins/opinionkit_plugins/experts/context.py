"""What the rest of a review suggests about a sentence."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import opinionkit
from opinionkit import Expert, Phrase, Sentence

_NEIGHBOUR = 0.3
_REVIEW = 1 - 2 * _NEIGHBOUR
_ACROSS_CONTRAST = -1.0
_OPENING_LENGTH = 2
_TRUST = 2
"""With this many other sentences, a review's mean counts for half."""
_LATENESS = 0.6
"""Reviews tend to describe first and to judge afterwards."""


class Context(Expert):
    """Expects a sentence to lean as those around it do, unless a "but" or "however" parts them.

    The sentence's own rating stands in for context that it lacks, so a short review is not
    pulled towards zero, nor ruled by one neighbour.
    """

    name = "context"
    judges_by = "the sentences around it"

    class Options(opinionkit.Options):
        experts: list[str] = ["ngrams"]  # noqa: RUF012 (pydantic copies it)
        """The experts that rate the sentences. Their phrases are averaged."""

    options: Options

    def requires(self) -> Sequence[str]:
        return self.options.experts

    def phrases(self, sentence: Sentence) -> Iterable[Phrase]:
        return next(self.batch([sentence]))

    def batch(self, sentences: Sequence[Sentence]) -> Iterator[list[Phrase]]:
        reviews = list({id(it.siblings): it.siblings for it in sentences}.values())
        everything = [sentence for review in reviews for sentence in review]
        answers = [self.experts[name].batch(everything) for name in self.options.experts]
        found = ([it for phrases in each for it in phrases] for each in zip(*answers, strict=True))
        expected = {id(it): list(self._review(it, [next(found, []) for _ in it])) for it in reviews}
        return (expected[id(sentence.siblings)][sentence.index] for sentence in sentences)

    def _review(
        self, sentences: Sequence[Sentence], found: Sequence[Sequence[Phrase]]
    ) -> Iterator[list[Phrase]]:
        ratings = [_mean(phrase.rating for phrase in phrases) for phrases in found]
        odds = [_mean(phrase.subjectivity for phrase in phrases) for phrases in found]
        links = [_ACROSS_CONTRAST if self._turns(it) else 1.0 for it in sentences]
        all_ratings, all_odds, last = sum(ratings), sum(odds), len(sentences) - 1
        for i, own in enumerate(ratings):
            before = links[i] * ratings[i - 1] if i else own
            after = links[i + 1] * ratings[i + 1] if i < last else own
            mean = (all_ratings + (_TRUST - 1) * own) / (last + _TRUST)
            rating = _NEIGHBOUR * (before + after) + _REVIEW * mean
            subjectivity = (all_odds - odds[i] + _LATENESS * (i - last / 2)) / (last + _TRUST)
            phrase = Phrase(sentences[i], rating=rating, features={}, subjectivity=subjectivity)
            yield [phrase] if found[i] else []

    def _turns(self, sentence: Sentence) -> bool:
        opening = sentence.tokens[:_OPENING_LENGTH]
        return any(token.norm in self._turning_words for token in opening)

    @cached_property
    def _turning_words(self) -> frozenset[str]:
        return self.language.words("contrasts") | self.language.words("sentence_turns")


def _mean(values: Iterable[float | None]) -> float:
    given = [value for value in values if value is not None]
    return sum(given) / len(given) if given else 0.0
