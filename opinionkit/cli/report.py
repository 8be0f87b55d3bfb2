"""`opinionkit report`."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer

from opinionkit.base.errors import OpinionKitError
from opinionkit.cli.answering import RunFolder, print_notes, with_filters
from opinionkit.cli.configuring import PluginFiles
from opinionkit.cli.console import err, out, printable

_MAX_NAME_LENGTH = 60


@with_filters
def report(
    folder: RunFolder,
    *,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="An .html file. By default, one in the run folder."),
    ] = None,
    plugins: PluginFiles = None,
    filters: dict[str, Any],
) -> None:
    """Write a run's report again, or one for some of its reviews."""
    from opinionkit.api.run import load_run, scope_of
    from opinionkit.base.progress import show_progress

    run = load_run(folder, plugins=plugins or ())
    # A product or a topic names the file as it was typed.
    typed = [filters["product"], filters["topic"]]
    others = scope_of(run, **filters | {"product": None, "topic": None}).filter.title
    stem = re.sub(r"\W+", "-", " ".join(filter(None, ("report", *typed, others))))
    path = output or folder / f"{stem[:_MAX_NAME_LENGTH]}.html"
    if path.is_file() and path.suffix.lower() not in (".html", ".htm"):
        raise OpinionKitError(f"{path} exists and is not a report. Choose a name ending in .html.")
    with show_progress(err):
        run.report(path, **filters)
    out.print(printable(f"Wrote {path}"), soft_wrap=True)
    print_notes(scope_of(run, **filters).notes)
