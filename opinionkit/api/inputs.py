"""From what a caller names as input to documents."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from opinionkit.config.schema import Config
from opinionkit_corpora import Document, read_documents
from opinionkit_corpora.output import format_suffix

Inputs: TypeAlias = str | os.PathLike[str] | Iterable[Document | str | os.PathLike[str]]
"""A file, folder or glob, several of those, documents, or a pandas frame."""
_LASTING = ("columns", "scale", "date_order", "encoding", "sheet")
"""The reading options that next week's export needs too. None of them names a file."""


def stream_inputs(
    inputs: Inputs, options: Callable[[Any], Mapping[str, Any]] = lambda _: {}
) -> Iterator[Document]:
    """`options` gives those for reading a source."""
    one_source = isinstance(inputs, str | os.PathLike) or hasattr(inputs, "columns")
    items: Iterable[Any] = [inputs] if one_source else inputs  # type: ignore[assignment]
    for item in items:
        yield from [item] if isinstance(item, Document) else read_documents(item, **options(item))


def stream_corpora(config: Config, train: bool) -> Iterator[Document]:
    for corpus in config.corpora:
        if corpus.train == train:
            yield from read_documents(corpus.path, corpus.format, **corpus.options)


def read_inputs(inputs: Inputs) -> list[Document]:
    return list(stream_inputs(inputs))


def read_corpora(config: Config, train: bool) -> list[Document]:
    return list(stream_corpora(config, train))


def read_as_before(config: Config, given: Mapping[str, Any], source: object) -> dict[str, Any]:
    """The `given` options, over those that the run read a file of this kind with."""
    if not isinstance(source, str | os.PathLike):
        return dict(given)
    kind = format_suffix(source)
    kinds = {format_suffix(it.path): it.options for it in reversed(config.corpora) if not it.train}
    # A folder, a pipe or a glob like `exports/*` has no suffix, and may hold any kind.
    unknown = kinds.get("", {}) if kind else next(reversed(kinds.values()), {})
    earlier = kinds.get(kind, unknown)
    return {name: earlier[name] for name in _LASTING if name in earlier} | dict(given)
