"""`opinionkit label`."""

from pathlib import Path
from typing import Annotated

import typer

from opinionkit.cli.answering import RunFolder
from opinionkit.cli.console import out, printable


def label(
    folder: RunFolder,
    output: Annotated[
        Path, typer.Option(metavar="FILE", help="The sheet to write: .csv, .xlsx or .jsonl.")
    ],
    count: Annotated[int, typer.Option(min=1, metavar="N", help="How many sentences.")] = 100,
) -> None:
    """Write a sheet of the sentences most worth checking."""
    from opinionkit.api.run import load_run

    written = load_run(folder).label(output, count=count)
    out.print(
        printable(
            f"Wrote {written:,} sentences to {output}. Fill in `polarity` with positive, negative "
            f"or other, and then run again with --labels {output}"
        ),
        soft_wrap=True,
    )
