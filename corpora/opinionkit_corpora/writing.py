"""Writing documents in the formats that can be read back."""

import csv
import json
import os
from collections.abc import Callable, Iterable
from typing import TextIO

from opinionkit_corpora.errors import CorpusError, suggestion
from opinionkit_corpora.native import to_native
from opinionkit_corpora.output import atomic_output, spreadsheet_safe
from opinionkit_corpora.records import Document
from opinionkit_corpora.tables.columns import FIELDS


def write_documents(
    documents: Iterable[Document],
    destination: str | os.PathLike[str] | TextIO,
    format: str = "jsonl",
) -> int:
    """Write to a text stream, or to a file that appears whole or not at all. Return the count."""
    if format not in _WRITERS:
        raise CorpusError(f"Cannot write the format {format!r}. {suggestion(format, _WRITERS)}")
    if not isinstance(destination, str | os.PathLike):
        return _WRITERS[format](documents, destination)
    with atomic_output(destination) as stream:
        return _WRITERS[format](documents, stream)


def _write_jsonl(documents: Iterable[Document], stream: TextIO) -> int:
    count = 0
    for document in documents:
        stream.write(json.dumps(to_native(document), ensure_ascii=False) + "\n")
        count += 1
    return count


def _write_csv(documents: Iterable[Document], stream: TextIO) -> int:
    writer = csv.writer(stream)
    writer.writerow(FIELDS)
    count = 0
    for document in documents:
        writer.writerow(spreadsheet_safe(getattr(document, field)) for field in FIELDS)
        count += 1
    return count


_WRITERS: dict[str, Callable[[Iterable[Document], TextIO], int]] = {
    "jsonl": _write_jsonl,
    "csv": _write_csv,
}
