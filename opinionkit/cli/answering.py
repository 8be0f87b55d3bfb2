"""The flags and wording shared by the commands that answer questions about a finished run."""

import dataclasses
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from opinionkit.base.errors import OpinionKitError
from opinionkit.cli.console import err, printable
from opinionkit.cli.flags import pairs, with_flags

if TYPE_CHECKING:
    from opinionkit.answers.groups.net_score import NetScore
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


def _filters(
    product: Product = None,
    topic: Topic = None,
    where: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN=VALUE",
            help="Only reviews with this value. Repeat it for more columns, or more values of one.",
        ),
    ] = None,
    since: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="Only reviews from this day, month or year on."),
    ] = None,
    until: Annotated[
        str | None, typer.Option(metavar="DATE", help="Only reviews up to its end.")
    ] = None,
) -> dict[str, Any]:
    values: dict[str, list[str]] = {}
    for column, value in pairs(where, "--where", "cabin=Business"):
        values.setdefault(column, []).append(value)
    return {"product": product, "topic": topic, "where": values, "since": since, "until": until}


def with_filters(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the flags that choose reviews, in place of its parameter `filters`."""
    return with_flags(command, "filters", _filters)


def selections(
    run: "Run", by: str | None, limit: int, filters: dict[str, Any]
) -> list[dict[str, Any]]:
    """The filters of each answer that the flags ask for."""
    from opinionkit.api.run import scope_of
    from opinionkit.store.filters import left_out_note, missing

    if by is None:
        return [filters]
    if by in ("product", "topic") and filters[by] is not None:
        raise OpinionKitError(f"Give --by {by} or --{by}, not both.")
    whole = scope_of(run, **filters)
    name, sizes = whole.tables.column(by).name, whole.groups(by)
    if not sizes:
        print_notes([f"{missing(name)} All reviews are taken together."])
        return [filters]
    if 0 < limit < len(sizes):
        print_notes([f"These are the {limit} largest of {len(sizes):,} {name}s. See --limit."])
    if (lacking := whole.reviews - sum(sizes.values())) > 0:
        print_notes([left_out_note(name, lacking)])
    return [vars(whole.filter.within(name, it)) for it in list(sizes)[: limit or None]]


def subject(answer: Any) -> str:
    """Which reviews it is about."""
    from opinionkit.store.filters import Filter

    return Filter(answer.where, answer.since, answer.until).title or "All reviews"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.0995 else f"{share:.0%}"


def rise_text(rise: "Rise") -> str:
    when = rise.first if rise.first == rise.last else f"{rise.first} to {rise.last}"
    return f"{when}: {percent(rise.before)} → {percent(rise.during)} of reviews"


def net_text(net: "NetScore") -> str:
    low, high = net.interval
    return f"{net.score:+z.0f} ({low:+z.0f} to {high:+z.0f})"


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
