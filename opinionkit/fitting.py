"""The main job in one call."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from opinionkit.config.loading import DEFAULT_PRESET, ConfigSource, resolve
from opinionkit.config.schema import Config
from opinionkit.errors import OpinionKitError
from opinionkit.experiment import Experiment
from opinionkit.registry import Registry
from opinionkit.run import Run
from opinionkit_corpora import Document, read_documents

Inputs: TypeAlias = str | os.PathLike[str] | Iterable[Document | str | os.PathLike[str]]
"""A file, folder or glob, several of those, documents, or a pandas frame."""


def fit(
    inputs: Inputs = (),
    config: ConfigSource = DEFAULT_PRESET,
    *,
    train: Inputs = (),
    overrides: Mapping[str, Any] | None = None,
    plugins: Iterable[object] = (),
) -> Run:
    """Learn from reviews and their stars, and rate each of their sentences.

    `train` is learned from too, but left out of the results. Either one replaces the config's
    corpora of its kind. `config`, `overrides` and `plugins` are as for `load_config`.
    """
    registry = Registry(plugins)
    resolved = resolve(config, overrides or {}, registry)
    documents = read_inputs(inputs) or read_corpora(resolved, train=False)
    if not documents:
        raise OpinionKitError(
            "No reviews were given. Name a file, or add [[corpora]] to the config."
        )
    background = read_inputs(train) or read_corpora(resolved, train=True)
    return Experiment(documents, background, resolved, registry).fit()


def read_inputs(inputs: Inputs) -> list[Document]:
    one_source = isinstance(inputs, str | os.PathLike) or hasattr(inputs, "columns")
    items: Iterable[Any] = [inputs] if one_source else inputs  # type: ignore[assignment]
    return [
        document
        for item in items
        for document in ([item] if isinstance(item, Document) else read_documents(item))
    ]


def read_corpora(config: Config, train: bool) -> list[Document]:
    return [
        document
        for corpus in config.corpora
        if corpus.train == train
        for document in read_documents(corpus.path, corpus.format, **corpus.options)
    ]
