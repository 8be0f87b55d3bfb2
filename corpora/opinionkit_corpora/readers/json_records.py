"""JSON and JSON Lines: the native format, and review exports."""

import json
from collections.abc import Iterator

from opinionkit_corpora.source import Source
from opinionkit_corpora.tables.documents import TableReader
from opinionkit_corpora.tables.survey import Row


class JsonLinesReader(TableReader):
    """One JSON object a line: the native format, or an export with its own keys."""

    name = "jsonl"
    suffixes = (".jsonl", ".ndjson")

    @classmethod
    def recognises(cls, source: Source) -> bool:
        return source.head.lstrip().startswith("{")

    def rows(self, source: Source) -> Iterator[Row]:
        for line, text in source.lines(skippable=True):
            if text.strip():
                try:
                    yield line, json.loads(text)
                except ValueError as error:
                    source.reject(line, f"not JSON: {error}.")
