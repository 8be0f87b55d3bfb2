"""Rating reviews straight into tables, a batch at a time, wherever the model's workers are."""

import hashlib
import logging
import pickle
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple, TypeAlias

import numpy as np

from opinionkit.base.progress import with_progress
from opinionkit.engine.model import FittedModel
from opinionkit.engine.observing import gold_signs, observe
from opinionkit.engine.sampling import strata
from opinionkit.plugin.calling.blame import blame_unsendable
from opinionkit.store.manifest import Manifest
from opinionkit.store.rows import Rows
from opinionkit.store.unfinished import note_progress, resumed
from opinionkit.store.writer import TableWriter
from opinionkit.text.corpus import batches
from opinionkit.text.identifying import identified
from opinionkit_corpora import Document

log = logging.getLogger(__name__)

Labels: TypeAlias = Mapping[int, list[float]]
"""The signs that a sheet gives to the sentences of some reviews, by their numbers."""


class Task(NamedTuple):
    documents: Sequence[Document]
    labels: Labels | None = None
    nouns: bool = False
    """Whether the themes are the nouns of version 0.1.0. Its "cold" is not for "cold fries"."""


def rated(model: FittedModel, tasks: Iterable[Task], count: int | None = None) -> Iterator[Rows]:
    with blame_unsendable(model.experts):
        yield from with_progress(model.workers.map(partial(_rate, model), tasks), "Rating", count)


def _rate(model: FittedModel, task: Task) -> Rows:
    """Unlike `predict`, a run follows the labels that sentences have."""
    language = model.parser.language
    reading = model.read([identified(it, language) for it in task.documents])
    signs, firsts = gold_signs([reading.part]), np.cumsum([0, *reading.part.shard.sentence_counts])
    for place, own in (task.labels or {}).items():
        signs[firsts[place] : firsts[place + 1]] = own
    scores = model.rate(
        replace(reading, seen=observe([reading.part], reading.seen.evidence, signs))
    )
    if task.nouns:
        wordless = replace(scores.opinions, said=np.full_like(scores.opinions.said, ""))
        rows = model.filer.file(wordless, model.themes).rows
        scores = replace(scores, opinions=replace(scores.opinions, rows=rows))
    return Rows.of(scores, language)


class Spool:
    """Reviews that wait in a nameless file, since a pipe or a generator can be read only once."""

    def __init__(self, documents: Iterable[Document], file: IO[bytes]) -> None:
        self._file, self._firsts, self._offsets = file, [0], [0]
        self._digest, layers = hashlib.sha256(), []
        for batch in with_progress(batches(documents), "Reading"):
            packed = pickle.dumps(batch)
            self._digest.update(packed)
            self._offsets.append(self._offsets[-1] + file.write(packed))
            self._firsts.append(self._firsts[-1] + len(batch))
            layers.append(strata(batch))
        self.strata = np.concatenate(layers)

    def __len__(self) -> int:
        return self._firsts[-1]

    def __iter__(self) -> Iterator[Document]:
        return (document for _, batch in self._batches(0) for document in batch)

    def rate_into(self, work: Path, model: FittedModel, labels: Labels, settings: str) -> Manifest:
        """Go on from where an attempt with the same reviews, labels and `settings` stopped."""
        key = hashlib.sha256(self._digest.digest() + ascii((settings, labels)).encode()).hexdigest()
        noted = resumed(work, key) or Manifest(themes=model.themes)
        if done := noted.count("documents"):
            log.info("Going on from review %s of %s.", f"{done + 1:,}", f"{len(self):,}")
        writer, skipped = TableWriter(work, noted), self._firsts.index(done)
        tasks = (
            Task(batch, {n - first: it for n, it in labels.items() if 0 <= n - first < len(batch)})
            for first, batch in self._batches(skipped)
        )
        for rows in rated(model, tasks, len(self._firsts) - 1 - skipped):
            writer.append(rows)
            if writer.manifest is not noted:
                note_progress(work, key, noted := writer.manifest)
        note_progress(work, key, writer.flush())
        return writer.manifest

    def _batches(self, skipped: int) -> Iterator[tuple[int, list[Document]]]:
        for number in range(skipped, len(self._firsts) - 1):
            self._file.seek(self._offsets[number])
            yield self._firsts[number], pickle.load(self._file)
