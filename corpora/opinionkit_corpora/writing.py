"""Writing documents in the formats that can be read back."""

import csv
import json
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, TextIO

from opinionkit_corpora.errors import CorpusError, suggestion
from opinionkit_corpora.ku.writing import write_ku
from opinionkit_corpora.native import ANNOTATIONS, to_native
from opinionkit_corpora.output import atomic_output, spreadsheet_safe
from opinionkit_corpora.records import ROLES, Document, Record
from opinionkit_corpora.report import log
from opinionkit_corpora.tables import names


def write_documents(
    documents: Iterable[Record],
    destination: str | os.PathLike[str] | TextIO,
    format: str = "jsonl",
) -> int:
    """Write to a text stream, or to a file that appears whole or not at all. Return the count.

    The formats are `jsonl`, `csv`, `tsv` and `ku`. `jsonl` takes topics and judgements too.
    """
    if format not in _WRITERS:
        raise CorpusError(f"Cannot write the format {format!r}. {suggestion(format, _WRITERS)}")
    if format != "jsonl":
        documents = _only_documents(documents, format)
    if not isinstance(destination, str | os.PathLike):
        return _WRITERS[format](documents, destination)
    with atomic_output(destination) as stream:
        return _WRITERS[format](documents, stream)


def _only_documents(records: Iterable[Record], format: str) -> Iterator[Document]:
    for record in records:
        if not isinstance(record, Document):
            raise CorpusError(f"Topics and judgements cannot be written as {format}. Use jsonl.")
        yield record


def _write_jsonl(documents: Iterable[Record], stream: TextIO) -> int:
    count = 0
    for document in documents:
        stream.write(json.dumps(to_native(document), ensure_ascii=False) + "\n")
        count += 1
    return count


def _write_table(documents: Iterable[Document], stream: TextIO, separator: str) -> int:
    """The header needs the metadata of every document, so the rows wait in a temporary file."""
    columns = dict.fromkeys(ROLES[:-2])
    count = annotated = 0
    with tempfile.TemporaryFile("w+", encoding="utf-8") as waiting:
        for document in documents:
            native = to_native(document)
            cells = {role: native[role] for role in ROLES if role in native}
            cells.update({_column(key): cell for key, cell in native.get("metadata", {}).items()})
            annotated += not ANNOTATIONS.keys().isdisjoint(native)
            columns.update(dict.fromkeys(cells))
            waiting.write(json.dumps(cells) + "\n")
            count += 1
        waiting.seek(0)
        writer = csv.writer(stream, delimiter=separator)
        writer.writerow(map(spreadsheet_safe, columns))
        for cells in map(json.loads, waiting):
            writer.writerow(_cell(cells.get(column)) for column in columns)
    if annotated:
        log.warning(
            "A table has no room for sentences, sections, tags or grades; jsonl keeps them."
        )
    return count


def _column(key: str) -> str:
    """Name a column of metadata so that it takes no role when the table is read again."""
    is_claimed = key in ANNOTATIONS or any(names.match(key, role) for role in ROLES)
    return names.METADATA + key if is_claimed or key.startswith(names.METADATA) else key


def _cell(value: object) -> object:
    is_nested = isinstance(value, list | dict)
    return spreadsheet_safe(json.dumps(value, ensure_ascii=False) if is_nested else value)


_WRITERS: dict[str, Callable[[Iterable[Any], TextIO], int]] = {
    "jsonl": _write_jsonl,
    "csv": partial(_write_table, separator=","),
    "tsv": partial(_write_table, separator="\t"),
    "ku": write_ku,
}
