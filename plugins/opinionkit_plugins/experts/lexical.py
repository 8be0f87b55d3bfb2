"""The base of the experts that start from a lexicon."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from opinionkit import ConfigError, Corpus, Expert, Options
from opinionkit_plugins.experts.lexicon import Entry
from opinionkit_plugins.experts.lexicon_files import (
    MAX_RATING,
    LexiconFile,
    read_lexicon,
    shipped_entries,
)
from opinionkit_plugins.experts.opinions import OpinionFinder


class LexiconOptions(Options):
    lexicon: Path | None = None
    """A file or folder to use in place of the shipped lexicon: SO-CAL, MPQA, Hu-Liu, NTUSD, or
    lines of word<TAB>score."""
    overlay: Path | None = None
    """A file or folder whose words are added to the lexicon, or replace its own. A score of 0
    removes a word."""


class LexicalExpert(Expert):
    """Reads the user's files once, and keeps what they held so that a model needs them no more."""

    def fit(self, corpus: Corpus) -> None:
        if not self._own_files and not shipped_entries(self.language.code):
            raise ConfigError(
                f"No lexicon ships for {self.language.name}. Give one as the `lexicon` option of "
                f"the expert '{self.name}', or leave that expert out."
            )

    def state(self) -> Mapping[str, Any]:
        return {
            "files": {
                option: {"entries": list(map(list, it.entries)), "intensifiers": it.intensifiers}
                for option, it in self._own_files.items()
            }
        }

    def restore(self, state: Mapping[str, Any]) -> None:
        vars(self).pop("_finder", None)
        self._own_files = {
            option: LexiconFile([Entry(*row) for row in it["entries"]], dict(it["intensifiers"]))
            for option, it in state["files"].items()
        }

    def __getstate__(self) -> dict[str, Any]:
        # A worker builds the index sooner than it would unpickle it.
        return {name: value for name, value in vars(self).items() if name != "_finder"}

    @cached_property
    def _own_files(self) -> dict[str, LexiconFile]:
        paths = {"lexicon": self.options.lexicon, "overlay": self.options.overlay}
        return {option: read_lexicon(path) for option, path in paths.items() if path is not None}

    @cached_property
    def _finder(self) -> OpinionFinder:
        base = self._own_files.get("lexicon") or LexiconFile(shipped_entries(self.language.code))
        overlay = self._own_files.get("overlay") or LexiconFile()
        merged = LexiconFile(
            base.entries + overlay.entries, base.intensifiers | overlay.intensifiers
        )
        return OpinionFinder(self.language, merged)


def on_scale(score: float) -> float:
    """The nearest rating from -2 to +2."""
    return MAX_RATING if score > MAX_RATING else -MAX_RATING if score < -MAX_RATING else score
