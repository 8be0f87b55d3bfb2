"""The main job in one call."""

import logging
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from opinionkit.answers.themes.discovery import discover
from opinionkit.api.inputs import Inputs, read_corpora, read_inputs, stream_corpora, stream_inputs
from opinionkit.api.label_sheets import is_named_in, with_labels
from opinionkit.api.run import Run, opened
from opinionkit.api.streaming import Labels, Spool
from opinionkit.base.errors import OpinionKitError
from opinionkit.base.folders import Scratch
from opinionkit.base.layouts import RUN_FOLDER, refuse_link_out
from opinionkit.base.scale import Floats
from opinionkit.config.loading import ConfigSource, resolve
from opinionkit.config.presets import DEFAULT_PRESET
from opinionkit.config.registry import Registry, as_list
from opinionkit.config.schema import Config
from opinionkit.config.themes import Theme, read_themes
from opinionkit.engine.experiment import Experiment, Fit
from opinionkit.engine.model import FittedModel
from opinionkit.engine.provenance import digest
from opinionkit.engine.sampling import stratified
from opinionkit.store.manifest import Manifest
from opinionkit.store.rows import Rows
from opinionkit.store.runs import unsaved
from opinionkit.store.scope import Scope
from opinionkit.store.tables import Tables
from opinionkit.store.unfinished import workspace
from opinionkit.text.corpus import sentence_counts
from opinionkit.text.identifying import identified
from opinionkit.text.language import load_language
from opinionkit_corpora import Document

log = logging.getLogger(__name__)

_ONLY_THE_LABELLED = 1e6
"""With this penalty a corrected sentence takes its label, and the correction teaches nothing."""


def fit(
    inputs: Inputs = (),
    config: ConfigSource = DEFAULT_PRESET,
    *,
    train: Inputs = (),
    overrides: Mapping[str, Any] | None = None,
    plugins: Iterable[object] = (),
    labels: str | os.PathLike[str] | None = None,
    themes: str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
) -> Run:
    """Learn from reviews and their stars, and rate each of their sentences.

    `train` is learned from too, but left out of the results. Either one replaces the config's
    corpora of its kind. `config`, `overrides` and `plugins` are as for `load_config`. `labels` is
    a sheet from `Run.label` that a person has filled in. `themes` is a themes file, to use in
    place of the themes that the run would find. With `out`, the run is saved in that folder, and a
    large one that was interrupted goes on from where it stopped.
    """
    plugins, folder = as_list(plugins), None if out is None else Path(out)
    registry = Registry(plugins)
    resolved = resolve(config, overrides or {}, registry)
    given = read_themes(themes) if themes else ()
    if labels and resolved.readout.correction_penalty is None:
        resolved = resolve(resolved, {"readout.correction_penalty": _ONLY_THE_LABELLED}, registry)
    if folder:
        refuse_link_out(folder)
        read = [*(it.path for it in resolved.corpora), *(str(it) for it in (labels, themes) if it)]
        RUN_FOLDER.check_destination(folder, overwrite, read)
    size = resolved.model.sample
    first, rest = _beginning(stream_inputs(inputs), size)
    if not first:
        first, rest = _beginning(stream_corpora(resolved, train=False), size)
    if not first:
        raise OpinionKitError(
            "No reviews were given. Name a file, or add [[corpora]] to the config."
        )
    background = read_inputs(train) or read_corpora(resolved, train=True)
    lesson = _Lesson(resolved, registry, background, labels, given)
    with ExitStack() as stack:
        if not size or len(first) <= size:
            tables, model = _whole(lesson, first)
        else:
            work = stack.enter_context(workspace(folder)) if folder else None
            tables, model = _sampled(lesson, chain(_drained(first), rest), work)
        run = Run(tables, lambda: model)
        if not folder:
            return run
        run.save(folder, overwrite=overwrite)
    return opened(folder, plugins, model)


class _Lesson(NamedTuple):
    """All that a fit takes beside its reviews."""

    config: Config
    registry: Registry
    train: Sequence[Document]
    sheet: str | os.PathLike[str] | None
    themes: tuple[Theme, ...]

    def learn(self, documents: Sequence[Document]) -> tuple[Experiment, Fit, Floats]:
        """With the label of each sentence."""
        experiment = Experiment(documents, self.train, self.config, self.registry)
        signs = experiment.gold
        if self.sheet:
            signs = with_labels(self.sheet, experiment.parts, signs)
        fitted = experiment.fit(annotations=signs)
        themes = self.themes or discover(fitted.scores, fitted.model.filer)
        return experiment, replace(fitted, model=replace(fitted.model, themes=themes)), signs


def _whole(lesson: _Lesson, documents: Sequence[Document]) -> tuple[Tables, FittedModel]:
    experiment, fitted, _ = lesson.learn(documents)
    scores, model, language = fitted.scores, fitted.model, experiment.language
    scores = replace(scores, opinions=model.filer.file(scores.opinions, model.themes))
    blocks = ((0, Rows.of(own, language)) for own in scores.in_blocks())
    manifest = Manifest(themes=model.themes)
    return unsaved(blocks, manifest, lesson.config, fitted.record, language), model


def _sampled(
    lesson: _Lesson, documents: Iterable[Document], work: Path | None
) -> tuple[Tables, FittedModel]:
    """Learn from a sample, and then rate all reviews alike, those of the sample too."""
    scratch = Scratch()
    with tempfile.TemporaryFile(dir=work and work.parent) as file:
        spool = Spool(documents, file)
        model, record, labels = _learn_from_sample(lesson, spool)
        record["input_sha256"] = digest(chain(spool, lesson.train))
        config = lesson.config.model_dump(exclude={"corpora", "compute"})
        settings = ascii((config, record, model.themes, model.combiner.weights))
        manifest = spool.rate_into(work or scratch.path, model, labels, settings)
    language = model.parser.language
    tables = Tables(work or scratch.path, manifest, lesson.config, record, language, scratch)
    if unread := Scope(tables).unread:
        log.warning(unread)
    return tables, model


def _learn_from_sample(lesson: _Lesson, spool: Spool) -> tuple[FittedModel, dict[str, Any], Labels]:
    """With the labels that the sheet gives, by the number of the review."""
    config, language = lesson.config, load_language(lesson.config.analysis.language)
    drawn = set(stratified(spool.strata, config.model.sample, config.seed).tolist())
    named = is_named_in(lesson.sheet) if lesson.sheet else lambda _: False
    sample = {n: identified(it, language) for n, it in enumerate(spool) if n in drawn or named(it)}
    sample = {
        n: it for n, it in sample.items() if language.reads(it.language) or named(it)
    } or sample
    log.info(
        "Learning from a sample of %s of the %s reviews.", f"{len(sample):,}", f"{len(spool):,}"
    )
    experiment, fitted, signs = lesson.learn(list(sample.values()))
    ends = np.cumsum(sentence_counts(experiment.requested))
    changed = np.isfinite(signs) & (signs != experiment.gold)
    pieces = zip(sample, np.split(signs, ends), np.split(changed, ends), strict=False)
    labels = {number: own.tolist() for number, own, differs in pieces if differs.any()}
    return fitted.model, fitted.record | {"sampled_documents": len(sample)}, labels


def _beginning(
    documents: Iterator[Document], size: int
) -> tuple[list[Document], Iterator[Document]]:
    """One more than `size`, if there are so many, and the rest."""
    return list(islice(documents, size + 1 if size else None)), documents


def _drained(documents: list[Document]) -> Iterator[Document]:
    """So that they do not stay in memory for the whole run."""
    yield from documents
    documents.clear()
