"""The words with which a writer announces a complaint or concedes a good point."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from opinionkit import Expert, Phrase, Sentence, Token

_LISTS = {"complaint_cues": -1.0, "praise_cues": 1.0}
_FILLERS = ("ADJ", "ADV")
_NEGATION_REACH = 5
_SUBJECTIVITY = 1.0


class Cue(NamedTuple):
    rest: Sequence[frozenset[str]]
    """The words that may stand in each place after the first."""
    rating: float


class Cues(Expert):
    """Finds "my only complaint" and "on the plus side", which go against their review's stars.

    A model that learns from stars takes the first for praise, since pleased reviewers write it.
    For the same reason this expert has no features: pair it with a label.
    """

    name = "cues"
    judges_by = "its words"

    def phrases(self, sentence: Sentence) -> Iterator[Phrase]:
        tokens, cues, taken = sentence.tokens, self._cues_by_first_word, 0
        for start, token in enumerate(tokens):
            for rest, rating in cues.get(token.norm, ()):
                end = _match(tokens, start + 1, rest)
                if end and start >= taken and not self._negated(tokens, start):
                    taken = end
                    span = tokens[start:end]
                    yield Phrase(span, rating=rating, features={}, subjectivity=_SUBJECTIVITY)

    def _negated(self, tokens: Sequence[Token], start: int) -> bool:
        for token in reversed(tokens[max(start - _NEGATION_REACH, 0) : start]):
            if token.pos in ("PUNCT", "CCONJ"):
                break
            if token.norm in self.language.words("negators"):
                return True
        return False

    @cached_property
    def _cues_by_first_word(self) -> dict[str, list[Cue]]:
        cues: dict[str, list[Cue]] = {}
        for name, rating in _LISTS.items():
            for entry in sorted(self.language.words(name)):
                first, *rest = (frozenset(place.split("|")) for place in entry.split())
                for word in first:
                    cues.setdefault(word, []).append(Cue(rest, rating))
        return cues


def _match(tokens: Sequence[Token], position: int, places: Sequence[frozenset[str]]) -> int | None:
    """Where the words end. One adjective or adverb may come before each: "only real gripe"."""
    for words in places:
        for token in tokens[position : position + 2]:
            position += 1
            if token.norm in words or token.lemma in words:
                break
            if token.pos not in _FILLERS:
                return None
        else:
            return None
    return position
