"""What stands around a word in its clause: intensifiers, negators and irrealis markers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from opinionkit import Language, Token

_REACH = 12
"""How many tokens a search passes, which keeps text without punctuation linear."""

_CONTEXT_WORDS = 2
_NOUNS = frozenset({"NOUN", "PROPN"})
_TRANSPARENT_POS = frozenset({"ADJ", "ADV", "AUX", "DET", "PART", "PRON", "PUNCT"})


class Intensifier(NamedTuple):
    name: str
    share: float
    tokens: Sequence[Token]


class Clause(NamedTuple):
    """The part of a clause that leads up to a word."""

    negator: Token | None
    irrealis: list[Token]
    context: list[str]
    """The nearest words that play no other part and are not nouns (section 4.4)."""
    opener: str
    """The connective or mark that begins it, if any."""


class Grammar:
    """Reads clauses with the word lists of one language."""

    def __init__(self, language: Language, intensifiers: Mapping[str, float] | None = None) -> None:
        words = language.words
        self.intensifiers = {**language.intensifiers, **(intensifiers or {})}
        self.negators = words("negators")
        self.definites = words("definites")
        self._intensifier_ends = {name.rpartition(" ")[2] for name in self.intensifiers}
        self._pairs = words("negating_pairs")
        self._pair_ends = {pair.rpartition(" ")[2] for pair in self._pairs}
        self._comparing = words("comparing_negators")
        self._comparisons = words("comparisons")
        self._cancellers = words("negation_cancellers")
        self._bridges = words("negation_bridges")
        self._irrealis = words("irrealis")
        self._boundaries = words("connectives") | words("contrasts") | words("concessions")
        self._subjects = words("subject_labels")

    def intensifiers_before(self, tokens: Sequence[Token], end: int) -> list[Intensifier]:
        """The chain of intensifiers that ends just before position `end`, nearest first."""
        chain: list[Intensifier] = []
        while end and tokens[end - 1].norm in self._intensifier_ends and len(chain) < _REACH:
            for start in range(max(end - 3, 0), end):
                name = " ".join([token.norm for token in tokens[start:end]])
                if name in self.intensifiers:
                    chain.append(Intensifier(name, self.intensifiers[name], tokens[start:end]))
                    end = start
                    break
            else:
                break
        return chain

    def closing_intensifiers(self, tokens: Sequence[Token], verb: int) -> list[Intensifier]:
        """The intensifiers that end a verb's clause: "like it very much"."""
        end = verb + 1
        for token in tokens[end : end + _REACH]:
            if token.pos == "PUNCT" or token.norm in self._boundaries:
                if token.norm not in self.intensifiers:
                    break
            elif token.pos == "VERB":
                return []
            end += 1
        return [it for it in self.intensifiers_before(tokens, end) if it.tokens[0].i > verb]

    def clause(self, tokens: Sequence[Token], word: Token, start: int) -> Clause:
        """Search leftwards from position `start`, where the phrase around `word` begins."""
        negator = None
        settled = False
        irrealis: list[Token] = []
        context: list[str] = []
        for token in reversed(tokens[start - _REACH if start > _REACH else 0 : start]):
            norm = token.norm
            if norm in self.negators:
                if not settled and self._negates(tokens, token, word, start):
                    negator, settled = token, True
            elif norm in self._pair_ends and (first := self._pair_before(tokens, token)):
                if not settled and self._reaches(tokens[token.i + 1 : start], word):
                    undone = first.i and tokens[first.i - 1].norm in self.negators
                    negator, settled = None if undone else first, True
            elif norm in self._irrealis:
                irrealis.append(token)
                if norm in self._boundaries:
                    return Clause(negator, irrealis, context, norm)
            elif norm in self._boundaries:
                return Clause(negator, irrealis, context, norm)
            elif token.pos == "PUNCT" or token.dep == "punct":
                if not _is_hyphen(tokens, token):
                    return Clause(negator, irrealis, context, norm)
            elif (
                len(context) < _CONTEXT_WORDS
                and token.pos not in _NOUNS
                and norm not in self.intensifiers
            ):
                context.append(norm)
        return Clause(negator, irrealis, context, "")

    def _pair_before(self, tokens: Sequence[Token], last: Token) -> Token | None:
        """The first word of the negating pair, such as "far from", that `last` completes."""
        first = tokens[last.i - 1]
        return first if last.i and f"{first.lemma} {last.norm}" in self._pairs else None

    def _negates(self, tokens: Sequence[Token], negator: Token, word: Token, start: int) -> bool:
        following = tokens[negator.i + 1]
        if following.norm in self._cancellers and following is not word:
            return False
        if negator.norm in self._comparing:
            reach = " ".join(["", *(token.norm for token in tokens[negator.i : word.i + 1]), ""])
            if any(f" {comparison} " in reach for comparison in self._comparisons):
                return False
        # "None of the keys work", "no scene is memorable".
        for subject in (negator, tokens[negator.head]):
            if subject.dep in self._subjects and negator.i <= subject.i < word.i:
                if subject.head in (word.i, word.head):
                    return True
                break
        return self._reaches(tokens[negator.i + 1 : start], word)

    def _reaches(self, between: Sequence[Token], word: Token) -> bool:
        """Whether a negation carries over the tokens that part it from `word`."""
        content = [
            token
            for token in between
            if token.pos not in _TRANSPARENT_POS and token.lemma not in self._bridges
        ]
        if not content:
            return True
        if len(content) > 1:
            return False
        if content[0].pos in _NOUNS:
            return content[0].head == word.i
        # "Does not take good pictures", but not "do not miss this good film".
        return content[0].pos == "VERB" and self.definites.isdisjoint(t.norm for t in between)


def _is_hyphen(tokens: Sequence[Token], token: Token) -> bool:
    i = token.i
    return (
        token.text == "-" and i > 0 and tokens[i - 1].end == token.start == tokens[i + 1].start - 1
    )
