"""`opinionkit themes`."""

from pathlib import Path
from typing import Annotated

import typer

from opinionkit.base.errors import OpinionKitError
from opinionkit.cli.answering import AsJson, RunFolder, print_json, print_notes
from opinionkit.cli.configuring import PluginFiles
from opinionkit.cli.console import err, print_table, printable


def themes(
    folder: RunFolder,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write them as a .toml file to edit.")
    ] = None,
    apply: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Regroup the run by such a file.")
    ] = None,
    plugins: PluginFiles = None,
    as_json: AsJson = False,
) -> None:
    """List a run's themes, or change them to your own."""
    from opinionkit.api.run import load_run

    if output and apply:
        raise OpinionKitError("Give --output or --apply, not both.")
    run = load_run(folder, plugins=plugins or ())
    listed = run.themes(output=output, apply=apply)
    if apply:
        run.save(folder, overwrite=True)
    if as_json:
        print_json(listed)
    else:
        rows = (
            (it.name, f"{it.criticised:,}", f"{it.praised:,}", ", ".join(it.terms)) for it in listed
        )
        print_table("", ("theme", "criticised", "praised", "most often named"), rows)
    if empty := [it.name for it in listed if not it.criticised + it.praised]:
        print_notes([f"No opinion fits {', '.join(empty)}. Add examples in the reviews' words."])
    if output:
        err.print(printable(f"Wrote {output}. Edit it, and then give it as --apply."))
    if apply:
        err.print(printable(f"Regrouped {folder}: sentences.jsonl, report.html, model"))
