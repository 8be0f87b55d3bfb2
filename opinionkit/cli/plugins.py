"""`opinionkit plugins`."""

import json
import textwrap
from collections import Counter
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.text import Text

from opinionkit.cli.console import out, print_table, printable

app = typer.Typer(help="List, start and check plugins.", no_args_is_help=True)

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
_STYLES = {"passed": "green", "failed": "bold red", "skipped": "dim"}


class Kind(StrEnum):
    EXPERT = "expert"
    LABEL = "label"
    SIMILARITY = "similarity"
    READER = "reader"


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """Show the installed plugins, their options, clashes and errors."""
    from opinionkit.plugin.discovery.listing import list_plugins

    plugins = list_plugins()
    if as_json:
        print(json.dumps(plugins, indent=2))
        return
    rows = (
        (it["kind"] or "broken", it["name"], it["package"], it["version"], _options(it["options"]))
        for it in plugins
    )
    print_table("", ("Kind", "Name", "Package", "Version", "Options"), rows)
    problems = (
        it["error"]
        if it["kind"]
        else f"{it['name']} ({it['package']}) does not load: {it['error']}"
        for it in plugins
        if it["error"]
    )
    for problem in dict.fromkeys(problems):
        out.print(printable(problem), style="red", soft_wrap=True)


@app.command()
def new(
    name: Annotated[str, typer.Argument(help="The plugin's name, and the new folder's.")],
    kind: Annotated[Kind, typer.Option(case_sensitive=False, help="What it does.")] = Kind.EXPERT,
) -> None:
    """Start a package with a working plugin and its test."""
    from opinionkit.cli.scaffold import create_package

    source = create_package(name, kind.value, Path())
    steps = (
        f"Wrote {name}/. The {kind} is in {source}. Next:",
        f"  pip install -e ./{name}",
        f"  opinionkit plugins check {name}",
        f"{name}/README.md shows how to use it.",
    )
    out.print("\n".join(steps), soft_wrap=True)


@app.command()
def check(
    name: Annotated[str, typer.Argument(help="An installed plugin, file.py or file.py:Name.")],
    texts: Annotated[
        list[str] | None,
        typer.Option("--text", metavar="TEXT", help="A text that the plugin has a view on."),
    ] = None,
    data: Annotated[
        list[Path] | None,
        typer.Option("--data", metavar="FILE", help="Reviews to check it on, or a reader's file."),
    ] = None,
    assignments: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="One of its options.")
    ] = None,
    plugins: Annotated[
        list[str] | None,
        typer.Option("--plugin", metavar="FILE", help="A Python file with experts it requires."),
    ] = None,
    language: Annotated[str, typer.Option(metavar="CODE", help="The examples' language.")] = "en",
    as_json: AsJson = False,
) -> None:
    """Run the conformance suite on a plugin. The exit status is 1 if a check fails."""
    from opinionkit.config.loading import parse_overrides
    from opinionkit.testing import run_checks

    results = run_checks(
        name,
        options=parse_overrides(assignments or ()),
        examples=_examples(name, texts or [], data or []),
        language=language,
        plugins=plugins or (),
    )
    counts = Counter[str](result.status for result in results)
    if as_json:
        print(json.dumps([asdict(result) for result in results], indent=2))
        raise typer.Exit(int(counts["failed"] > 0))
    for result in results:
        if result.check == "name":
            out.print(printable(f"{result.kind} {result.plugin}"), style="bold")
        out.print(Text.assemble((f"  {result.status:<8}", _STYLES[result.status]), result.check))
        if result.message:
            out.print(textwrap.indent(printable(result.message), " " * 12), soft_wrap=True)
    out.print(", ".join(f"{counts[status]} {status}" for status in _STYLES if counts[status]) + ".")
    raise typer.Exit(int(counts["failed"] > 0))


def _options(options: dict[str, dict[str, Any]]) -> str:
    return ", ".join(
        name if option["default"] is None else f"{name}={json.dumps(option['default'])}"
        for name, option in options.items()
    )


def _examples(name: str, texts: list[str], files: list[Path]) -> list[Any]:
    from opinionkit.testing.suite import definitions_of
    from opinionkit_corpora import read_documents

    if not files or all(found.kind == "reader" for found in definitions_of(name)):
        return [*texts, *files]
    return [*texts, *read_documents(files)]
