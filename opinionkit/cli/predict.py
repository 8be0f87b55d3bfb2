"""`opinionkit predict`."""

import itertools
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from opinionkit.base.errors import OpinionKitError
from opinionkit.base.layouts import check_output
from opinionkit.cli.configuring import (
    ModelFolder,
    PipelineName,
    PluginFiles,
    Preset,
    ThemesFile,
    WorkerCount,
)
from opinionkit.cli.reading import with_reader_flags
from opinionkit.cli.sentences import print_sentences
from opinionkit_corpora import Document, read_documents

Rating = Annotated[
    float | None,
    typer.Option("--rating", min=1, max=5, metavar="STARS", help="The stars that go with --text."),
]


@with_reader_flags
def predict(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(metavar="INPUT", help="Files, folders or globs; - for standard input."),
    ] = None,
    *,
    texts: Annotated[
        list[str] | None, typer.Option("--text", metavar="TEXT", help="A text to rate.")
    ] = None,
    rating: Rating = None,
    model: ModelFolder = None,
    preset: Preset = None,
    plugins: PluginFiles = None,
    themes: ThemesFile = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", metavar="FILE", help="Write .jsonl, .csv, .xlsx or .parquet."),
    ] = None,
    pipeline: PipelineName = "",
    workers: WorkerCount = 0,
    scheduler: Annotated[str, typer.Option(metavar="ADDRESS", help="A Dask scheduler.")] = "",
    reading: dict[str, Any],
) -> None:
    """Rate new text with a saved model, or with the general one."""
    from opinionkit.api.model import load
    from opinionkit.base.table_files import write_table
    from opinionkit.engine.results import SentenceResult

    if not inputs and not texts:
        if sys.stdin.isatty():
            raise OpinionKitError("Nothing to rate. Name a file, or give --text.")
        inputs = ["-"]
    if rating is not None and not texts:
        raise OpinionKitError("--rating goes with --text. A file gives its own ratings.")
    if not all(text.strip() for text in texts or ()):
        raise OpinionKitError("--text is empty, so there is nothing to rate.")
    if output:
        check_output(output, [*(inputs or ()), themes])
    documents: Iterable[Document] = [
        Document(str(number), text, rating) for number, text in enumerate(texts or (), 1)
    ]
    if inputs:
        documents = itertools.chain(documents, read_documents(inputs, **reading))
    loaded = load(
        model,
        preset=preset or "",
        plugins=plugins or (),
        workers=workers,
        scheduler=scheduler,
        pipeline=pipeline,
        themes=themes,
    )
    sentences = loaded.stream(documents)
    if output:
        columns = (*SentenceResult._fields, "language", "request", "opinions")
        write_table((sentence.to_dict() for sentence in sentences), output, columns)
    elif sys.stdout.isatty():
        print_sentences(sentences)
    else:
        sys.stdout.writelines(sentence.to_json() + "\n" for sentence in sentences)
