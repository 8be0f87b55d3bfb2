"""The flags that say how to read a corpus, shared by every command that reads one."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from opinionkit.cli.flags import pairs, with_flags

Format = Annotated[
    str | None,
    typer.Option("--format", metavar="NAME", help="The format, if it is not recognised."),
]
Encoding = Annotated[
    str | None, typer.Option("--encoding", metavar="NAME", help="Such as utf-8, cp1252 or big5.")
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="FIELD=NAME",
        help="The column for id, text, rating, polarity, title, product, date, topic, "
        "recommendation or language. Repeat it for each column of text.",
    ),
]
Scale = Annotated[
    str | None,
    typer.Option("--scale", metavar="WORST-BEST", help="The rating scale, such as 0-10."),
]
DateOrder = Annotated[
    str | None, typer.Option("--date-order", metavar="dmy|mdy|ymd", help="How to read 01/02/03.")
]
Sheet = Annotated[
    str | None, typer.Option("--sheet", metavar="NAME", help="The worksheet of an Excel file.")
]
SkipBad = Annotated[bool, typer.Option("--skip-bad", help="List faulty records and carry on.")]
Topics = Annotated[
    list[Path] | None, typer.Option("--topics", metavar="FILE", help="Topics to join.")
]
Judgements = Annotated[
    list[Path] | None,
    typer.Option("--judgements", metavar="FILE", help="Qrels or relevant sentences to join."),
]
Novel = Annotated[
    list[Path] | None, typer.Option("--novel", metavar="FILE", help="New sentences to join.")
]
Grades = Annotated[
    str | None,
    typer.Option(
        "--grades", metavar="relevance|opinion", help="What the grades of the qrels mean."
    ),
]
ReaderOptions = Annotated[
    list[str] | None,
    typer.Option("--reader-option", metavar="KEY=VALUE", help="An option of the reader itself."),
]


def reader_options(
    format: Format = None,
    encoding: Encoding = None,
    columns: Columns = None,
    scale: Scale = None,
    date_order: DateOrder = None,
    sheet: Sheet = None,
    skip_bad: SkipBad = False,
    topics: Topics = None,
    judgements: Judgements = None,
    novel: Novel = None,
    grades: Grades = None,
    reader_option: ReaderOptions = None,
) -> dict[str, Any]:
    """Turn the flags that were given into keyword arguments for `read_documents`."""
    options = {
        "format": format,
        "encoding": encoding,
        "columns": _columns(columns),
        "scale": scale,
        "date_order": date_order,
        "sheet": sheet,
        "skip_bad": skip_bad,
        "topics": [str(path) for path in topics or ()],
        "judgements": [str(path) for path in judgements or ()],
        "novel": [str(path) for path in novel or ()],
        "grades": grades,
        "reader_options": dict(pairs(reader_option, "--reader-option", "unit=paragraph")),
    }
    return {name: value for name, value in options.items() if value}


def with_reader_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command every reading flag, in place of its parameter `reading: dict[str, Any]`."""
    return with_flags(command, "reading", reader_options)


def _columns(items: list[str] | None) -> dict[str, str | list[str]]:
    given = list(pairs(items, "--column", "text=review_body"))
    texts = [name for role, name in given if role == "text"]
    return {**dict(given), "text": texts} if len(texts) > 1 else dict(given)
