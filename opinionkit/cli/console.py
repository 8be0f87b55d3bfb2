"""Printing. Results go to standard output, and everything else to standard error."""

import codecs
import io
import re
import sys
from collections.abc import Iterable, Sequence
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

# Users' text is shown as it is, never read as markup.
out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True, soft_wrap=True)

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FIGURE = re.compile(r"[-+]?\d[-+\d.,%\s()\[\]▲▼]*|[-–]?")
_STAND_INS = {"→": "->", "“": '"', "”": '"', "–": "-", "…": "...", "▲": "^", "▼": "v"}


def tolerate_encoding() -> None:
    """Spell out what the encoding of standard output has no room for, and carry on."""
    codecs.register_error("opinionkit", _spell_out)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="opinionkit")


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    lacking = error.object[error.start : error.end]
    return "".join(_STAND_INS.get(it) or ascii(it)[1:-1] for it in lacking), error.end


def utf8_stdout() -> TextIO:
    """Standard output, for the content of a file whose format is UTF-8 wherever it is made."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    return sys.stdout


def printable(text: str) -> str:
    """The text with control characters spelt out, so that a terminal does not obey them."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def print_table(
    title: str, columns: Sequence[str], rows: Iterable[Sequence[object]], fold: bool = True
) -> None:
    """Print a table, with figures aligned on the right. Without `fold`, each row is one line."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    heading = Text(printable(title), style="bold")
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for number, column in enumerate(columns):
        figures = all(_FIGURE.fullmatch(row[number]) for row in cells)
        table.add_column(
            Text(printable(column)), justify="right" if figures else "left", overflow="fold"
        )
    for row in cells:
        table.add_row(*map(Text, row))
    if title:
        out.print(heading)
    if not fold:
        table.width = out.measure(table, options=out.options.update(width=10_000)).maximum
    out.print(table, crop=False)
    out.print()
