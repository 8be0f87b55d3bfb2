"""Excel workbooks."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import Any

from opinionkit_corpora.errors import CorpusError, missing_extra, suggestion
from opinionkit_corpora.limits import MAX_WHOLE_FILE_CHARACTERS
from opinionkit_corpora.source import Source
from opinionkit_corpora.tables.columns import found_columns
from opinionkit_corpora.tables.documents import TableReader
from opinionkit_corpora.tables.grid import HEADER_ROWS, named_rows
from opinionkit_corpora.tables.survey import Row


class ExcelReader(TableReader):
    """A worksheet of an `.xlsx` file. A formula gives its last saved value."""

    name = "excel"
    suffixes = (".xlsx", ".xlsm", ".xls")

    @classmethod
    def recognises(cls, source: Source) -> bool:
        return source.head_bytes.startswith(b"PK\x03\x04")

    def rows(self, source: Source) -> Iterator[Row]:
        return named_rows(source, self._grid(source), ragged=True)

    def _grid(self, source: Source) -> Iterator[tuple[int, list[object]]]:
        if not self.recognises(source):
            raise source.error(None, "it is not an .xlsx workbook. Save it as .xlsx or as CSV.")
        try:
            with _workbook(source) as workbook:
                for number, row in enumerate(_cells(_sheet(source, workbook)), 1):
                    yield number, [_unescaped(cell) for cell in row]
        except CorpusError:
            raise
        except Exception as error:  # openpyxl lets through whatever its parsers raise.
            message = f"the workbook is damaged ({type(error).__name__}). Save it again, or as CSV."
            raise source.error(None, message) from error


@contextmanager
def _workbook(source: Source) -> Iterator[Any]:
    try:
        import openpyxl
    except ImportError:
        raise source.error(None, missing_extra("excel")) from None
    with source.open() as stream:
        unpacked = sum(member.file_size for member in zipfile.ZipFile(stream).infolist())
        if unpacked > MAX_WHOLE_FILE_CHARACTERS:
            limit = f"{MAX_WHOLE_FILE_CHARACTERS:,} bytes"
            raise source.error(None, f"the workbook unpacks to over {limit}. Save it as CSV.")
        with warnings.catch_warnings(action="ignore"):  # They are about styles.
            workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        with closing(workbook):
            yield workbook


def _sheet(source: Source, workbook: Any) -> Any:
    sheets = {sheet.title: sheet for sheet in workbook.worksheets}
    if wanted := source.options.sheet:
        if wanted not in sheets:
            raise source.error(None, f"no sheet {wanted!r}. {suggestion(wanted, sheets)}")
        return sheets[wanted]
    merits = {name: _merit(source, sheet) for name, sheet in sheets.items()}
    best = [name for name, merit in merits.items() if merit == max(merits.values())]
    with_reviews = [name for name, merit in merits.items() if merit >= min(2, merits[best[0]])]
    if merits[best[0]] and len(with_reviews) > 1:
        listed = ", ".join(map(repr, with_reviews))
        raise source.error(None, f"the sheets {listed} all hold reviews. Choose with --sheet.")
    return sheets[best[0]]


def _merit(source: Source, sheet: Any) -> int:
    """Count the fields in the sheet's best header, if it names a text."""
    rows = ([str(cell or "") for cell in row] for row in islice(_cells(sheet), HEADER_ROWS))
    headers = (found_columns(row, source.options.columns) for row in rows)
    return max((len(header) for header in headers if "text" in header), default=0)


def _cells(sheet: Any) -> Iterator[tuple[object, ...]]:
    sheet.reset_dimensions()  # Some programs record too small a size, which would hide rows.
    yield from sheet.iter_rows(values_only=True)


def _unescaped(cell: object) -> object:
    return cell.replace("_x000D_", "") if isinstance(cell, str) else cell
