"""Writing documents in the formats that can be read back."""

import csv
import json
import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, TextIO

from opinionkit_corpora.errors import CorpusError, suggestion
from opinionkit_corpora.ku.writing import write_ku
from opinionkit_corpora.native import to_native
from opinionkit_corpora.output import atomic_output, spreadsheet_safe
from opinionkit_corpora.records import Document, Record
from opinionkit_corpora.report import log
from opinionkit_corpora.tables.columns import FIELDS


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
    writer = csv.writer(stream, delimiter=separator)
    writer.writerow(FIELDS)
    count = annotated = 0
    for document in documents:
        annotated += bool(document.sentences or document.opinions or document.grade is not None)
        writer.writerow(spreadsheet_safe(getattr(document, field)) for field in FIELDS)
        count += 1
    if annotated:
        log.warning("A table has no room for sentences, tags or grades; jsonl keeps them.")
    return count


_WRITERS: dict[str, Callable[[Iterable[Any], TextIO], int]] = {
    "jsonl": _write_jsonl,
    "csv": partial(_write_table, separator=","),
    "tsv": partial(_write_table, separator="\t"),
    "ku": write_ku,
}
