"""A language's words for aspects: which name the same one, and which name none."""

import re
from collections.abc import Iterable
from itertools import combinations

from opinionkit.text.language import Language

_SEPARATORS = re.compile(r"[\W_]+")
_MAX_NAME_WORDS = 4


class Vocabulary:
    """Turns words into keys, under which an aspect's spellings, inflections and synonyms meet."""

    def __init__(self, language: Language) -> None:
        self._fold = language.fold
        self._plural_endings = language.lists.get("plural_endings", [])
        self._synonyms: dict[str, str] = {}
        for line in language.lists.get("aspect_synonyms", ()):
            spellings = [self._spelling([term]) for term in line.split(",")]
            self._synonyms |= dict.fromkeys(spellings, spellings[0])
        self.cues = {
            cue.strip(): name.strip()
            for name, _, cues in (
                line.partition(":") for line in language.lists.get("aspect_cues", ())
            )
            for cue in cues.split(",")
        }
        """For a word such as "slow", the name of the aspect that it implies."""
        self.cue_heads = {cue.removeprefix("! ").partition(" ")[0] for cue in self.cues}
        self.stops = {self.key([noun]) for noun in language.words("aspect_stop_nouns")}
        self.wholes = {self.key([noun]) for noun in language.words("whole_nouns")}

    def key(self, words: Iterable[str]) -> str:
        spelling = self._spelling(words)
        return self._synonyms.get(spelling, spelling)

    def name_keys(self, name: str) -> set[str]:
        """Of the runs of words in a product's name. A long title lists parts too, so has none."""
        words = _SEPARATORS.split(name.lower())
        if len(words) > _MAX_NAME_WORDS:
            return set()
        return {self.key(words[i:j]) for i, j in combinations(range(len(words) + 1), 2)}

    def is_listed(self, words: Iterable[str]) -> bool:
        return self._spelling(words) in self._synonyms

    def _spelling(self, words: Iterable[str]) -> str:
        spelling = _SEPARATORS.sub("", self._fold("".join(words)))
        # The lemmatiser leaves the plural on whatever it takes for a name, and docks "lens".
        for ending in self._plural_endings:
            if len(spelling) > len(ending) + 1:
                spelling = spelling.removesuffix(ending)
        return spelling
