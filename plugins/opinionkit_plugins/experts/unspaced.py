"""Looking up words in a language written without spaces, where a lexicon's words and the
segmenter's tokens seldom agree."""

import re
from collections.abc import Iterable, Sequence

from opinionkit import Language, Token
from opinionkit_plugins.experts.lexicon import Entry, Lexicon, Match

_GAP = re.compile(r"\.{2,}|…+")
_MAX_TOKENS = 8


class UnspacedLexicon(Lexicon):
    """Takes the longest entry that a run of tokens spells, so 不|干净 wins over 干净."""

    def __init__(self, entries: Iterable[Entry], language: Language) -> None:
        entries = list(entries)
        super().__init__(entry for entry in entries if not _GAP.search(entry.term))
        self._beginnings = {word[:n] for word in self._words for n in range(1, len(word) + 1)}
        self._gapped: dict[str, list[tuple[str, Entry]]] = {}
        for entry in entries:
            parts = _GAP.split(entry.term.strip(".…"))
            if len(parts) > 1:
                self._gapped.setdefault(parts[0], []).append((parts[-1], entry))
        self._beginnings |= {word[:n] for word in self._gapped for n in range(1, len(word) + 1)}
        self._factors = {word: 1 + share for word, share in language.intensifiers.items()}
        self._factors |= dict.fromkeys(language.words("negators"), -1.0)

    def find(self, tokens: Sequence[Token]) -> list[Match]:
        matches = []
        free = 0
        for token in tokens:
            if token.i >= free and (match := self._longest(tokens, token) or self._glued(token)):
                free = match.last + 1
                if match.rating:
                    matches.append(match)
        return matches

    def _longest(self, tokens: Sequence[Token], first: Token) -> Match | None:
        if first.norm not in self._beginnings:
            return None
        window = tokens[first.i : first.i + _MAX_TOKENS]
        found = None
        spelt = ""
        for token in window:
            spelt += token.norm
            if spelt not in self._beginnings:
                break
            if token is first:
                found = self._word(tokens, token)
            elif by_pos := self._words.get(spelt):
                found = Match(spelt, max(by_pos.values(), key=abs), token, first.i, token.i)
            for ending, entry in self._gapped.get(spelt, ()):
                if last := _spelling(window[token.i - first.i + 1 :], ending):
                    return Match(entry.term, entry.rating, last, first.i, last.i)
        return found

    def _glued(self, token: Token) -> Match | None:
        """A word in one token with its intensifier or negator: 很好, 不好."""
        norm = token.norm
        for cut in (1, 2):
            factor, by_pos = self._factors.get(norm[:cut]), self._words.get(norm[cut:])
            if factor and by_pos and norm not in self._factors:
                rating = max(by_pos.values(), key=abs)
                # As elsewhere, a negated complaint is no praise.
                rating = 0.0 if factor < 0 and rating < 0 else factor * rating
                return Match(norm, rating, token, token.i, token.i)
        return None


def _spelling(tokens: Sequence[Token], ending: str) -> Token | None:
    """The first token of the clause that completes `ending`."""
    spelt = ""
    for token in tokens:
        if token.pos == "PUNCT":
            break
        spelt += token.norm
        if spelt.endswith(ending):
            return token
    return None
