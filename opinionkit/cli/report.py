"""`opinionkit report`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from opinionkit.base.errors import OpinionKitError
from opinionkit.cli.answering import Product, RunFolder, Topic
from opinionkit.cli.configuring import PluginFiles
from opinionkit.cli.console import err, out, printable

_MAX_NAME_LENGTH = 60


def report(
    folder: RunFolder,
    product: Product = None,
    topic: Topic = None,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="An .html file. By default, one in the run folder."),
    ] = None,
    plugins: PluginFiles = None,
) -> None:
    """Write a run's report again, or one for a product or topic."""
    from opinionkit.api.run import load_run
    from opinionkit.base.progress import show_progress

    stem = re.sub(r"\W+", "-", " ".join(filter(None, ("report", product, topic))))
    path = output or folder / f"{stem[:_MAX_NAME_LENGTH]}.html"
    if path.is_file() and path.suffix.lower() not in (".html", ".htm"):
        raise OpinionKitError(f"{path} exists and is not a report. Choose a name ending in .html.")
    with show_progress(err):
        load_run(folder, plugins=plugins or ()).report(path, product=product, topic=topic)
    out.print(printable(f"Wrote {path}"), soft_wrap=True)
