"""The main job in one call."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from opinionkit.answers.themes.discovery import discover
from opinionkit.api.inputs import Inputs, read_corpora, read_inputs
from opinionkit.api.label_sheets import with_labels
from opinionkit.api.run import Run
from opinionkit.base.errors import OpinionKitError
from opinionkit.config.loading import ConfigSource, resolve
from opinionkit.config.presets import DEFAULT_PRESET
from opinionkit.config.registry import Registry
from opinionkit.config.themes import read_themes
from opinionkit.engine.experiment import Experiment
from opinionkit.store.runs import Tables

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
) -> Run:
    """Learn from reviews and their stars, and rate each of their sentences.

    `train` is learned from too, but left out of the results. Either one replaces the config's
    corpora of its kind. `config`, `overrides` and `plugins` are as for `load_config`. `labels` is
    a sheet from `Run.label` that a person has filled in. `themes` is a themes file, to use in
    place of the themes that the run would find.
    """
    registry = Registry(plugins)
    resolved = resolve(config, overrides or {}, registry)
    given = read_themes(themes) if themes else ()
    if labels and resolved.readout.correction_penalty is None:
        resolved = resolve(resolved, {"readout.correction_penalty": _ONLY_THE_LABELLED}, registry)
    documents = read_inputs(inputs) or read_corpora(resolved, train=False)
    if not documents:
        raise OpinionKitError(
            "No reviews were given. Name a file, or add [[corpora]] to the config."
        )
    background = read_inputs(train) or read_corpora(resolved, train=True)
    experiment = Experiment(documents, background, resolved, registry)
    annotations = with_labels(labels, experiment.parts, experiment.gold) if labels else None
    fitted = experiment.fit(annotations=annotations)
    scores, filer = fitted.scores, fitted.model.filer
    chosen = given or discover(scores, filer)
    scores = replace(scores, opinions=filer.file(scores.opinions, chosen))
    model, phrases = replace(fitted.model, themes=chosen), experiment.phrases(resolved)
    tables = Tables(resolved, fitted.record, scores, experiment.language)
    return Run(tables, lambda: model, lambda: phrases)
