"""Printing the lines and quotes that stand under a finding."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import TYPE_CHECKING

from rich.text import Text

from opinionkit.cli.console import out, printable

if TYPE_CHECKING:
    from opinionkit.answers.summary.quotes import Quote

_INDENT = "    "


def print_evidence(lines: Iterable[Text], quotes: "Iterable[Quote]") -> None:
    for line in (*lines, *map(_quoted, quotes)):
        for piece in line.wrap(out, max(out.width - len(_INDENT), 1)):
            piece.rstrip()
            out.print(Text(_INDENT) + piece)


def _quoted(quote: "Quote") -> Text:
    """With the target and the opinion's words in bold."""
    spans = [quote.span, quote.phrase or quote.span]
    text = Text("“")
    for start, end in pairwise(sorted({0, *spans[0], *spans[1], len(quote.text)})):
        inside = any(first <= start < last for first, last in spans)
        text.append(printable(re.sub(r"\s+", " ", quote.text[start:end])), "bold" * inside)
    source = ", ".join(map(str, filter(None, (quote.document, quote.date))))
    return Text.assemble(text, "” ", (printable(f"({source})"), "dim"))
