"""CSV and TSV."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from statistics import median_low
from typing import ClassVar

from opinionkit_corpora.limits import MAX_RECORD_CHARACTERS
from opinionkit_corpora.output import without_apostrophe
from opinionkit_corpora.source import Source
from opinionkit_corpora.tables.documents import TableReader
from opinionkit_corpora.tables.grid import HEADER_ROWS, header_merit, header_roles, named_rows
from opinionkit_corpora.tables.names import Fit, found_columns
from opinionkit_corpora.tables.survey import Row

_SEPARATORS = ",\t;|"
_QUOTED_CELL = re.compile(r'(?:^|\t) *"(?:[^"\t]|"")*+" *(?=\t|$)')


class CsvReader(TableReader):
    """A table with commas, semicolons, tabs or bars between its cells."""

    name = "csv"
    suffixes: ClassVar[tuple[str, ...]] = (".csv",)

    @classmethod
    def recognises(cls, source: Source) -> bool:
        lines = [line for line in source.head.split("\n") if line.strip()][:HEADER_ROWS]
        separator = _separator(lines, source)
        rows = [_rough_cells(line, separator) for line in lines]
        for number, row in enumerate(rows):
            # Further down, or alone, only a usual name tells a header from a line of plain text.
            named = found_columns(row[:1000], source.options.columns, Fit.USUAL)
            if number == 0 and len(loosely := header_roles(row, source.options.columns)) > 2:
                named = loosely
            as_wide = all(len(other) >= len(row) for other in rows[number + 1 : number + 3])
            if "text" in named and (len(named) > 1 or (number == 0 and as_wide)):
                return separator != "\t" or cls is TsvReader or source.suffix == ".csv"
        return False

    def rows(self, source: Source) -> Iterator[Row]:
        return named_rows(source, delimited_cells(source))


class TsvReader(CsvReader):
    """A table with tabs between its cells, which may or may not be quoted."""

    name = "tsv"
    suffixes = (".tsv", ".tab")

    @classmethod
    def recognises(cls, source: Source) -> bool:
        lines = [line for line in source.head.split("\n")[:-1] if line.strip()]
        headless = len(lines) > 1 and all("\t" in line.strip() for line in lines)
        return super().recognises(source) or (headless and source.suffix != ".tsv")


def _separator(lines: list[str], source: Source) -> str:
    """Choose the separator that makes the best header, or else that splits every line."""

    def merit(separator: str) -> tuple[int, int, int]:
        rows = [_rough_cells(line, separator) for line in lines] or [[]]
        # A header has rows below it that split too, unlike a sentence with commas in it.
        is_table = len(rows) < 3 or sum(len(row) > 1 for row in rows) != 1
        merits = (header_merit(row, source.options.columns) for row in rows)
        fields, width = max(merits) if is_table else (0, 0)
        return fields, width if fields else 0, median_low(map(len, rows))

    return max(_SEPARATORS, key=merit)


def _rough_cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:50_000]], delimiter=separator, skipinitialspace=True), [])


def _uses_quotes(source: Source, tabs: int) -> bool:
    """Tell a TSV whose quotes wrap cells from one, like Amazon's, whose quotes are just text."""
    wrapped = faults = 0
    spanned: list[str] = []

    def lines() -> Iterator[str]:
        nonlocal wrapped
        for _, line in source.lines(source.detected_encoding):
            wrapped += '"' in line and bool(_QUOTED_CELL.search(line))
            spanned.append(line)
            yield line + "\n"

    for *_, row in _parsed(lines(), "\t"):
        # Two stray quotes pass for one cell, from a line that is a whole row to another such line.
        if spanned[1:] and spanned[0].count("\t") == spanned[-1].count("\t") == tabs > 0:
            return False
        faults += isinstance(row, csv.Error)
        spanned.clear()
    if not faults:
        return True
    filled = (line for _, line in source.lines(source.detected_encoding) if line.strip())
    return wrapped > 5 * faults or (len({line.count("\t") for line in filled}) > 1 and wrapped > 0)


def delimited_cells(source: Source) -> Iterator[tuple[int, list[str]]]:
    """Yield the cells of each row, with the line on which it starts."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARACTERS))
    filled = (line for _, line in source.lines(source.detected_encoding) if line.strip())
    top = list(islice(filled, HEADER_ROWS))
    separator = _separator(top, source)
    tabs = max((line.count("\t") for line in top[:3]), default=0)
    lines = source.lines(source.detected_encoding)
    if separator == "\t" and not _uses_quotes(source, tabs):
        yield from ((number, line.split(separator)) for number, line in lines)
        return
    # Strict parsing would refuse the spaces that line up a column after a closing quote.
    padding = re.compile(rf'(?<=[^"]") +(?={re.escape(separator)}|$)')
    texts = (padding.sub("", line) + "\n" if '" ' in line else line + "\n" for _, line in lines)
    for number, last, row in _parsed(texts, separator):
        if not isinstance(row, csv.Error):
            yield number, [without_apostrophe(cell) if cell[:1] == "'" else cell for cell in row]
        elif "field limit" in str(row):
            raise source.too_long(number)
        elif "end of data" in str(row):
            raise source.error(
                number, "a quote is never closed, or the file is cut short. Close the quote."
            )
        else:
            span = f" in the row that runs to line {last}" if last > number else ""
            source.reject(number, f'a quote{span} is not closed, or not doubled ("") in its cell.')


def _parsed(
    lines: Iterable[str], separator: str
) -> Iterator[tuple[int, int, list[str] | csv.Error]]:
    """Yield each row, or the error in it, with its first and last line."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        number = reader.line_num + 1
        try:
            row: list[str] | csv.Error = next(reader)
        except csv.Error as error:
            row = error
        except StopIteration:
            return
        yield number, reader.line_num, row
