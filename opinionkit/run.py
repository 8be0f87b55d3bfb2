"""A finished fit: its documents, the result for each sentence, and its model."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from opinionkit.analysis.corpus import Corpus
from opinionkit.config.schema import Config
from opinionkit.model import Model
from opinionkit.results import Scores, SentenceResult
from opinionkit_corpora import Document


@dataclass(frozen=True, repr=False)
class Run:
    """Get one from `fit` or `load_run`."""

    config: Config
    _scores: Scores
    record: Mapping[str, Any]
    """The seed, package versions and a hash of the input."""
    _get_model: Callable[[], Model]
    _get_corpus: Callable[[], Corpus]
    """The analysed documents. A stored run reads them from the cache, or parses them again."""

    @cached_property
    def model(self) -> Model:
        return self._get_model()

    @property
    def documents(self) -> Sequence[Document]:
        return self._scores.documents

    def sentences(self) -> Iterator[SentenceResult]:
        """The result for each sentence, in input order."""
        return self._scores.sentences()

    def by_document(self) -> Iterator[tuple[Document, list[SentenceResult]]]:
        """Each document with its sentences. Unlike grouping by id, it survives repeated ids."""
        return self._scores.by_document()

    def save(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the run folder, whole or not at all."""
        from opinionkit.storage.runs import save_run

        save_run(self, Path(folder), overwrite)
