"""The base of experts that are too slow for every sentence of a large corpus."""

import logging
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from pydantic import NonNegativeInt

from opinionkit import Corpus, Expert, Options, Phrase, Review, Sentence

log = logging.getLogger(__name__)


class BudgetOptions(Options):
    budget: NonNegativeInt = 20_000
    """The most distinct sentences to rate in a fit, beginning with those asked for. A saved model
    rates every sentence that it is given."""
    sample: NonNegativeInt = 1_000
    """How many of the sentences that are only learned from to rate too, within the budget."""


class BudgetedExpert(Expert):
    """Abstains on the sentences that its budget leaves out."""

    _passed_over: frozenset[int] = frozenset()
    _last_sampled = -1

    def rate(self, sentences: Sequence[Sentence]) -> Iterable[Phrase]:
        """One phrase for each sentence."""
        raise NotImplementedError

    def title(self) -> str:
        """What messages call it."""
        return f"The expert '{self.name}'"

    def fit(self, corpus: Corpus) -> None:
        asked: set[int] = set()
        rest: set[int] = set()
        for found in corpus.map(_draws, "Sampling"):
            for requested, draw in found:
                (asked if requested else rest).add(draw)
        budget = self.options.budget
        self._passed_over = frozenset(sorted(asked)[budget:])
        sample = min(self.options.sample, max(budget - len(asked), 0))
        self._last_sampled = max(sorted(rest)[:sample], default=-1)
        if self._passed_over:
            log.info(
                f"{self.title()} rates {budget:,} of {len(asked):,} sentences. "
                "Raise its `budget` to rate more."
            )

    def state(self) -> Mapping[str, Any]:
        """Nothing, since the sample holds for one corpus only."""
        return {}

    def phrases(self, sentence: Sentence) -> Iterable[Phrase]:
        return next(self.batch([sentence]))

    def batch(self, sentences: Sequence[Sentence]) -> Iterator[list[Phrase]]:
        chosen = [self.covers(sentence) for sentence in sentences]
        wanted = [sentence for sentence, yes in zip(sentences, chosen, strict=True) if yes]
        rated = iter(self.rate(wanted) if wanted else ())
        return ([next(rated)] if yes else [] for yes in chosen)

    def covers(self, sentence: Sentence) -> bool:
        """Whether the budget reaches this sentence."""
        if not sentence.tokens:
            return False
        if sentence.requested:
            return not self._passed_over or draw(sentence.plain) not in self._passed_over
        return draw(sentence.plain) <= self._last_sampled


def draw(text: str) -> int:
    """A sentence's place in the sample. It depends on the text alone, so that a larger budget or
    corpus reuses what was cached."""
    encoded = text.encode()
    return zlib.crc32(encoded) << 32 | zlib.adler32(encoded)


def _draws(reviews: Sequence[Review]) -> list[tuple[bool, int]]:
    return [(s.requested, draw(s.plain)) for review in reviews for s in review.sentences]
