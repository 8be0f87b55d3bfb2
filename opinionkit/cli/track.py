"""`opinionkit track`."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from opinionkit.base.errors import OpinionKitError
from opinionkit.cli.answering import (
    AsJson,
    Limit,
    RunFolder,
    Top,
    percent,
    print_json,
    print_notes,
    rise_text,
    selections,
    subject,
    with_filters,
)
from opinionkit.cli.console import out, print_table, printable

if TYPE_CHECKING:
    from opinionkit.answers.trends.trend import Change, Trend, TrendPoint


class Period(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    QUARTER = "quarter"
    YEAR = "year"


@with_filters
def track(
    folder: RunFolder,
    *,
    aspect: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Only what is said of this.")
    ] = None,
    period: Annotated[
        Period | None, typer.Option(help="By default, one that suits the dates.")
    ] = None,
    by: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="One for each aspect, product, topic or other value."),
    ] = None,
    limit: Limit = 10,
    top: Top = 10,
    as_json: AsJson = False,
    filters: dict[str, Any],
) -> None:
    """Follow opinions over time, and find the complaints that grew."""
    from opinionkit.answers.themes.mentions import PART, commonest_themes
    from opinionkit.api.run import load_run, scope_of

    run = load_run(folder)
    chosen: list[dict[str, Any]]
    if by != "aspect":
        chosen = [each | {"aspect": aspect} for each in selections(run, by, limit, filters)]
    elif aspect is None:
        scope = scope_of(run, **filters)
        commonest = commonest_themes(scope, f"(FROM opinions WHERE {PART})")[: limit or None]
        names = [scope.tables.themes[number].name for number in commonest]
        chosen = [filters | {"aspect": name} for name in names] or [filters]
    else:
        raise OpinionKitError("Give --by aspect or --aspect, not both.")
    trends = [
        run.track(**each, period=period.value if period else None, top=top) for each in chosen
    ]
    if as_json:
        print_json(trends if by else trends[0])
    else:
        for trend in trends:
            _print_trend(trend)
    print_notes(note for trend in trends for note in trend.notes)


def _print_trend(trend: "Trend") -> None:
    title = ": ".join(filter(None, (subject(trend), trend.aspect)))
    if not trend.points:
        out.print(printable(f"{title}: no dates, so no trend."))
        return
    columns = (trend.period, "reviews", "positive", "negative", "rating (95%)", "complain (95%)")
    print_table(title, columns, map(_row, trend.points))
    if trend.changes:
        out.print("Largest changes", style="bold")
        for change in trend.changes:
            _print_change(change)
        out.print()
    if trend.rises:
        rows = [(rise.aspect, rise_text(rise)) for rise in trend.rises]
        print_table("When the commonest complaints grew", ("aspect", "steepest rise"), rows)


def _row(point: "TrendPoint") -> list[str]:
    rating = "-" if point.rating is None else f"{point.rating:+.2f}"
    if point.rating_interval:
        rating += " [{:+.2f}, {:+.2f}]".format(*point.rating_interval)
    share = "{:.0%} [{:.0%}, {:.0%}]".format(point.complaint_share, *point.complaint_interval)
    counts = (f"{count:,}" for count in (point.reviews, point.positive, point.negative))
    return [point.period, *counts, rating, share]


def _print_change(change: "Change") -> None:
    doubt = "" if change.clear else " (could be chance)"
    out.print("{} to {}: {:+.2f} → {:+.2f}".format(*change.periods, *change.ratings) + doubt)
    for driver in change.drivers:
        criticised, praised = (
            " → ".join(map(percent, shares)) for shares in (driver.criticised, driver.praised)
        )
        out.print(printable(f"    {driver.aspect}: criticised {criticised}, praised {praised}"))
