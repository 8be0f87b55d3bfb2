"""Sentences with none of the marks of an opinion."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import opinionkit
from opinionkit import Expert, Phrase, Sentence

_SUBJECTIVITY = -1.1


class Plain(Expert):
    """Doubts that a sentence gives an opinion if it has no opinion word, adverb, negator or wish.

    Otherwise "I have had it for a month" would take the polarity of its review.
    """

    name = "plain"
    judges_by = "its words"

    class Options(opinionkit.Options):
        expert: str = "socal"
        """The expert that knows the opinion words."""

    options: Options

    def requires(self) -> Sequence[str]:
        return [self.options.expert]

    def phrases(self, sentence: Sentence) -> Iterator[Phrase]:
        marks = self._marks
        if not sentence.tokens or any(it.pos == "ADV" or it.norm in marks for it in sentence):
            return
        if not any(it.rating for it in self.experts[self.options.expert].phrases(sentence)):
            yield Phrase(sentence, features={}, subjectivity=_SUBJECTIVITY)

    @cached_property
    def _marks(self) -> frozenset[str]:
        return self.language.words("negators").union(self.language.words("irrealis"), "!?！？")
