"""All that a run computed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from opinionkit.base.errors import OpinionKitError, suggest
from opinionkit.base.folders import Scratch
from opinionkit.config.schema import Config
from opinionkit.config.themes import Theme
from opinionkit.engine.results import Scores
from opinionkit.store.database import Database, Session
from opinionkit.store.manifest import Manifest, Seal
from opinionkit.store.scores import read_documents, read_scores
from opinionkit.text.language import Language
from opinionkit_corpora import Document
from opinionkit_corpora.values.folding import folded

SCALES = ("rating", "recommendation")
_ROLES = {
    **{it: f"nullif({it}, '')" for it in ("id", "title", "product", "topic", "language")},
    "date": "date::VARCHAR",
    **{it: f"replace(round({it}, 2)::VARCHAR || ' ', '.0 ', ' ').rtrim()" for it in SCALES},
}
_BLOCK = 4096


class Column(NamedTuple):
    name: str
    sql: str
    """Its value as text, in a query on `documents`. It holds nothing that a user wrote."""


@dataclass(frozen=True, eq=False)
class Tables:
    """As they stood at one moment: an `add` makes new ones."""

    folder: Path
    """It holds the parts and `sentences.jsonl`."""
    manifest: Manifest
    config: Config
    record: Mapping[str, Any]
    language: Language
    scratch: Scratch | None = field(default=None, repr=False)
    """The folder's owner, for a run that is not saved."""

    @property
    def themes(self) -> tuple[Theme, ...]:
        return self.manifest.themes

    @property
    def nouns(self) -> bool:
        return self.manifest.nouns

    @property
    def own_columns(self) -> tuple[str, ...]:
        return self.manifest.columns

    @property
    def reviews(self) -> int:
        return self.manifest.count("documents")

    @property
    def sentences(self) -> int:
        return self.manifest.count("sentences")

    @property
    def batch(self) -> int:
        """The latest: 0 is the run itself, and each `add` takes the next."""
        return self.manifest.parts[-1].batch

    @cached_property
    def columns(self) -> dict[str, str]:
        """The SQL of each column of the reviews, by the name that users give."""
        own = {
            f"metadata.{name}" if name in _ROLES else name: f"c{number}"
            for number, name in enumerate(self.own_columns)
        }
        return _ROLES | {"batch": "batch::VARCHAR"} | own

    def column(self, name: str) -> Column:
        """Whichever letter case and separators the name was typed with."""
        alike = [it for it in self.columns if _spelling(it) == _spelling(name)]
        if name in alike or len(alike) == 1:
            name = name if name in alike else alike[0]
            return Column(name, self.columns[name])
        longer = next((it for it in self.columns if _spelling(name) in _spelling(it)), name)
        raise OpinionKitError(f"The run has no column '{name}'. {suggest(longer, self.columns)}")

    def header(self, results: Seal) -> dict[str, Any]:
        """The content of `run.json`."""
        counts = {"documents": self.reviews, "sentences": self.sentences}
        return {**self.record, **counts, "seal": results, "tables": self.manifest.model_dump()}

    def session(self) -> Session:
        return Session(self._database)

    def blocks(self) -> Iterator[tuple[int, range]]:
        """The reviews, a few thousand at a time, with their batch."""
        first = 0
        for part in self.manifest.parts:
            stop = first + part.rows["documents"]
            for start in range(first, stop, _BLOCK):
                yield part.batch, range(start, min(start + _BLOCK, stop))
            first = stop

    def documents(self, reviews: Sequence[int]) -> list[Document]:
        """In ascending order."""
        return read_documents(self.session(), reviews)

    def scores(self, reviews: Sequence[int]) -> Scores:
        """In ascending order."""
        return read_scores(self.session(), reviews, self.themes)

    @cached_property
    def _database(self) -> Database:
        return Database(self.folder, self.manifest)


def _spelling(name: str) -> str:
    return re.sub(r"[\s_-]+", "", folded(name))
