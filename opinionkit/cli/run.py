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
    Train,
    chosen_config,
)
from opinionkit.cli.console import err, out, printable
from opinionkit.cli.reading import with_reader_flags
from opinionkit.cli.sentences import print_sentences
from opinionkit_corpora import Polarity

if TYPE_CHECKING:
    from opinionkit.api.run import Run
    from opinionkit.engine.results import SentenceResult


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
    plugins: PluginFiles = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace an earlier run, and keep other files.")
    ] = False,
    reading: dict[str, Any],
) -> None:
    """Learn from reviews with stars, and rate every sentence."""
    from opinionkit.api.fitting import fit
    from opinionkit.base.layouts import RUN_FOLDER, refuse_link_out
    from opinionkit.base.progress import show_progress

    config = chosen_config(preset, config_file, overrides, inputs, train, reading, plugins or ())
    refuse_link_out(folder)
    RUN_FOLDER.check_destination(folder, overwrite, (corpus.path for corpus in config.corpora))
    with show_progress(err):
        finished = fit(config=config, plugins=plugins or ())
        finished.save(folder, overwrite=overwrite)
    _summarise(finished, folder)


def _summarise(finished: "Run", folder: Path) -> None:
    from opinionkit.base.scale import document_polarity

    counts: Counter[Polarity] = Counter()
    complaints: list[SentenceResult] = []
    empty = 0
    for document, sentences in finished.by_document():
        counts.update(sentence.polarity for sentence in sentences)
        empty += not sentences
        if document_polarity(document) == Polarity.POSITIVE:
            complaints += (s for s in sentences if s.polarity == Polarity.NEGATIVE)
    shares = ", ".join(
        f"{counts[polarity] / counts.total():.0%} {polarity}" for polarity in Polarity
    )
    out.print(
        f"Rated {counts.total():,} sentences in {len(finished.documents):,} reviews: {shares}.",
        soft_wrap=True,
    )
    if empty:
        out.print(f"Reviews with no text, and so no sentences: {empty:,}.")
    if complaints:
        out.print()
        distinct: dict[str, SentenceResult] = {}
        for sentence in sorted(complaints, key=lambda sentence: -sentence.p_negative):
            distinct.setdefault(sentence.text.casefold(), sentence)
        title = f"Complaints inside positive reviews ({len(complaints):,})"
        print_sentences(list(distinct.values())[:3], title)
    written = ", ".join(
        name for name in ("sentences.jsonl", "report.html", "model") if (folder / name).exists()
    )
    out.print(printable(f"Wrote {folder}: {written}"), soft_wrap=True)
