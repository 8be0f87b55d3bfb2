"""Showing rated sentences in a terminal."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich.text import Text

from opinionkit.cli.console import out, printable
from opinionkit_corpora import Polarity

if TYPE_CHECKING:
    from opinionkit.engine.results import SentenceResult

# Blue and orange stay apart for the colour-blind.
STYLES = {
    Polarity.POSITIVE: "dodger_blue1",
    Polarity.OTHER: "dim",
    Polarity.NEGATIVE: "dark_orange",
}


def print_sentences(sentences: Iterable["SentenceResult"]) -> None:
    """A line for each sentence, with its opinions' themes, printed as it comes."""
    for sentence in sentences:
        verdict = f"{sentence.rating:+.2f} {sentence.polarity:<8}", STYLES[sentence.polarity]
        line = Text.assemble(verdict, "  ", printable(" ".join(sentence.text.split())))
        sides = ((it.theme or it.term, it.polarity) for it in sentence.opinions)
        for name, side in dict.fromkeys(sides):
            if name:
                sign = "+" if side == Polarity.POSITIVE else "-"
                line.append(printable(f"  {sign}{name}"), STYLES[side])
        out.print(line.append("  request" * sentence.request, "dim"), soft_wrap=True)
