"""A finished fit: its documents, the result for each sentence, and its model."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple, TypedDict, TypeVar, Unpack, overload

from opinionkit.answers.alerts.alert import Alerts, alerts
from opinionkit.answers.explanation.explain import Explanation, explain_scores, scores_of
from opinionkit.answers.export import TableName, check_replaceable, count_rows, exported, overview
from opinionkit.answers.groups.comparison import Comparison, compare
from opinionkit.answers.summary.summarize import Answer, Summary, answer, summarize
from opinionkit.answers.themes.listing import ThemeOverview, list_themes
from opinionkit.answers.themes.search import search
from opinionkit.answers.trends.periods import Period
from opinionkit.answers.trends.trend import Trend, track
from opinionkit.api.adding import Added, add
from opinionkit.api.inputs import Inputs, read_as_before, stream_inputs
from opinionkit.api.label_sheets import worth_checking
from opinionkit.api.model import Model, engine_of
from opinionkit.base.errors import OpinionKitError, PluginError
from opinionkit.base.layouts import RUN_FOLDER, check_output
from opinionkit.base.table_files import write_batches, write_table
from opinionkit.base.tabular import Records, Tabular, pandas, stacked
from opinionkit.base.workers import Workers
from opinionkit.config.registry import as_list
from opinionkit.config.schema import Config
from opinionkit.config.themes import read_themes, to_toml
from opinionkit.engine.filing import Filer
from opinionkit.engine.model import FittedModel
from opinionkit.engine.model_folder import load_model
from opinionkit.engine.results import SentenceResult
from opinionkit.report.page import render
from opinionkit.store.appending import locked
from opinionkit.store.filters import Day, Filter, Where
from opinionkit.store.runs import detached, read_tables, refiled, version_of, write_run
from opinionkit.store.scope import WORDING, Scope
from opinionkit.store.tables import Tables
from opinionkit_corpora import Document, atomic_output

_Answer = TypeVar("_Answer", bound=Tabular)


class _Filters(TypedDict, total=False):
    product: str | None
    topic: str | None
    where: Where | None
    since: Day | None
    until: Day | None


class Run:
    """Get one from `fit` or `load_run`."""

    def __init__(
        self, tables: Tables, model: Callable[[], FittedModel], origin: "_Origin | None" = None
    ) -> None:
        self._tables, self._origin = tables, origin
        self._get_model = model  # On demand, since most answers need neither it nor its plugins.

    @property
    def config(self) -> Config:
        """The filled config."""
        return self._tables.config

    @property
    def record(self) -> Mapping[str, Any]:
        """The seed, package versions and a hash of the first input, and the counts."""
        tables = self._tables
        return {**tables.record, "documents": tables.reviews, "sentences": tables.sentences}

    @cached_property
    def model(self) -> Model:
        """What the run learned, to rate new text with."""
        return Model(self._get_model())

    @cached_property
    def documents(self) -> Sequence[Document]:
        """The reviews that were rated, in input order. All are held in memory."""
        return self._tables.documents(range(self._tables.reviews))

    def sentences(self) -> Iterator[SentenceResult]:
        """The result for each sentence, in input order."""
        return (sentence for _, own in self.by_document() for sentence in own)

    def by_document(self) -> Iterator[tuple[Document, list[SentenceResult]]]:
        """Each document with its sentences. Unlike grouping by id, it survives repeated ids."""
        tables = self._tables
        return (it for _, reviews in tables.blocks() for it in tables.scores(reviews).by_document())

    def add(
        self, inputs: Inputs, *, workers: int = 0, scheduler: str = "", **reading: Any
    ) -> Added:
        """Rate the reviews that it does not have yet, with its model and themes, and keep them.

        A run from `load_run` or `fit(out=...)` changes in its folder, wholly or not at all.
        `workers` and `scheduler` are as for `load`, and `reading` as for `read_documents`.
        """
        documents = stream_inputs(inputs, partial(read_as_before, self.config, reading))

        def model() -> FittedModel:
            return replace(self._fitted(), workers=Workers(workers, scheduler))

        vars(self).pop("documents", None)
        if not self._origin:
            self._tables, added = add(self._tables.folder, self._tables, documents, model, None)
            return added
        folder = self._origin.folder
        if self._origin.regrouped:
            raise OpinionKitError(f"{folder} lacks the themes that were applied. Save it first.")
        with locked(folder):
            if version_of(folder) != self._origin.version:
                self._get_model = self._origin.model
                vars(self).pop("model", None)
            grown, added = add(folder, read_tables(folder), documents, model, self._page)
            self._tables = detached(grown)
            self._origin = self._origin._replace(version=version_of(folder))
        return added

    def explain(self, document: str, index: int | None = None) -> list[Explanation]:
        """The reasons for the ratings in the document with this id, or in one sentence of it."""
        scores = scores_of(self._tables, document)
        if index is not None and not 0 <= index < (count := scores.sentence_counts.max()):
            raise OpinionKitError(
                f"Document '{document}' has no sentence {index}. It has {count}, counted from 0."
            )
        fitted = self._fitted()
        explanations = explain_scores(fitted, fitted.read(scores.documents), scores)
        return [each for each in explanations if index in (None, each.sentence.index)]

    def groups(
        self,
        by: str = "product",
        *,
        product: str | None = None,
        topic: str | None = None,
        where: Where | None = None,
        since: Day | None = None,
        until: Day | None = None,
    ) -> dict[str, int]:
        """Each value of a column with its number of reviews, the largest first."""
        return self._scope(product, topic, where, since, until).groups(by)

    def duplicates(self) -> list[tuple[Document, Document]]:
        """Each review that repeats an earlier one word for word, with that one."""
        pairs = self._tables.session().rows(
            f"""SELECT review, min(review) OVER (PARTITION BY {WORDING}) AS original
            FROM run.documents QUALIFY review > original ORDER BY review"""
        )
        numbers = sorted({number for pair in pairs for number in pair})
        documents = dict(zip(numbers, self._tables.documents(numbers), strict=True))
        return [(documents[copy], documents[original]) for copy, original in pairs]

    def themes(
        self,
        *,
        output: str | os.PathLike[str] | None = None,
        apply: str | os.PathLike[str] | None = None,
    ) -> Records[ThemeOverview]:
        """List the themes. `output` writes them as a file that a person can edit.

        `apply` regroups the opinions by such a file, without rating again. `save` keeps that.
        """
        if self._tables.nouns:
            raise OpinionKitError(
                "This run is from version 0.1.0, which found no themes. Repeat the run."
            )
        if apply:
            model = replace(self._fitted(), themes=read_themes(apply))
            self._tables, self.model = refiled(self._tables, model), Model(model)
            self._origin = self._origin and self._origin._replace(regrouped=True)
        if output:
            _check_new(output)
            with atomic_output(output) as file:
                file.write(to_toml(self._tables.themes))
        return list_themes(self._scope())

    @overload
    def summarize(
        self, *, by: None = None, top: int = ..., examples: int = ..., **filters: Unpack[_Filters]
    ) -> Summary: ...
    @overload
    def summarize(
        self, *, by: str, top: int = ..., examples: int = ..., **filters: Unpack[_Filters]
    ) -> Records[Summary]: ...
    def summarize(
        self,
        *,
        product: str | None = None,
        topic: str | None = None,
        where: Where | None = None,
        since: Day | None = None,
        until: Day | None = None,
        by: str | None = None,
        top: int = 10,
        examples: int = 3,
    ) -> Summary | Records[Summary]:
        """The `top` themes that are criticised, praised and asked about, with the evidence.

        `where` gives columns a value or a list of values. `by` is a column, and asks for a list
        with an answer for each of its values. Both are so in all questions.
        """
        scope = self._scope(product, topic, where, since, until)
        return _each(scope, by, lambda it: summarize(it, top, examples))

    @overload
    def about(
        self, question: str, *, by: None = None, examples: int = ..., **filters: Unpack[_Filters]
    ) -> Answer: ...
    @overload
    def about(
        self, question: str, *, by: str, examples: int = ..., **filters: Unpack[_Filters]
    ) -> Records[Answer]: ...
    def about(
        self,
        question: str,
        *,
        product: str | None = None,
        topic: str | None = None,
        where: Where | None = None,
        since: Day | None = None,
        until: Day | None = None,
        by: str | None = None,
        examples: int = 3,
    ) -> Answer | Records[Answer]:
        """The balance of opinion on something, such as "battery life", and the evidence."""
        return _each(
            self._scope(product, topic, where, since, until),
            by,
            lambda it: answer(it, question, search(it, question, self._filer), examples),
        )

    @overload
    def track(
        self,
        *,
        by: None = None,
        aspect: str | None = ...,
        period: Period | None = ...,
        top: int = ...,
        **filters: Unpack[_Filters],
    ) -> Trend: ...
    @overload
    def track(
        self,
        *,
        by: str,
        aspect: str | None = ...,
        period: Period | None = ...,
        top: int = ...,
        **filters: Unpack[_Filters],
    ) -> Records[Trend]: ...
    def track(
        self,
        *,
        product: str | None = None,
        topic: str | None = None,
        where: Where | None = None,
        since: Day | None = None,
        until: Day | None = None,
        by: str | None = None,
        aspect: str | None = None,
        period: Period | None = None,
        top: int = 10,
    ) -> Trend | Records[Trend]:
        """Opinion over time, and when each of the `top` complaints grew."""

        def trend(scope: Scope) -> Trend:
            found = None if aspect is None else search(scope, aspect, self._filer)
            return track(scope, found, period, top)

        return _each(self._scope(product, topic, where, since, until), by, trend)

    def compare(
        self, by: str, *, top: int = 0, limit: int = 10, **filters: Unpack[_Filters]
    ) -> Comparison:
        """The `top` themes against the `limit` largest groups of a column, with 0 for all."""
        return compare(self._scope(**filters), by, top, limit)

    def alerts(self, *, examples: int = 3, **filters: Unpack[_Filters]) -> Alerts:
        """The complaints that are new or rising in the latest reviews.

        Those are the ones `since` a day, or else of the last `add`, or else the newest by date.
        """
        # A week with no reviews is no mistake, so the scope may be empty.
        scope = Scope(self._tables, Filter.of(self._tables, **filters))
        return alerts(scope, self._filer(), examples)

    def export(
        self,
        output: str | os.PathLike[str],
        table: TableName = "sentences",
        **filters: Unpack[_Filters],
    ) -> int:
        """Write `documents`, `sentences` or `opinions` in the suffix's format. Count the rows."""
        check_output(output, [it.path for it in self.config.corpora if Path(it.path).exists()])
        check_replaceable(Path(output))
        scope = self._scope(**filters)
        write_batches(exported(scope, table), count := count_rows(scope, table), output)
        return count

    def to_frame(self, table: TableName = "sentences", **filters: Unpack[_Filters]) -> Any:
        """What `export` writes, as a pandas frame."""
        pandas()
        return exported(self._scope(**filters), table).read_pandas(date_as_object=False)

    def report(
        self,
        path: str | os.PathLike[str],
        *,
        product: str | None = None,
        topic: str | None = None,
        where: Where | None = None,
        since: Day | None = None,
        until: Day | None = None,
    ) -> None:
        """Write the report as one HTML file. `save` does so too."""
        check_output(path)
        drawn = self._page(self._scope(product, topic, where, since, until))
        with atomic_output(path) as file:
            file.write(drawn)

    def label(self, path: str | os.PathLike[str], *, count: int = 100) -> int:
        """Write a sheet of the sentences most worth checking, for `fit(labels=...)`. Count them."""
        if count < 1:
            raise OpinionKitError(f"The count is {count}. Ask for 1 sentence or more.")
        _check_new(path)
        rows = worth_checking(self._scope(), count)
        write_table(rows, path, default=".csv")
        return len(rows)

    def save(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the run folder, whole or not at all."""
        path, origin = Path(folder), self._origin
        RUN_FOLDER.check_destination(path, overwrite)
        home = origin if origin and origin.folder == path.resolve() else None
        page, replacing = self._page(self._scope()), home.version if home else None
        write_run(path, overwrite, self._tables, self._fitted(), page, replacing)
        if home:
            self._tables = detached(read_tables(path))
            self._origin = home._replace(version=version_of(path), regrouped=False)

    def _repr_html_(self) -> str:
        return overview(self._scope())

    def _scope(
        self,
        product: str | None = None,
        topic: str | None = None,
        where: Where | None = None,
        since: Day | None = None,
        until: Day | None = None,
    ) -> Scope:
        scope = Scope(self._tables, Filter.of(self._tables, product, topic, where, since, until))
        if not scope.members:
            raise OpinionKitError(f"No review matches all of: {scope.filter.title}.")
        return scope

    def _fitted(self) -> FittedModel:
        return engine_of(self.model)

    def _page(self, scope: Scope) -> str:
        return render(scope, self._filer())

    def _filer(self) -> Filer:
        """Without the model's plugins, a question is still answered by its words."""
        with suppress(PluginError):
            if self._tables.manifest.meanings:
                return self._fitted().filer
        return Filer({}, self._tables.language)


class _Origin(NamedTuple):
    """The folder that a run was opened from."""

    folder: Path
    version: bytes
    model: Callable[[], FittedModel]
    regrouped: bool = False
    """Whether the run has themes that the folder does not have yet."""


def _each(
    scope: Scope, by: str | None, question: Callable[[Scope], _Answer]
) -> _Answer | Records[_Answer]:
    if by is None:
        return question(scope)
    scopes, name = scope.split(by), scope.tables.column(by).name
    grid = partial(stacked, name, [it.filter.where[name][0] for it in scopes])
    # Each one's tables go as soon as it is answered.
    return Records((question(scopes.pop(0)) for _ in range(len(scopes))), grid)


def _check_new(path: str | os.PathLike[str]) -> None:
    if Path(path).exists():
        raise OpinionKitError(f"{path} exists, and may hold somebody's work. Choose a new name.")
    check_output(path)


def scope_of(run: Run, **filters: Any) -> Scope:
    """For the core's own use, so that a run's parts need not be public."""
    return run._scope(**filters)  # noqa: SLF001


def opened(folder: Path, plugins: list[object], model: FittedModel | None = None) -> Run:
    """`model` is the folder's, if that is at hand."""
    stored = partial(load_model, folder.resolve() / "model", plugins)
    origin = _Origin(folder.resolve(), version_of(folder), stored)
    return Run(detached(read_tables(folder)), (lambda: model) if model else stored, origin)


def load_run(folder: str | os.PathLike[str], *, plugins: Iterable[object] = ()) -> Run:
    """Open a run folder. `plugins` is as for `load`, and matters only if the model is used."""
    return opened(Path(folder), as_list(plugins))
