"""Finding opinions: words of a lexicon, each with its intensifiers and its negator."""

from collections.abc import Sequence
from typing import NamedTuple

from opinionkit import Language, Polarity, Token
from opinionkit_plugins.experts.clauses import Clause, Grammar, Intensifier
from opinionkit_plugins.experts.lexicon import Entry, Lexicon, Match
from opinionkit_plugins.experts.lexicon_files import LexiconFile
from opinionkit_plugins.experts.unspaced import UnspacedLexicon

_EXPECTED_RATING = 0.8
"""What it is worth that a thing does its job. Only the failure is ever scored."""


class OpinionWord(NamedTuple):
    match: Match
    intensifiers: list[Intensifier]
    start: int
    """Where it begins, with the intensifiers before it."""
    clause: Clause

    @property
    def prior(self) -> Polarity:
        return Polarity.POSITIVE if self.match.rating > 0 else Polarity.NEGATIVE

    def span(self, tokens: Sequence[Token]) -> Sequence[Token]:
        return tokens[self.match.first : self.match.last + 1]


class OpinionFinder:
    """Applies a lexicon and a language's grammar to sentences."""

    def __init__(self, language: Language, source: LexiconFile) -> None:
        self.grammar = Grammar(language, source.intensifiers)
        self._expected = language.words("expected_verbs")
        expected = [Entry(verb, "VERB", _EXPECTED_RATING) for verb in sorted(self._expected)]
        self._expected -= {entry.term for entry in source.entries if entry.rating}
        entries = [*source.entries, *(entry for entry in expected if entry.term in self._expected)]
        if language.variants:
            entries = [Entry(language.fold(term), pos, rating) for term, pos, rating in entries]
        self.lexicon = Lexicon(entries) if language.spaced else UnspacedLexicon(entries, language)

    def ratings(self) -> dict[str, float]:
        """The words that give an opinion as they stand."""
        return {w: r for w, r in self.lexicon.ratings().items() if w not in self._expected}

    def find(self, tokens: Sequence[Token]) -> list[OpinionWord]:
        """The opinions of a sentence, in order."""
        grammar = self.grammar
        opinions = []
        taken: set[int] = set()
        # From the right, so that "pretty" in "pretty bad" is known to be an intensifier.
        for match in reversed(self.lexicon.find(tokens)):
            root, start = match.root, match.first
            if root.i in taken:
                continue
            intensifiers = grammar.intensifiers_before(tokens, start)
            if intensifiers:
                start = intensifiers[-1].tokens[0].i
            clause = grammar.clause(tokens, root, start)
            if clause.negator is not None:
                taken.add(clause.negator.i)
            elif match.term in self._expected and not any(it.share < -1 for it in intensifiers):
                continue
            if intensifiers:
                taken.update(range(start, match.first))
            elif root.pos == "VERB":
                intensifiers = grammar.closing_intensifiers(tokens, match.last)
            opinions.append(OpinionWord(match, intensifiers, start, clause))
        opinions.reverse()
        return opinions
