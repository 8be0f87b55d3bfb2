"""CSV and TSV."""

import csv
from collections.abc import Iterator

import charset_normalizer

from opinionkit_corpora.source import Source
from opinionkit_corpora.tables.documents import TableReader
from opinionkit_corpora.tables.grid import HEADER_ROWS, header_merit, named_rows
from opinionkit_corpora.tables.survey import Row


class CsvReader(TableReader):
    """A table with commas, semicolons, tabs or bars between its cells."""

    name = "csv"
    suffixes = (".csv",)

    def rows(self, source: Source) -> Iterator[Row]:
        with source.open() as stream:
            match = charset_normalizer.from_bytes(stream.read()).best()
        top = source.head.split("\n")[:HEADER_ROWS]
        separator = max(",\t;|", key=lambda s: max(header_merit(line.split(s), {}) for line in top))
        lines = (text + "\n" for _, text in source.lines(match.encoding if match else "utf-8"))
        reader = csv.reader(lines, delimiter=separator)
        return named_rows(source, ((reader.line_num, cells) for cells in reader))


class TsvReader(CsvReader):
    """A table with tabs between its cells."""

    name = "tsv"
    suffixes = (".tsv",)
