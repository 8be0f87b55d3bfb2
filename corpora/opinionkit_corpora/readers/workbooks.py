"""Excel workbooks."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import Any

from opinionkit_corpora.errors import CorpusError, suggestion
from opinionkit_corpora.limits import MAX_WHOLE_FILE_CHARACTERS
from opinionkit_corpora.source import Source
from opinionkit_corpora.tables.documents import TableReader
from opinionkit_corpora.tables.grid import HEADER_ROWS, header_roles, named_rows
from opinionkit_corpora.tables.survey import Row

# Excel escapes only what XML cannot hold, so `_x0041_` is text that someone typed.
_ESCAPE = re.compile("_x(00[01][0-9A-F]|005F|D[89A-F][0-9A-F]{2})_", re.IGNORECASE)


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
    import openpyxl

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


def _merit(source: Source, sheet: Any) -> float:
    """Count the roles in the sheet's best header. Without a text, they count for little."""
    rows = ([str(cell or "") for cell in row] for row in islice(_cells(sheet), HEADER_ROWS))
    headers = (header_roles(row, source.options.columns) for row in rows)
    return max((len(roles) / (1 if "text" in roles else 10) for roles in headers), default=0)


def _cells(sheet: Any) -> Iterator[tuple[object, ...]]:
    sheet.reset_dimensions()  # Some programs record too small a size, which would hide rows.
    yield from sheet.iter_rows(values_only=True)


def _unescaped(cell: object) -> object:
    if not isinstance(cell, str) or "_x" not in cell:
        return cell
    text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), cell)
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return re.sub(r"\r\n?|\v", "\n", text)
