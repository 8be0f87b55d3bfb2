"""How the words of one sentence lean, so that each thing in it can be judged apart."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from opinionkit.text.language import Language
from opinionkit.text.sentence import Token

_NEGATION_REACH = 3
_NEGATED_PRAISE = -0.5
""""Not great" is milder than "terrible"."""
_FEWEST_BEFORE_A_TURN = 2


class Side(NamedTuple):
    """A stretch of a sentence between its contrasts, such as "but"."""

    number: int
    leaning: float
    """The summed rating of its words, or 0 if it is the sentence's only side."""
    doubted_from: int
    """The position of its first "would", "if" or negator, after which a word may not hold."""


class Stances:
    def __init__(self, language: Language, word_ratings: Mapping[str, float]) -> None:
        self._ratings = word_ratings
        self._negators = language.words("negators")
        self._cancellers = language.words("negation_cancellers")
        self._doubts = self._negators | language.words("irrealis")
        self._concessions = language.words("concessions")
        self._turns = language.words("contrasts") | self._concessions

    def rating(self, word: Token) -> float:
        """Out of context."""
        return self._ratings.get(word.norm) or self._ratings.get(word.lemma, 0.0)

    def tone(self, word: Token, tokens: Sequence[Token]) -> float:
        """Its rating after negation."""
        rating = self.rating(word)
        if not rating or not self.negator(word, tokens):
            return rating
        return _NEGATED_PRAISE * rating if rating > 0 else -rating

    def negator(self, word: Token, tokens: Sequence[Token]) -> Token | None:
        for token in reversed(tokens[max(word.i - _NEGATION_REACH, 0) : word.i]):
            if token.norm in self._negators and tokens[token.i + 1].norm not in self._cancellers:
                # In "no power left" it belongs to the noun.
                return None if (token.pos, word.pos) == ("DET", "VERB") else token
            if token.pos in ("PUNCT", "CCONJ"):
                break
        return None

    def is_asserted(self, word: Token, tokens: Sequence[Token], side: Side) -> bool:
        """Whether the word, with its negator, is claimed to hold."""
        first = word.i
        if negator := self.negator(word, tokens):
            first = negator.i - (word.pos == "VERB")  # "It would not charge" is a fact.
        return first <= side.doubted_from and tokens[-1].text not in "?？"

    def is_negator(self, word: Token) -> bool:
        return word.norm in self._negators

    def sides(self, tokens: Sequence[Token]) -> list[Side]:
        """For each token."""
        cuts = [token.i for token in tokens[_FEWEST_BEFORE_A_TURN:-1] if token.norm in self._turns]
        if tokens and tokens[0].norm in self._concessions:
            cuts = sorted({*cuts, *[token.i for token in tokens if token.text in ",，"][:1]})
        sides: list[Side] = []
        for number, end in enumerate([*cuts, len(tokens)]):
            words = tokens[len(sides) : end]
            leaning = sum(self.tone(word, tokens) for word in words) if cuts else 0.0
            doubt = next((word.i for word in words if word.norm in self._doubts), end)
            sides += [Side(number, leaning, doubt)] * len(words)
        return sides
