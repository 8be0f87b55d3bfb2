"""`opinionkit compare`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.cells import cell_len

from opinionkit.cli.answering import (
    AsJson,
    RunFolder,
    net_text,
    percent,
    print_json,
    print_notes,
    with_filters,
)
from opinionkit.cli.console import out, print_table

if TYPE_CHECKING:
    from opinionkit.answers.groups.comparison import Cell, Comparison

_LEGEND = (
    "▲ and ▼ mark a share that is higher or lower than in all the other groups together, by a "
    "test at the 5% level that allows for the number of cells."
)
_GAP, _NAME_WIDTH = 3, 14


@with_filters
def compare(
    folder: RunFolder,
    *,
    by: Annotated[
        str, typer.Option(metavar="COLUMN", help="Such as product, or a column of your own.")
    ] = "product",
    limit: Annotated[
        int, typer.Option(min=0, metavar="N", help="Only the N largest groups; 0 for all.")
    ] = 10,
    top: Annotated[
        int, typer.Option(min=0, metavar="N", help="Only the N most criticised themes; 0 for all.")
    ] = 0,
    as_json: AsJson = False,
    filters: dict[str, Any],
) -> None:
    """Count each theme in each group of reviews, and mark the real differences."""
    from opinionkit.api.run import load_run

    comparison = load_run(folder).compare(by, top=top, limit=limit, **filters)
    if as_json:
        print_json(comparison)
    else:
        _print_comparison(comparison)
    print_notes(comparison.notes)


def _print_comparison(comparison: "Comparison") -> None:
    _print_groups(comparison)
    names = [group.name for group in comparison.groups]
    for side in ("criticised", "praised"):
        themes = {row.theme: getattr(row, side) for row in comparison.themes}
        rows = [
            [theme, *map(_cell_text, own)]
            for theme, own in themes.items()
            if any(cell.reviews for cell in own)
        ]
        for header, *part in _fitting([[side, *names], *rows]) if rows else ():
            print_table("", header, part)
    out.print(_LEGEND, style="dim")


def _cell_text(cell: "Cell") -> str:
    return f"{cell.reviews:,} ({percent(cell.share)}){cell.mark:1}"


def _print_groups(comparison: "Comparison") -> None:
    groups = comparison.groups
    nets = [group.net_score for group in groups]
    columns = {
        "reviews": [f"{it.reviews:,}" for it in groups],
        "stars": [f"{it.stars:.2f}" if it.stars else "" for it in groups],
        "promoters": [percent(it.promoters / it.answers) if it else "" for it in nets],
        "detractors": [percent(it.detractors / it.answers) if it else "" for it in nets],
        "net score": [net_text(it) if it else "" for it in nets],
    }
    filled = {name: cells for name, cells in columns.items() if any(cells)}
    rows = zip((it.name for it in groups), *filled.values(), strict=True)
    print_table("", [comparison.by, *filled], rows)
    if reasons := [
        [
            group.name,
            *(
                ", ".join(reason.theme for reason in own[:3])
                for own in (net.detractors_criticise, net.promoters_praise)
            ),
        ]
        for group in groups
        if (net := group.net_score) and (net.detractors_criticise or net.promoters_praise)
    ]:
        print_table("", [comparison.by, "detractors criticise", "promoters praise"], reasons)


def _fitting(rows: list[list[str]]) -> Iterator[list[list[str]]]:
    """Tables that fit the terminal, each with the first column. A heading may wrap."""
    widths = [
        _GAP + max(min(cell_len(heading), _NAME_WIDTH), *map(cell_len, cells))
        for heading, *cells in zip(*rows, strict=True)
    ]
    start = 1
    for stop in range(2, len(widths) + 1):
        if stop == len(widths) or widths[0] + sum(widths[start : stop + 1]) > out.width + _GAP:
            yield [[row[0], *row[start:stop]] for row in rows]
            start = stop
