"""`opinionkit summarize`."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from opinionkit.cli.answering import (
    AsJson,
    Limit,
    Product,
    RunFolder,
    Top,
    Topic,
    counted,
    percent,
    print_json,
    print_notes,
    rise_text,
    selections,
    subject,
)
from opinionkit.cli.console import out, printable
from opinionkit.cli.sentences import STYLES
from opinionkit_corpora import Polarity

if TYPE_CHECKING:
    from opinionkit.answers.summary.summarize import Answer, AspectOpinion, Summary

_INDENT = "    "
_LEANING = 0.2
"""A balance nearer to zero than this, which is 60 to 40, is called divided."""


class By(StrEnum):
    PRODUCT = "product"
    TOPIC = "topic"


def summarize(
    folder: RunFolder,
    product: Product = None,
    topic: Topic = None,
    about: Annotated[
        str | None,
        typer.Option(metavar="WORDS", help='Answer one question, such as "battery life".'),
    ] = None,
    by: Annotated[By | None, typer.Option(help="Give each product or topic its own.")] = None,
    limit: Limit = 10,
    top: Top = 10,
    examples: Annotated[
        int, typer.Option(min=0, metavar="N", help="How many sentences to quote for each.")
    ] = 2,
    as_json: AsJson = False,
) -> None:
    """List what reviews criticise and praise, with the evidence."""
    from opinionkit.api.run import load_run

    run = load_run(folder)
    chosen = selections(run, by.value if by else None, limit, product, topic)
    results: list[Summary] | list[Answer]
    if about is None:
        results = [run.summarize(**each, top=top, examples=examples) for each in chosen]
        for summary in () if as_json else results:
            _print_summary(summary)
    else:
        results = [run.about(about, **each, examples=examples) for each in chosen]
        for answer in () if as_json else results:
            _print_answer(answer)
    if as_json:
        print_json(results if by else results[0])
    print_notes(note for result in results for note in result.notes)


def _print_summary(summary: "Summary") -> None:
    counts = {name: getattr(summary, name) for name in Polarity}
    total = sum(counts.values())
    shares = ", ".join(f"{count / (total or 1):.0%} {name}" for name, count in counts.items())
    _print_title(subject(summary.product, summary.topic))
    out.print(f"{counted(summary.reviews, 'review')}, {counted(total, 'sentence')}: {shares}\n")
    for title, opinions in (
        ("Criticised", summary.criticised),
        ("Praised", summary.praised),
        ("Complaints inside positive reviews", summary.criticised_in_positive_reviews),
    ):
        out.print(title if opinions else f"{title}: nothing that names an aspect", style="bold")
        for rank, opinion in enumerate(opinions, 1):
            _print_opinion(f"{rank:>2}. {opinion.aspect}", opinion)
        out.print()


def _print_answer(answer: "Answer") -> None:
    _print_title(f"{subject(answer.product, answer.topic)}: {answer.aspect}")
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
    out.print()


def _print_title(title: str) -> None:
    out.print(printable(title), style="bold underline")


def _print_opinion(heading: str, opinion: "AspectOpinion") -> None:
    style = STYLES[Polarity.NEGATIVE if opinion.strength < 0 else Polarity.POSITIVE]
    figures = (
        f"  {counted(opinion.reviews, 'review')} ({percent(opinion.share)}), "
        f"strength {opinion.strength:+.2f}  "
    )
    words = printable(", ".join(opinion.words))
    out.print(Text.assemble((printable(heading), f"bold {style}"), figures, (words, "dim")))
    lines = []
    if rise := opinion.rise:
        lines.append(Text(f"{'Grew' if rise.clear else 'Rose most'} in {rise_text(rise)}"))
    for quote in opinion.examples:
        source = ", ".join(map(str, filter(None, (quote.document, quote.date))))
        text = printable(" ".join(quote.text.split()))
        lines.append(Text.assemble(f"“{text}” ", (printable(f"({source})"), "dim")))
    for line in lines:
        for piece in line.wrap(out, max(out.width - len(_INDENT), 1)):
            piece.rstrip()
            out.print(Text(_INDENT) + piece)
