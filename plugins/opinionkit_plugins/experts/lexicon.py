"""Looking up opinion words and expressions in a sentence."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from opinionkit import Token

ANY = ""
"""The part of speech of an entry that holds for all."""

_FUNCTION_POS = frozenset({"ADP", "AUX", "CCONJ", "DET", "NUM", "PART", "PRON", "SCONJ"})
_SLOT_SEPARATOR = re.compile(r"[_ ]+|(?<=\w)(-)(?=\w)")
_EXPRESSION = re.compile(r"[\w)\]?#$][_ ][\w(\[#$]|\w-\w")
_SLOT_NAMES = {
    "INT": {"ADV", "ADJ"},
    "PER": {"PRON", "PROPN"},
    "NP": {"PRON", "PROPN", "NOUN"},
    "n't": {"not"},
}
_MAX_OPTIONAL_SLOTS = 4
_MAX_HEADLINE = 12


class Entry(NamedTuple):
    """A word or an expression, with its rating from -2 to +2. Zero means no opinion."""

    term: str
    pos: str
    rating: float


class Match(NamedTuple):
    """An entry found in a sentence, from the token at `first` to that at `last`."""

    term: str
    rating: float
    root: Token
    first: int
    last: int


class _Pattern(NamedTuple):
    entry: Entry
    slots: tuple[frozenset[str], ...]
    root: int


class Lexicon:
    """Entries, indexed for one pass over a sentence. A later entry replaces an earlier one."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._words: dict[str, dict[str, float]] = {}
        self._patterns: dict[str, list[_Pattern]] = {}
        expressions = {}
        for entry in entries:
            term, pos, rating = entry
            if not term.isalpha() and _EXPRESSION.search(term):
                expressions[term] = entry
            if pos == ANY:
                self._words[term] = {ANY: rating}
            else:
                self._words.setdefault(term, {})[pos] = rating
        patterns = [pattern for entry in expressions.values() for pattern in _patterns(entry)]
        # The longest is tried first, and of two that are as long, the later.
        for pattern in sorted(patterns, key=lambda pattern: len(pattern.slots))[::-1]:
            for word in pattern.slots[pattern.root]:
                self._patterns.setdefault(word, []).append(pattern)
        self._keys = self._words.keys() | self._patterns.keys()

    def ratings(self) -> dict[str, float]:
        """Each single opinion word, with its strongest rating."""
        strongest = {word: max(by_pos.values(), key=abs) for word, by_pos in self._words.items()}
        return {word: r for word, r in strongest.items() if r and not {" ", "_"} & set(word)}

    def find(self, tokens: Sequence[Token]) -> list[Match]:
        """The entries in a sentence, in order. An expression hides the words within it."""
        keys = self._keys
        matches: list[Match] = []
        free = 0
        for token in [token for token in tokens if token.norm in keys or token.lemma in keys]:
            if token.i < free:
                continue
            if match := self._expression(tokens, token, free):
                while matches and matches[-1].last >= match.first:
                    matches.pop()
                free = match.last + 1
            else:
                match = self._word(tokens, token)
            if match and match.rating:
                matches.append(match)
        return matches

    def _word(self, tokens: Sequence[Token], token: Token) -> Match | None:
        pos = token.pos
        if pos in _FUNCTION_POS or (pos == "PROPN" and _is_name(tokens, token)):
            return None
        for word in (token.norm, token.lemma):
            if by_pos := self._words.get(word):
                rating = by_pos.get(pos, by_pos.get(ANY))
                if rating is not None:
                    return Match(word, rating, token, token.i, token.i)
        return None

    def _expression(self, tokens: Sequence[Token], root: Token, free: int) -> Match | None:
        patterns = self._patterns.get(root.norm, [])
        if root.lemma != root.norm:
            patterns = patterns + self._patterns.get(root.lemma, [])
        for entry, slots, offset in patterns:
            first = root.i - offset
            if first < free or first + len(slots) > len(tokens):
                continue
            for i, slot in enumerate(slots, first):
                token = tokens[i]
                if slot.isdisjoint((token.norm, token.lemma, token.pos, token.tag)):
                    break
            else:
                return Match(entry.term, entry.rating, root, first, first + len(slots) - 1)
        return None


def _is_name(tokens: Sequence[Token], token: Token) -> bool:
    """Whether its capital marks a name, as it does not in a headline: "The Worst Buy Ever"."""
    if not token.i or not token.text.istitle():
        return False
    if len(tokens) > _MAX_HEADLINE:
        return True
    return any(it.text.islower() and it.pos not in _FUNCTION_POS for it in tokens)


def _patterns(entry: Entry) -> Iterator[_Pattern]:
    """The rows of tokens that an expression such as `(make)_[no|little]_real?_sense` stands for.

    The root is the word in round brackets, or else the longest. Capitals name a tag.
    """
    parts = [part for part in _SLOT_SEPARATOR.split(entry.term) if part]
    root = max(range(len(parts)), key=lambda i: (parts[i][0] == "(", len(parts[i])))
    optional = [i for i, part in enumerate(parts) if "?" in part and i != root]
    optional = optional[:_MAX_OPTIONAL_SLOTS]
    for size in range(len(optional) + 1):
        for dropped in itertools.combinations(optional, size):
            kept = [i for i in range(len(parts)) if i not in dropped]
            yield _Pattern(entry, tuple(_slot(parts[i]) for i in kept), kept.index(root))


def _slot(part: str) -> frozenset[str]:
    names = part.strip("()[]#?").lstrip("$").split("|")
    return frozenset(word for name in names for word in _SLOT_NAMES.get(name, {name}))
