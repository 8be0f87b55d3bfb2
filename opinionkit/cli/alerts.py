"""`opinionkit alerts`."""

from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.text import Text

from opinionkit.cli.answering import (
    AsJson,
    RunFolder,
    counted,
    percent,
    print_json,
    print_notes,
    with_filters,
)
from opinionkit.cli.configuring import PluginFiles
from opinionkit.cli.console import out, printable
from opinionkit.cli.evidence import print_evidence

if TYPE_CHECKING:
    from opinionkit.answers.alerts.alert import Alert, Alerts

_FOUND = 3
"""An exit status. 1 is for an error, and 2 for a wrong flag."""
_PRODUCTS = 3


@with_filters
def alerts(
    folder: RunFolder,
    *,
    examples: Annotated[
        int, typer.Option(min=0, metavar="N", help="How many sentences to quote for each.")
    ] = 3,
    exit_code: Annotated[
        bool, typer.Option("--exit-code", help=f"Exit with status {_FOUND} if there is an alert.")
    ] = False,
    plugins: PluginFiles = None,
    as_json: AsJson = False,
    filters: dict[str, Any],
) -> None:
    """Say which complaints are new or rising in the latest reviews.

    Those are the ones --since a day, or else of the last `add`, or else the newest by date.
    """
    from opinionkit.api.run import load_run

    found = load_run(folder, plugins=plugins or ()).alerts(examples=examples, **filters)
    if as_json:
        print_json(found)
    elif found.latest:
        out.print(_headline(found), style="bold", soft_wrap=True)
        for rank, alert in enumerate(found.alerts, 1):
            _print_alert(rank, alert, found)
    print_notes(found.notes)
    if exit_code and found.alerts:
        raise typer.Exit(_FOUND)


def _headline(found: "Alerts") -> str:
    verdict = counted(len(found.alerts), "alert") if found.alerts else "Nothing new or rising"
    dates = " to ".join(map(str, dict.fromkeys(filter(None, (found.since, found.until)))))
    latest = f"{found.latest:,} {'reviews last added' if found.added else 'latest reviews'}"
    latest += f" ({dates})" * bool(dates)
    return f"{verdict} in the {latest}, against {found.earlier:,} earlier."


def _print_alert(rank: int, alert: "Alert", found: "Alerts") -> None:
    when = f" since {alert.since}" * (alert.since != found.since)
    before = f"{alert.earlier_reviews:,} ({percent(alert.earlier_share)})"
    figures = (
        f"  {alert.kind}: {counted(alert.reviews, 'review')} ({percent(alert.share)}){when}, "
        f"against {before if alert.earlier_reviews else 'none'} before"
    )
    out.print()
    out.print(Text.assemble((printable(f"{rank:>2}. {alert.name}"), "bold red"), figures))
    products = [f"{name} {count:,}" for name, count in islice(alert.products.items(), _PRODUCTS)]
    details = (
        ", ".join(it for it in alert.words if it != alert.name),
        f"under {alert.theme}" if alert.theme not in (None, alert.name) else "",
        ", ".join(products + ["…"] * (len(alert.products) > _PRODUCTS)),
    )
    print_evidence([Text(printable(" · ".join(filter(None, details))), "dim")], alert.examples)
