"""`opinionkit run`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from opinionkit.cli.configuring import (
    ConfigFile,
    Overrides,
    PluginFiles,
    Preset,
    ThemesFile,
    Train,
    chosen_config,
)
from opinionkit.cli.console import err, out, printable
from opinionkit.cli.reading import with_reader_flags
from opinionkit.cli.summarize import print_first_fixes
from opinionkit_corpora import Polarity

if TYPE_CHECKING:
    from opinionkit.api.run import Run

_FIRST_FIXES = 3


@with_reader_flags
def run(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(metavar="INPUT", help="Files, folders or globs of reviews."),
    ] = None,
    *,
    folder: Annotated[Path, typer.Option("--out", metavar="DIR", help="The run folder to write.")],
    preset: Preset = None,
    config_file: ConfigFile = None,
    overrides: Overrides = None,
    train: Train = None,
    labels: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A sheet from `opinionkit label`, filled in."),
    ] = None,
    themes: ThemesFile = None,
    plugins: PluginFiles = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace an earlier run, and keep other files.")
    ] = False,
    reading: dict[str, Any],
) -> None:
    """Learn from reviews with stars, and rate every sentence."""
    from opinionkit.api.fitting import fit
    from opinionkit.base.progress import show_progress

    config = chosen_config(preset, config_file, overrides, inputs, train, reading, plugins or ())
    with show_progress(err):
        finished = fit(
            config=config,
            plugins=plugins or (),
            labels=labels,
            themes=themes,
            out=folder,
            overwrite=overwrite,
        )
    _summarise(finished, folder)


def _summarise(finished: "Run", folder: Path) -> None:
    from opinionkit.api.run import scope_of
    from opinionkit.base.scale import POLARITIES

    scope = scope_of(finished)
    signs = scope.rows("SELECT sign, count(*) FROM run.sentences GROUP BY sign")
    counts = Counter({POLARITIES[sign]: count for sign, count in signs})
    ((empty,),) = scope.rows("SELECT count(*) FROM run.documents WHERE sentences = 0")
    shares = ", ".join(
        f"{counts[polarity] / counts.total():.0%} {polarity}" for polarity in Polarity
    )
    out.print(
        f"Rated {counts.total():,} sentences in {scope.members:,} reviews: {shares}.",
        soft_wrap=True,
    )
    if empty:
        out.print(f"Reviews with no text, and so no sentences: {empty:,}.")
    summary = finished.summarize(top=_FIRST_FIXES, examples=1)
    if copies := summary.duplicates:
        out.print(f"Reviews that repeat another, and count once in answers: {copies:,}.")
    print_first_fixes(summary)
    written = ", ".join(
        name for name in ("sentences.jsonl", "report.html", "model") if (folder / name).exists()
    )
    out.print(printable(f"Wrote {folder}: {written}"), soft_wrap=True)
