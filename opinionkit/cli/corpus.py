"""`opinionkit corpus`: look at, convert and compare corpora, with no model involved."""

import io
import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any, TextIO

import typer

from opinionkit.base.layouts import check_output
from opinionkit.cli.console import err, print_table, printable, utf8_stdout
from opinionkit.cli.corpus_tables import print_agreement, print_summary, summarise
from opinionkit.cli.reading import with_reader_flags
from opinionkit_corpora import (
    CorpusError,
    Document,
    Judgement,
    ReadReport,
    Topic,
    atomic_output,
    read_documents,
    read_records,
    to_native,
    write_documents,
)
from opinionkit_corpora.inputs import folder_entries
from opinionkit_corpora.output import format_suffix

app = typer.Typer(help="Look at, convert and compare corpora.", no_args_is_help=True)

Inputs = Annotated[
    list[str], typer.Argument(metavar="INPUT", help="Files, folders, globs, or - for a pipe.")
]
Annotators = Annotated[
    list[str],
    typer.Argument(
        metavar="INPUT",
        help="A file or folder for each annotator, a folder of those, or one table of assessors.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")
]
To = Annotated[
    str | None,
    typer.Option(metavar="FORMAT", help="jsonl, csv, tsv or ku. The default follows --output."),
]
Strict = Annotated[bool, typer.Option("--strict", help="Keep only what everyone agrees on.")]

_FORMAT_OF_SUFFIX = {".csv": "csv", ".tsv": "tsv", ".xml": "ku", ".sgml": "ku", ".ku": "ku"}
_UNWRITABLE_SUFFIXES = {".xlsx", ".xls", ".parquet"}
_PREVIEW_ROWS = 20


@app.command()
@with_reader_flags
def info(
    inputs: Inputs,
    as_json: AsJson = False,
    validate: Annotated[
        bool, typer.Option("--validate", help="Instead, list every breach of Ku's tag scheme.")
    ] = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Show the format, the columns chosen, and what a corpus holds."""
    if validate:
        _validate(inputs, reading.get("encoding"), as_json)
        return
    report = ReadReport()
    summary = summarise(read_records(inputs, report=report, **reading), report)
    if as_json:
        print(json.dumps(summary, indent=2))
    else:
        print_summary(summary)


@app.command()
@with_reader_flags
def convert(
    inputs: Inputs, to: To = None, output: Output = None, *, reading: dict[str, Any]
) -> None:
    """Write a corpus as JSON Lines, as a table, or with Ku's tags."""
    protect(output, inputs, reading)
    deliver(read_records(inputs, **reading), to, output)


@app.command()
@with_reader_flags
def agree(
    inputs: Annotators, strict: Strict = False, as_json: AsJson = False, *, reading: dict[str, Any]
) -> None:
    """Measure how annotators agree on words, sentences and documents."""
    from opinionkit_corpora import measure_agreement

    levels = measure_agreement(_annotations(inputs, reading), strict=strict)
    if as_json:
        print(json.dumps({level: asdict(found) for level, found in levels.items()}, indent=2))
    else:
        print_agreement(levels)


@app.command()
@with_reader_flags
def gold(
    inputs: Annotators,
    strict: Strict = False,
    to: To = None,
    output: Output = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Merge the annotators' copies into a gold standard, by majority."""
    from opinionkit_corpora import gold_standard

    protect(output, inputs, reading)
    deliver(iter(gold_standard(_annotations(inputs, reading), strict=strict)), to, output)


def _validate(inputs: list[str], encoding: str | None, as_json: bool) -> None:
    from opinionkit_corpora import validate_tags

    problems = validate_tags(inputs, encoding)
    if as_json:
        print(json.dumps({"format": "ku", "breaches": [asdict(p) for p in problems]}, indent=2))
    else:
        print(printable("\n".join(map(str, problems))) or "The tags follow the scheme.")
    if problems:
        raise CorpusError(f"Breaches of the scheme: {len(problems)}.")


def _annotations(inputs: list[str], reading: dict[str, Any]) -> dict[str, Iterable[Document]]:
    """Name each annotator as briefly as keeps them apart."""
    if len(inputs) == 1 and Path(inputs[0]).is_dir() and reading.get("format") != "assessors":
        inputs = [str(path) for path in folder_entries(Path(inputs[0]))] or inputs
    numbered = [f"{number}: {given}" for number, given in enumerate(inputs, 1)]
    choices = ([Path(given).stem for given in inputs], inputs, numbered)
    names = next(names for names in choices if len(set(names)) == len(inputs))
    return {name: read_documents(path, **reading) for name, path in zip(names, inputs, strict=True)}


def protect(output: Path | None, inputs: list[str], reading: dict[str, Any]) -> None:
    if output:
        joined = (reading.get(name, ()) for name in ("topics", "judgements", "novel"))
        check_output(output, chain(inputs, *joined))


def deliver(
    records: Iterator[Document | Topic | Judgement], to: str | None, output: Path | None
) -> None:
    if output == Path("-"):
        output = None
    elif output is None and to is None and sys.stdout.isatty():
        _preview(records)
        return
    format = (to or _format_of(output)).lower()
    records = chain([next(records)], records)  # So that a refusal comes before any output.
    with _destination(output) as stream:
        count = write_documents(records, stream, format)
    if output:
        err.print(printable(f"Wrote {count:,} records to {output}."))


def _format_of(output: Path | None) -> str:
    suffix = format_suffix(output or "")
    if suffix in _UNWRITABLE_SUFFIXES:
        raise CorpusError(f"Cannot write {suffix} files. End the name in .jsonl or .csv.")
    return _FORMAT_OF_SUFFIX.get(suffix, "jsonl")


def _destination(output: Path | None) -> AbstractContextManager[TextIO]:
    if output:
        return atomic_output(output)
    return nullcontext(_Terminal() if sys.stdout.isatty() else utf8_stdout())


class _Terminal(io.StringIO):
    """Standard output, with the control characters in a corpus spelt out."""

    def write(self, text: str) -> int:
        return sys.stdout.write(printable(text))


def _preview(records: Iterator[Document | Topic | Judgement]) -> None:
    shown = [to_native(record) for record in islice(records, _PREVIEW_ROWS)]
    fields = (name for row in shown for name in row if not isinstance(row[name], list | dict))
    names = dict.fromkeys(fields)
    rows = [[" ".join(str(row.get(name, "")).split())[:80] for name in names] for row in shown]
    print_table("The first records", list(names), rows)
    err.print("To convert them all, give --output FILE or redirect the output.")
