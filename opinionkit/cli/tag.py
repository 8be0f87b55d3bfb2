"""`opinionkit corpus tag`."""

from typing import Annotated, Any

import typer

from opinionkit.cli.configuring import ModelFolder, PipelineName, PluginFiles, WorkerCount
from opinionkit.cli.corpus import Inputs, Output, deliver, protect
from opinionkit.cli.reading import with_reader_flags
from opinionkit_corpora import read_documents


@with_reader_flags
def tag(
    inputs: Inputs,
    *,
    model: ModelFolder = None,
    output: Output = None,
    to: Annotated[
        str | None,
        typer.Option(metavar="FORMAT", help="ku, or jsonl, which an --output of *.jsonl implies."),
    ] = None,
    plugins: PluginFiles = None,
    pipeline: PipelineName = "",
    workers: WorkerCount = 0,
    reading: dict[str, Any],
) -> None:
    """Add Ku's tags to documents. They mark attitudes, holders, operators and keywords."""
    from opinionkit.api import model as models

    implied = "jsonl" if output and ".jsonl" in map(str.lower, output.suffixes) else "ku"
    format = (to or implied).lower()
    if format not in ("ku", "jsonl"):
        raise typer.BadParameter("only ku and jsonl have room for tags.", param_hint="--to")
    protect(output, inputs, reading)
    loaded = models.load(model, plugins=plugins or (), workers=workers, pipeline=pipeline)
    deliver(models.tag(read_documents(inputs, **reading), loaded), format, output)
