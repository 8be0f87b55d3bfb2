"""`opinionkit summarize`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.text import Text

from opinionkit.cli.answering import (
    AsJson,
    Limit,
    RunFolder,
    Top,
    counted,
    net_text,
    percent,
    print_json,
    print_notes,
    rise_text,
    selections,
    subject,
    with_filters,
)
from opinionkit.cli.console import out, print_table, printable
from opinionkit.cli.evidence import print_evidence
from opinionkit.cli.sentences import STYLES
from opinionkit_corpora import Polarity

if TYPE_CHECKING:
    from opinionkit.answers.groups.net_score import NetScore
    from opinionkit.answers.summary.summarize import Answer, Summary
    from opinionkit.answers.summary.tally import AspectOpinion

_SPECIFICS = 4
_ASSOCIATION = (
    "Impact is what the mean rating would gain without these complaints, with a 95% interval. "
    "It is an association, and no proof of a cause."
)
_LEANING = 0.2
"""A balance nearer to zero than this, which is 60 to 40, is called divided."""


@with_filters
def summarize(
    folder: RunFolder,
    *,
    about: Annotated[
        str | None,
        typer.Option(metavar="WORDS", help='Answer one question, such as "battery life".'),
    ] = None,
    by: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="One for each product, topic or other value."),
    ] = None,
    limit: Limit = 10,
    top: Top = 10,
    examples: Annotated[
        int, typer.Option(min=0, metavar="N", help="How many sentences to quote for each.")
    ] = 2,
    as_json: AsJson = False,
    filters: dict[str, Any],
) -> None:
    """List what reviews criticise, praise and ask for, with the evidence."""
    from opinionkit.api.run import load_run

    run = load_run(folder)
    chosen = selections(run, by, limit, filters)
    results: list[Summary] | list[Answer]
    if about is None:
        results = summaries = [run.summarize(**each, top=top, examples=examples) for each in chosen]
        for summary in () if as_json else summaries:
            _print_summary(summary)
    else:
        results = answers = [run.about(about, **each, examples=examples) for each in chosen]
        for answer in () if as_json else answers:
            _print_answer(answer)
    if as_json:
        print_json(results if by else results[0])
    print_notes(note for result in results for note in result.notes)


def _print_summary(summary: "Summary") -> None:
    counts = {name: getattr(summary, name) for name in Polarity}
    total = sum(counts.values())
    shares = ", ".join(f"{count / (total or 1):.0%} {name}" for name, count in counts.items())
    _print_title(subject(summary))
    out.print(f"{counted(summary.reviews, 'review')}, {counted(total, 'sentence')}: {shares}\n")
    if summary.net_score:
        _print_net_score(summary.net_score)
    for title, opinions in (
        (_criticised(summary), summary.criticised),
        ("Praised", summary.praised),
        ("Complaints inside positive reviews", summary.criticised_in_positive_reviews),
        ("Requested", summary.requested),
    ):
        _print_list(title if opinions else f"{title}: nothing that has a theme", opinions)


def _print_net_score(net: "NetScore") -> None:
    bands = ", ".join(
        f"{getattr(net, it):,} {it} ({percent(getattr(net, it) / net.answers)})"
        for it in ("promoters", "passives", "detractors")
    )
    out.print(f"Net score {net_text(net)}", style="bold")
    out.print(f"{counted(net.answers, 'answer')} from 0 to 10: {bands}\n")
    for title, reasons in (
        ("detractors criticise", net.detractors_criticise),
        ("promoters praise", net.promoters_praise),
    ):
        rows = [
            (it.theme, f"{it.reviews:,}", *map(percent, (it.share, it.others))) for it in reasons
        ]
        if rows:
            print_table("", (title, "reviews", "of them", "of the others"), rows)


def print_first_fixes(summary: "Summary") -> None:
    if summary.criticised:
        out.print()
        _print_list(_criticised(summary), summary.criticised)


def _criticised(summary: "Summary") -> str:
    costed = any(opinion.impact for opinion in summary.criticised)
    return "Criticised, the costliest first" if costed else "Criticised"


def _print_list(title: str, opinions: "list[AspectOpinion]") -> None:
    out.print(title, style="bold")
    for rank, opinion in enumerate(opinions, 1):
        _print_opinion(f"{rank:>2}. {opinion.aspect}", opinion)
    if any(opinion.impact for opinion in opinions):
        out.print(_ASSOCIATION, style="dim")
    out.print()


def _print_answer(answer: "Answer") -> None:
    _print_title(f"{subject(answer)}: {answer.aspect}")
    verdict = "none takes a side"
    if (balance := answer.balance) is not None:
        side = "mostly praised" if balance > 0 else "mostly criticised"
        verdict = f"{side if abs(balance) >= _LEANING else 'divided'} (balance {balance:+.2f})"
    out.print(f"In {counted(answer.reviews, 'review')}: {verdict}")
    if len(forms := answer.praised.forms) > 1:
        out.print(printable(f"Counted as one: {', '.join(forms)}"), style="dim")
    for title, opinion in (("Praised", answer.praised), ("Criticised", answer.criticised)):
        if opinion.reviews:
            out.print()
            _print_opinion(title, opinion)
    if answer.criticised.reviews and answer.criticised.impact:
        out.print(_ASSOCIATION, style="dim")
    out.print()


def _print_title(title: str) -> None:
    out.print(printable(title), style="bold underline")


def _print_opinion(heading: str, opinion: "AspectOpinion") -> None:
    style = STYLES[Polarity.NEGATIVE if opinion.strength < 0 else Polarity.POSITIVE]
    figures = f"  {counted(opinion.reviews, 'review')} ({percent(opinion.share)}), "
    if impact := opinion.impact:
        low, high = impact.interval
        figures += f"impact {impact.stars:z.2f} stars ({low:z.2f} to {high:z.2f})"
    else:
        figures += f"strength {opinion.strength:+.2f}"
    out.print(Text.assemble((printable(heading), f"bold {style}"), figures))
    inside = [
        f"{it.name} {it.reviews:,}" + f" ({', '.join(it.words[:2])})" * bool(it.words)
        for it in opinion.specifics[:_SPECIFICS]
    ]
    lines = [Text(printable(" · ".join(inside or opinion.words)), "dim")] if opinion.words else []
    if rise := opinion.rise:
        lines.append(Text(f"Grew in {rise_text(rise)}"))
    print_evidence(lines, opinion.examples)
