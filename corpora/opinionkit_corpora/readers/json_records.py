"""JSON and JSON Lines: the native format, and review exports."""

import re
from collections.abc import Iterator
from typing import Any

from opinionkit_corpora.errors import excerpt
from opinionkit_corpora.source import Source
from opinionkit_corpora.tables.columns import found_columns
from opinionkit_corpora.tables.documents import TableReader, flattened
from opinionkit_corpora.tables.json_stream import DECODER, TOO_DEEP, Scanner, cause
from opinionkit_corpora.tables.survey import Row


class JsonLinesReader(TableReader):
    """One JSON object a line: the native format, or an export with its own keys."""

    name = "jsonl"
    suffixes = (".jsonl", ".ndjson")

    @classmethod
    def recognises(cls, source: Source) -> bool:
        lines = [line.strip() for line in source.head.split("\n") if line.strip()]
        if not lines or not re.match(r'\{\s*"', lines[0]):
            return False
        if len(lines) == 1:
            return source.suffix in cls.suffixes
        return lines[0].endswith("}") or (
            lines[1].startswith('{"') and source.suffix in cls.suffixes
        )

    def rows(self, source: Source) -> Iterator[Row]:
        for line, text in source.lines(skippable=True):
            if not text.strip():
                continue
            try:
                value = DECODER.decode(text.strip().removesuffix(","))
            except RecursionError:
                source.reject(line, TOO_DEEP)
            except ValueError as error:
                shown = excerpt(text, 30)
                source.reject(line, f"{shown} is not a whole JSON object: {cause(error)}.")
            else:
                yield from _row(source, line, value)


class JsonReader(TableReader):
    """An array of objects, an object around such an array, or a table as pandas writes it."""

    name = "json"
    suffixes = (".json",)

    @classmethod
    def recognises(cls, source: Source) -> bool:
        opening = re.match(r'\s*(?:\[\s*[{"\]]|\{\s*")', source.head)
        return bool(opening) and not JsonLinesReader.recognises(source)

    def rows(self, source: Source) -> Iterator[Row]:
        scanner = Scanner(source, source.blocks(), 1)
        while opening := scanner.peek():
            if opening == "[":
                yield from _array(source, scanner)
            else:
                yield from _object(source, *scanner.value())


def _array(source: Source, scanner: Scanner) -> Iterator[Row]:
    scanner.peek()
    scanner.advance(1)
    while (opening := scanner.peek()) != "]":
        if not opening:
            source.reject(scanner.line, "the file is cut short: the array has no end.")
            return
        line, value, _ = scanner.value()
        yield from _row(source, line, value)
    scanner.advance(1)


def _object(source: Source, line: int, value: Any, text: str) -> Iterator[Row]:
    if not isinstance(value, dict):
        yield from _row(source, line, value)
    elif not isinstance(value.get("text"), str) and (lists := list(_record_lists(source, value))):
        for key, records in lists:
            yield from _listed(source, line, text if len(lists) == 1 else "", key, records)
    else:
        for record in _pandas_records(source, value) or [value]:
            yield from _row(source, line, record)


def _listed(source: Source, line: int, text: str, key: str, records: list[Any]) -> Iterator[Row]:
    """Yield a list's rows, each with its own line if the list can be found again in the text."""
    places = [match.end() for match in re.finditer(rf'"{re.escape(key)}"\s*:\s*(?=\[)', text)]
    if len(places) == 1:
        start = line + text.count("\n", 0, places[0])
        yield from _array(source, Scanner(source, [text[places[0] :]], start))
    else:
        for record in records:
            yield from _row(source, line, record)


def _record_lists(
    source: Source, value: dict[str, Any], depth: int = 3
) -> Iterator[tuple[str, list[Any]]]:
    """Find the lists of reviews in an object, such as the answer of an API."""
    for key, item in value.items():
        if isinstance(item, dict) and depth:
            yield from _record_lists(source, item, depth - 1)
        elif isinstance(item, list) and key not in ("sentences", "opinions"):
            records = (flattened(record) for record in item[:20] if isinstance(record, dict))
            if any(_has_text(source, record) for record in records):
                yield key, item


def _pandas_records(source: Source, value: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the rows of pandas' `split`, `columns` and `index` layouts, or of lists by column."""
    names, data = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(data, list) and _all(list, data):
        return [dict(zip(map(str, names), row, strict=False)) for row in data]
    columns = list(value.values())
    if _all(list, columns) and "sentences" not in value and len(set(map(len, columns))) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    if not columns or not _all(dict, columns):
        return []
    if _has_text(source, columns[0]):
        return columns
    index = dict.fromkeys(key for column in columns for key in column)
    return [{name: column.get(key) for name, column in value.items()} for key in index]


def _all(kind: type, items: list[Any]) -> bool:
    return all(isinstance(item, kind) for item in items)


def _has_text(source: Source, record: dict[str, Any]) -> bool:
    return "sentences" in record or "text" in found_columns(record, source.options.columns)


def _row(source: Source, line: int, value: object) -> Iterator[Row]:
    if isinstance(value, dict):
        yield line, flattened(value)
    elif isinstance(value, str):
        yield line, {"text": value}
    else:
        source.reject(line, f'expected an object such as {{"text": "..."}}, not {excerpt(value)}.')
