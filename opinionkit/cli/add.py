"""`opinionkit add`."""

from typing import Annotated, Any

import typer

from opinionkit.cli.answering import AsJson, RunFolder, counted, print_json, print_notes
from opinionkit.cli.configuring import PluginFiles, WorkerCount
from opinionkit.cli.console import err, out, printable
from opinionkit.cli.reading import with_reader_flags


@with_reader_flags
def add(
    folder: RunFolder,
    inputs: Annotated[
        list[str], typer.Argument(metavar="INPUT", help="Files, folders or globs of reviews.")
    ],
    *,
    plugins: PluginFiles = None,
    workers: WorkerCount = 0,
    scheduler: Annotated[
        str, typer.Option(metavar="ADDRESS", help="A Dask scheduler, to use a cluster.")
    ] = "",
    as_json: AsJson = False,
    reading: dict[str, Any],
) -> None:
    """Rate new reviews with a run's model and themes, and add them to it."""
    from opinionkit.api.run import load_run
    from opinionkit.base.progress import show_progress

    run = load_run(folder, plugins=plugins or ())
    with show_progress(err):
        done = run.add(inputs, workers=workers, scheduler=scheduler, **reading)
    if as_json:
        print_json(done)
    else:
        batch = f" as batch {done.batch}" * bool(done.added)
        skipped = f", and skipped {done.skipped:,} that it already had" * bool(done.skipped)
        message = f"Added {counted(done.added, 'review')} to {folder}{batch}{skipped}."
        out.print(printable(message), soft_wrap=True)
    print_notes(done.notes)
    if done.added and not done.redrawn:
        print_notes([f"report.html is as it was. To draw it anew: opinionkit report {folder}"])
