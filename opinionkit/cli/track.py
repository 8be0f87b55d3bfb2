"""`opinionkit track`."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from opinionkit.base.errors import OpinionKitError
from opinionkit.cli.answering import (
    AsJson,
    Limit,
    Product,
    RunFolder,
    Top,
    Topic,
    percent,
    print_json,
    print_notes,
    rise_text,
    selections,
    subject,
)
from opinionkit.cli.console import out, print_table, printable

if TYPE_CHECKING:
    from opinionkit.answers.themes.scope import Grouping
    from opinionkit.answers.trends.trend import Change, Trend, TrendPoint


class By(StrEnum):
    PRODUCT = "product"
    TOPIC = "topic"
    ASPECT = "aspect"


class Period(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    QUARTER = "quarter"
    YEAR = "year"


_GROUPINGS: "dict[By | None, Grouping | None]" = {
    None: None,
    By.PRODUCT: "product",
    By.TOPIC: "topic",
}


def track(
    folder: RunFolder,
    product: Product = None,
    topic: Topic = None,
    aspect: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Only what is said of this.")
    ] = None,
    period: Annotated[
        Period | None, typer.Option(help="By default, one that suits the dates.")
    ] = None,
    by: Annotated[By | None, typer.Option(help="Give each of these its own trend.")] = None,
    limit: Limit = 10,
    top: Top = 10,
    as_json: AsJson = False,
) -> None:
    """Follow opinions over time, and find the complaints that grew."""
    from opinionkit.api.run import index_of, load_run

    run = load_run(folder)
    if by is not By.ASPECT:
        groups = selections(run, _GROUPINGS[by], limit, product, topic)
        chosen = [each | {"aspect": aspect} for each in groups]
    elif aspect is None:
        scope = index_of(run).scope(product, topic)
        commonest = scope.commonest(scope.parts, limit or len(scope.parts))
        names = [scope.index.mentions.name(rows["aspect"][0]) for rows in commonest]
        within = {"product": product, "topic": topic}
        chosen = [within | {"aspect": name} for name in names] or [within]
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
    title = ": ".join(filter(None, (subject(trend.product, trend.topic), trend.aspect)))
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
