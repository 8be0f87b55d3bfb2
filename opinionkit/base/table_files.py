"""Writing rows in the format that a file's name asks for."""

import csv
import json
import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias

from opinionkit.base.errors import OpinionKitError
from opinionkit.base.folders import DAMAGE
from opinionkit_corpora import atomic_output, compression, spreadsheet_safe
from opinionkit_corpora.output import atomic_bytes, format_suffix

log = logging.getLogger(__name__)

Row: TypeAlias = Mapping[str, Any]

_MAX_SHEET_ROWS, _MAX_CELL_LENGTH = 1_048_575, 32_767
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[\dA-Fa-f]{4}_)")
"""What a workbook spells as `_xHHHH_`, and text that would be taken for such a spelling."""
_BATCH, _MAX_LINE_BYTES = 10_000, 1 << 26


def write_table(
    rows: Iterable[Row],
    path: str | os.PathLike[str],
    columns: Sequence[str] = (),
    default: str = ".jsonl",
) -> None:
    """Write the rows, whole or not at all. A list or a mapping becomes JSON in a cell.

    The first row names the columns, or `columns` does if there is none. A name with no known
    suffix gets the `default` format.
    """
    suffix = table_suffix(path)
    if suffix is None and Path(path).suffix:
        log.warning(
            "%s is written as %s. For another format, end the name in one of %s.",
            *(path, default, ", ".join(TABLE_SUFFIXES)),
        )
    rows = iter(rows)
    first = list(islice(rows, 1))
    _WRITERS[suffix or default](chain(first, rows), list(first[0] if first else columns), path)


def write_batches(batches: Any, count: int, path: str | os.PathLike[str]) -> None:
    """As `write_table`, for an Arrow reader of so many rows, and in constant memory."""
    suffix = table_suffix(path)
    if suffix is None:
        raise OpinionKitError(f"{path}: end the name in one of {', '.join(TABLE_SUFFIXES)}.")
    if suffix == ".xlsx" and count > _MAX_SHEET_ROWS:
        cause = f"there are {count:,} rows, and so more than {_MAX_SHEET_ROWS:,}"
        raise _too_large(path, cause)
    if suffix != ".parquet":
        write_table((row for it in batches for row in it.to_pylist()), path, batches.schema.names)
        return
    from pyarrow.parquet import ParquetWriter

    with atomic_bytes(path) as file, ParquetWriter(file, batches.schema) as writer:
        for batch in batches:
            writer.write_batch(batch)


def table_suffix(path: str | os.PathLike[str]) -> str | None:
    """The suffix that decides a table's format, if any. It refuses one that cannot be written."""
    suffix = format_suffix(path)
    if suffix in (".xlsx", ".parquet") and Path(path).suffix.lower() != suffix:
        raise OpinionKitError(f"{path}: this format is compressed already. End it in {suffix}.")
    return suffix if suffix in _WRITERS else None


def column_names(path: str | os.PathLike[str]) -> list[object] | None:
    """Of a table as it is written here, with none for an empty file. None for any other file."""
    from pyarrow.parquet import read_schema

    suffix = table_suffix(path)
    with suppress(*DAMAGE, *compression.ERRORS, csv.Error, SyntaxError), ExitStack() as stack:
        file = stack.enter_context(Path(path).open("rb"))
        if not compression.decompressed(file, stack).read(1):
            return []
        file.seek(0)
        if suffix == ".parquet":
            return list(read_schema(file).names)
        if suffix == ".xlsx":
            from openpyxl import load_workbook

            book = stack.enter_context(closing(load_workbook(file, read_only=True)))
            return list(next(book.worksheets[0].values, ())) or None
        line = compression.decompressed(file, stack).readline(_MAX_LINE_BYTES).decode("utf-8-sig")
        if suffix == ".jsonl":
            return list(json.loads(line)) or None
        return list(next(csv.reader([line], delimiter="\t" if suffix == ".tsv" else ","))) or None
    return None


def _cells(rows: Iterable[Row], columns: list[str]) -> Iterator[list[Any]]:
    for row in rows:
        if unknown := row.keys() - columns:
            raise ValueError(f"The first row lacks the columns {sorted(unknown)}.")
        yield [_cell(row.get(column)) for column in columns]


def _cell(value: Any) -> Any:
    nested = isinstance(value, Mapping | list | tuple)
    return json.dumps(value, ensure_ascii=False, default=str) if nested else value


def _write_jsonl(rows: Iterable[Row], columns: list[str], path: Any) -> None:
    with atomic_output(path) as file:
        file.writelines(json.dumps(row, default=str) + "\n" for row in rows)


def _write_delimited(rows: Iterable[Row], columns: list[str], path: Any, separator: str) -> None:
    with atomic_output(path) as file:
        lines = chain([columns], _cells(rows, columns))
        csv.writer(file, delimiter=separator).writerows(map(spreadsheet_safe, it) for it in lines)


def _write_workbook(rows: Iterable[Row], columns: list[str], path: Any) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def typed(value: Any, number: int) -> Any:
        if not isinstance(value, str):
            return value
        text = _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", value)
        if len(text.encode("utf-16-le")) > 2 * _MAX_CELL_LENGTH:
            raise _too_large(path, f"row {number:,} has more than {_MAX_CELL_LENGTH:,} characters")
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"  # Or else "=1+1" would be a formula, and "#N/A" an error.
        return cell

    with atomic_bytes(path) as file:
        book = Workbook(write_only=True)
        sheet = book.create_sheet()
        try:
            for number, cells in enumerate(chain([columns], _cells(rows, columns))):
                if number > _MAX_SHEET_ROWS:
                    raise _too_large(path, f"there are more than {_MAX_SHEET_ROWS:,} rows")
                sheet.append([typed(value, number) for value in cells])
        finally:
            sheet.close()
        book.save(file)


def _too_large(path: Any, cause: str) -> OpinionKitError:
    return OpinionKitError(f"{path}: {cause}, which Excel cannot hold. Write .csv or .parquet.")


def _write_parquet(rows: Iterable[Row], columns: list[str], path: Any) -> None:
    import pyarrow
    import pyarrow.parquet

    def encoded(value: Any) -> Any:
        return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value

    with atomic_bytes(path) as file:
        # A column's type may show only in its last row, so nothing is written before that.
        lines, parts = _cells(rows, columns), [pyarrow.table({name: [] for name in columns})]
        while batch := list(islice(lines, _BATCH)):
            arrays = [list(map(encoded, column)) for column in zip(*batch, strict=True)]
            parts.append(pyarrow.table(arrays, names=columns))
        table = pyarrow.concat_tables(parts, promote_options="permissive")
        pyarrow.parquet.write_table(table, file)


_WRITERS: dict[str, Callable[[Iterable[Row], list[str], Any], None]] = {
    ".jsonl": _write_jsonl,
    ".csv": partial(_write_delimited, separator=","),
    ".tsv": partial(_write_delimited, separator="\t"),
    ".xlsx": _write_workbook,
    ".parquet": _write_parquet,
}
TABLE_SUFFIXES = tuple(_WRITERS)
