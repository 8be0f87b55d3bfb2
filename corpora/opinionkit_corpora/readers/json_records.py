"""JSON and JSON Lines: the native format, and review exports."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from typing import Any

from opinionkit_corpora.errors import excerpt
from opinionkit_corpora.source import Source
from opinionkit_corpora.tables.documents import TableReader
from opinionkit_corpora.tables.json_stream import DECODER, TOO_DEEP, Scanner, cause
from opinionkit_corpora.tables.nesting import LOOKED_AT, flattened, reviews_inside
from opinionkit_corpora.tables.survey import Row

_Value = tuple[int, Any]
"""A line number, and what was decoded there."""
_FIRST_MEMBER = re.compile(r"\[ *(\n[ \t]*\{)")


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
        return _rows(source, _unnested(source, self._values(source)))

    def _values(self, source: Source) -> Iterator[_Value]:
        for line, written in source.lines(skippable=True):
            if not (text := written.strip()):
                continue
            try:
                value = DECODER.decode(text.removesuffix(","))
            except RecursionError:
                source.reject(line, TOO_DEEP)
            except ValueError as error:
                shown = excerpt(text, 30)
                source.reject(line, f"{shown} is not a whole JSON object: {cause(error)}.")
            else:
                yield line, value


class JsonReader(TableReader):
    """Reviews in an array, keyed by id or under their products, or a table from pandas."""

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
                yield from _rows(source, _unnested(source, _array(source, scanner)))
            else:
                yield from _rows(source, _object(source, *scanner.value()))


def _array(source: Source, scanner: Scanner) -> Iterator[_Value]:
    scanner.peek()
    scanner.advance(1)
    while (opening := scanner.peek()) != "]":
        if not opening:
            source.reject(scanner.line, "the file is cut short: the array has no end.")
            return
        line, value, _ = scanner.value()
        yield line, value
    scanner.advance(1)


def _unnested(source: Source, values: Iterator[_Value]) -> Iterator[_Value]:
    """Yield the reviews of a run of products, or a run of reviews as it is."""

    def inside(value: Any) -> list[Any] | None:
        return reviews_inside(value, source.options.columns) if isinstance(value, dict) else None

    first = list(islice(values, LOOKED_AT))
    holders = [found for _, value in first if (found := inside(value)) is not None]
    if not any(holders) and len(holders) <= len(first) / 2:
        yield from chain(first, values)
        return
    for line, value in chain(first, values):
        if (reviews := inside(value)) is None:
            source.warn(line, "a record lists no reviews, as others do, and is passed over.")
        yield from ((line, review) for review in reviews or ())


def _object(source: Source, line: int, value: Any, text: str) -> Iterable[_Value]:
    if not isinstance(value, dict):
        return [(line, value)]
    if records := _lists_by_column(value):
        return ((line, record) for record in records)
    if (reviews := reviews_inside(value, source.options.columns)) is None:
        return ((line, record) for record in _objects_by_column(value) or [value])
    lines = list(_lines_of_members(text, line))
    return zip(lines if len(lines) == len(reviews) else repeat(line), reviews, strict=False)


def _lines_of_members(text: str, line: int) -> Iterator[int]:
    """Yield the lines on which an object starts as the first member of a list does."""
    if first := _FIRST_MEMBER.search(text):
        for piece in text.split(first[1])[:-1]:
            line += piece.count("\n") + 1
            yield line


def _lists_by_column(value: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the rows of pandas' `split` layout, or of an object with a list for each column."""
    names, data = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(data, list) and _all(list, data):
        return [dict(zip(map(str, names), row, strict=False)) for row in data]
    columns = list(value.values())
    if not _all(list, columns) or "sentences" in value or len(set(map(len, columns))) != 1:
        return []
    if all(_all(dict, column) for column in columns):
        return []
    return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]


def _objects_by_column(value: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the rows of pandas' `columns` layout."""
    if not _all(dict, list(value.values())):
        return []
    index = dict.fromkeys(key for column in value.values() for key in column)
    return [{name: column.get(key) for name, column in value.items()} for key in index]


def _all(kind: type, items: list[Any]) -> bool:
    return all(isinstance(item, kind) for item in items)


def _rows(source: Source, values: Iterable[_Value]) -> Iterator[Row]:
    for line, value in values:
        if isinstance(value, dict):
            yield line, flattened(value)
        elif isinstance(value, str):
            yield line, {"text": value}
        else:
            expected = 'expected an object such as {"text": "..."}'
            source.reject(line, f"{expected}, not {excerpt(value)}.")
