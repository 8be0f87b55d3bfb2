"""The flags and wording shared by the commands that answer questions about a finished run."""

import dataclasses
import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from opinionkit.base.errors import OpinionKitError
from opinionkit.cli.console import err, printable

if TYPE_CHECKING:
    from opinionkit.answers.themes.scope import Grouping
    from opinionkit.answers.trends.trend import Rise
    from opinionkit.api.run import Run

RunFolder = Annotated[
    Path, typer.Argument(metavar="RUN_DIR", help="A folder that `opinionkit run` wrote.")
]
Product = Annotated[str | None, typer.Option(metavar="NAME", help="Only this product's reviews.")]
Topic = Annotated[str | None, typer.Option(metavar="NAME", help="Only this topic's reviews.")]
Top = Annotated[int, typer.Option(min=1, metavar="N", help="How many to list.")]
Limit = Annotated[
    int, typer.Option(min=0, metavar="N", help="With --by, only the N largest; 0 for all.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def selections(
    run: "Run", by: "Grouping | None", limit: int, product: str | None, topic: str | None
) -> list[dict[str, Any]]:
    """The product and topic of each answer that the flags ask for."""
    from opinionkit.answers.themes.scope import missing
    from opinionkit.api.run import index_of

    chosen = {"product": product, "topic": topic}
    if by is None:
        return [chosen]
    if chosen[by] is not None:
        raise OpinionKitError(f"Give --by {by} or --{by}, not both.")
    scopes = index_of(run).scope(product, topic).split(by)
    if not scopes:
        print_notes([f"{missing(by)} All reviews are taken together."])
        return [chosen]
    if 0 < limit < len(scopes):
        print_notes([f"These are the {limit} largest of {len(scopes):,} {by}s. See --limit."])
    return [{"product": each.product, "topic": each.topic} for each in scopes[: limit or None]]


def subject(product: str | None, topic: str | None) -> str:
    return ", ".join(filter(None, (product, topic))) or "All reviews"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.0995 else f"{share:.0%}"


def rise_text(rise: "Rise") -> str:
    when = rise.first if rise.first == rise.last else f"{rise.first} to {rise.last}"
    return f"{when}: {percent(rise.before)} → {percent(rise.during)} of reviews"


def print_notes(notes: Iterable[str]) -> None:
    for note in dict.fromkeys(notes):
        err.print(printable(note), style="yellow")


def print_json(value: object) -> None:
    print(json.dumps(_plain(value), indent=2, default=str, allow_nan=False))


def _plain(value: Any) -> Any:
    """Records as objects. `json` alone would write a named tuple as a list."""
    if dataclasses.is_dataclass(value):
        value = vars(value)
    elif hasattr(value, "_asdict"):
        value = getattr(value, "to_dict", value._asdict)()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list) else value
