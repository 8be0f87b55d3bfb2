"""A finished fit: its documents, the result for each sentence, and its model."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from opinionkit.answers.explanation.explain import Explanation, explain_scores, scores_of
from opinionkit.answers.summary.summarize import Answer, Summary, answer, summarize
from opinionkit.answers.themes.listing import ThemeOverview, list_themes
from opinionkit.answers.themes.scope import Grouping, Index
from opinionkit.answers.themes.search import search
from opinionkit.answers.trends.periods import Period
from opinionkit.answers.trends.trend import Trend, track
from opinionkit.api.label_sheets import worth_checking
from opinionkit.api.model import Model, engine_of
from opinionkit.base.errors import OpinionKitError, PluginError, suggest
from opinionkit.base.layouts import check_output
from opinionkit.base.table_files import write_table
from opinionkit.config.registry import as_list
from opinionkit.config.schema import Config
from opinionkit.config.themes import read_themes, to_toml
from opinionkit.engine.filing import Filer
from opinionkit.engine.findings import PhraseTable, packed_findings, phrase_table
from opinionkit.engine.model import FittedModel
from opinionkit.engine.results import SentenceResult
from opinionkit.report.page import render
from opinionkit.store.runs import Tables, read_model, read_phrases, read_tables, write_run
from opinionkit_corpora import Document, atomic_output


class Run:
    """Get one from `fit` or `load_run`."""

    def __init__(
        self, tables: Tables, model: Callable[[], FittedModel], phrases: Callable[[], PhraseTable]
    ) -> None:
        self._tables, self._scores = tables, tables.scores
        # On demand, since most answers need neither them nor the model's plugins.
        self._get_model, self._get_phrases = model, phrases

    @property
    def config(self) -> Config:
        """The filled config."""
        return self._tables.config

    @property
    def record(self) -> Mapping[str, Any]:
        """The seed, package versions and a hash of the input."""
        return self._tables.record

    @cached_property
    def model(self) -> Model:
        """What the run learned, to rate new text with."""
        return Model(self._get_model())

    @property
    def documents(self) -> Sequence[Document]:
        """The reviews that were rated, in input order."""
        return self._scores.documents

    def sentences(self) -> Iterator[SentenceResult]:
        """The result for each sentence, in input order."""
        return self._scores.sentences()

    def by_document(self) -> Iterator[tuple[Document, list[SentenceResult]]]:
        """Each document with its sentences. Unlike grouping by id, it survives repeated ids."""
        return self._scores.by_document()

    def explain(self, document: str, index: int | None = None) -> list[Explanation]:
        """The reasons for the ratings in the document with this id, or in one sentence of it."""
        scores = scores_of(self._scores, document)
        if index is not None and not 0 <= index < (count := scores.sentence_counts.max()):
            raise OpinionKitError(
                f"Document '{document}' has no sentence {index}. It has {count}, counted from 0."
            )
        fitted = engine_of(self.model)
        explanations = explain_scores(fitted, fitted.read(scores.documents), scores)
        return [each for each in explanations if index in (None, each.sentence.index)]

    def groups(self, by: Grouping = "product") -> dict[str, int]:
        """Each product or topic with its number of reviews, the largest first."""
        if by not in self._index.groups:
            raise OpinionKitError(f"Cannot group by '{by}'. {suggest(by, self._index.groups)}")
        return {getattr(it, by): len(it.documents) for it in self._index.scope().split(by)}

    def duplicates(self) -> list[tuple[Document, Document]]:
        """Each review that repeats an earlier one word for word, with that one."""
        originals = enumerate(self._index.originals.tolist())
        return [(self.documents[n], self.documents[first]) for n, first in originals if n != first]

    def themes(
        self,
        *,
        output: str | os.PathLike[str] | None = None,
        apply: str | os.PathLike[str] | None = None,
    ) -> list[ThemeOverview]:
        """List the themes. `output` writes them as a file that a person can edit.

        `apply` regroups the opinions by such a file, without rating again. `save` keeps that.
        """
        if self._tables.aspects:
            raise OpinionKitError(
                "This run is from version 0.1.0, which found no themes. Repeat the run."
            )
        if apply:
            model = replace(engine_of(self.model), themes=read_themes(apply))
            opinions = model.filer.file(self._scores.opinions, model.themes)
            self._scores = replace(self._scores, opinions=opinions)
            self._tables = replace(self._tables, scores=self._scores)
            self.model, self._index = Model(model), Index(self._tables)
        if output:
            _check_new(output)
            with atomic_output(output) as file:
                file.write(to_toml(self._scores.opinions.themes))
        return list_themes(self._index.scope())

    def summarize(
        self,
        *,
        product: str | None = None,
        topic: str | None = None,
        top: int = 10,
        examples: int = 3,
    ) -> Summary:
        """The `top` themes that are criticised, praised and asked about, with the evidence."""
        return summarize(self._index.scope(product, topic), top, examples)

    def about(
        self,
        question: str,
        *,
        product: str | None = None,
        topic: str | None = None,
        examples: int = 3,
    ) -> Answer:
        """The balance of opinion on something, such as "battery life", and the evidence."""
        scope = self._index.scope(product, topic)
        return answer(scope, question, search(scope, question, self._filer), examples)

    def track(
        self,
        *,
        product: str | None = None,
        topic: str | None = None,
        aspect: str | None = None,
        period: Period | None = None,
        top: int = 10,
    ) -> Trend:
        """Opinion over time, and when each of the `top` complaints grew."""
        scope = self._index.scope(product, topic)
        found = None if aspect is None else search(scope, aspect, self._filer)
        return track(scope, found, period, top)

    def report(
        self, path: str | os.PathLike[str], *, product: str | None = None, topic: str | None = None
    ) -> None:
        """Write the report as one HTML file. `save` does so too."""
        check_output(path)
        page = render(self._index.scope(product, topic), self._phrases_of, self.config)
        with atomic_output(path) as file:
            file.write(page)

    def label(self, path: str | os.PathLike[str], *, count: int = 100) -> int:
        """Write a sheet of the sentences most worth checking, for `fit(labels=...)`. Count them."""
        if count < 1:
            raise OpinionKitError(f"The count is {count}. Ask for 1 sentence or more.")
        _check_new(path)
        rows = worth_checking(self._scores, count)
        write_table(rows, path, default=".csv")
        return len(rows)

    def save(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the run folder, whole or not at all."""
        page = render(self._index.scope(), self._phrases_of, self.config)
        write_run(Path(folder), overwrite, self._tables, self._phrases, engine_of(self.model), page)

    @cached_property
    def _index(self) -> Index:
        return Index(self._tables)

    def _filer(self) -> Filer:
        """Without the model's plugins, a question is still answered by its words."""
        with suppress(PluginError):
            if self._scores.opinions.meanings.size:
                return engine_of(self.model).filer
        return Filer({}, self._tables.language)

    @cached_property
    def _phrases(self) -> PhraseTable:
        return self._get_phrases()

    def _phrases_of(self, rows: Sequence[int]) -> PhraseTable:
        """The experts are asked only about what a run of version 0.1.0 did not keep."""
        index = self._index
        if lacking := [row for row in rows if row not in self._phrases]:
            numbers = dict.fromkeys(index.document_of[lacking].tolist())
            reading = engine_of(self.model).read([self.documents[n] for n in numbers])
            read = (row for n in numbers for row in range(*index.sentence_starts[n : n + 2]))
            self._phrases.update(phrase_table(map(packed_findings, reading.replies.values()), read))
        return self._phrases


def _check_new(path: str | os.PathLike[str]) -> None:
    if Path(path).exists():
        raise OpinionKitError(f"{path} exists, and may hold somebody's work. Choose a new name.")
    check_output(path)


def index_of(run: Run) -> Index:
    """For the core's own use, so that a run's parts need not be public."""
    return run._index  # noqa: SLF001


def load_run(folder: str | os.PathLike[str], *, plugins: Iterable[object] = ()) -> Run:
    """Open a run folder. `plugins` is as for `load`, and matters only if the model is used."""
    path = Path(folder)
    model = partial(read_model, path, as_list(plugins))
    return Run(read_tables(path), model, partial(read_phrases, path))
