"""From what a caller names as input to documents."""

import os
from collections.abc import Iterable
from typing import Any, TypeAlias

from opinionkit.config.schema import Config
from opinionkit_corpora import Document, read_documents

Inputs: TypeAlias = str | os.PathLike[str] | Iterable[Document | str | os.PathLike[str]]
"""A file, folder or glob, several of those, documents, or a pandas frame."""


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
