"""A language's words for things: which of them name the same one."""

import re
from collections.abc import Iterator

from opinionkit.text.language import Language

_SEPARATORS = re.compile(r"[\W_]+")
_MAX_WORDS = 4


class Vocabulary:
    """Turns words into keys, under which a thing's spellings, plurals and synonyms meet."""

    def __init__(self, language: Language, synonyms: bool = True) -> None:
        self._fold = language.fold
        self._plural_endings = language.lists.get("plural_endings", [])
        self._attributes = language.words("aspect_attribute_nouns")
        self._synonyms: dict[str, str] = {}
        for line in language.lists.get("aspect_synonyms", ()) if synonyms else ():
            spellings = [self._spelling(term) for term in line.split(",")]
            self._synonyms |= dict.fromkeys(spellings, spellings[0])
        self.cues = {
            cue.strip(): name.strip()
            for name, _, cues in (
                line.partition(":") for line in language.lists.get("aspect_cues", ())
            )
            for cue in cues.split(",")
        }
        """For a word such as "slow", the name of the thing that it implies."""

    def key(self, text: str) -> str:
        spelling = self._spelling(text)
        return self._synonyms.get(spelling, spelling)

    def keys(self, text: str) -> Iterator[str]:
        """The text's own key, and then those of what it is a kind or a quality of."""
        yield self.key(text)
        words = text.lower().split()[-_MAX_WORDS:]
        if len(words) > 1 and words[-1] in self._attributes:
            words.pop()
        yield from (self.key("".join(words[first:])) for first in range(len(words)))

    def _spelling(self, text: str) -> str:
        spelling = _SEPARATORS.sub("", self._fold(text.lower()))
        for ending in self._plural_endings:
            if len(spelling) > len(ending) + 1:
                spelling = spelling.removesuffix(ending)
        return spelling
