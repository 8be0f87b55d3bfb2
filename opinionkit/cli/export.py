"""`opinionkit export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from opinionkit.cli.answering import RunFolder, counted, with_filters
from opinionkit.cli.console import out, printable


class Table(StrEnum):
    DOCUMENTS = "documents"
    SENTENCES = "sentences"
    OPINIONS = "opinions"


@with_filters
def export(
    folder: RunFolder,
    *,
    output: Annotated[
        Path, typer.Option(metavar="FILE", help="A .csv, .xlsx, .parquet or .jsonl file.")
    ],
    table: Annotated[
        Table, typer.Option(case_sensitive=False, help="What a row stands for.")
    ] = Table.SENTENCES,
    filters: dict[str, Any],
) -> None:
    """Write a run's results as a table, with the reviews' own columns."""
    from opinionkit.api.run import load_run

    count = load_run(folder).export(output, table.value, **filters)
    out.print(printable(f"Wrote {output}: {counted(count, 'row')}"), soft_wrap=True)
