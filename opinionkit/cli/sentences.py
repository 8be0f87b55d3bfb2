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


def print_sentences(sentences: Iterable["SentenceResult"], title: str = "") -> None:
    """A line for each sentence, printed as it comes."""
    if title:
        out.print(title, style="bold")
    for sentence in sentences:
        verdict = f"{sentence.rating:+.2f} {sentence.polarity:<8}", STYLES[sentence.polarity]
        text = printable(" ".join(sentence.text.split()))
        out.print(Text.assemble(verdict, "  ", text), soft_wrap=True)
