"""What the accuracy benchmarks share: the data, the reported domains and the tables."""

import os
import sys
from dataclasses import replace
from pathlib import Path

TEST_DOMAINS = ("books", "electronics", "music")


def data_folder():
    if "OPINIONKIT_DATA" not in os.environ:
        sys.exit("Set OPINIONKIT_DATA to the folder of the data that docs/accuracy.md describes.")
    return Path(os.environ["OPINIONKIT_DATA"])


def standard_corpus():
    return sorted((data_folder() / "reviews").glob("*.jsonl.gz"))


def unlabelled(gold):
    """The reviews with their stars, and without their sentences' labels."""
    return [
        replace(it, sentences=tuple(replace(span, polarity=None) for span in it.sentences))
        for it in gold
    ]


def percent(figure):
    """A share, or an estimate with its interval."""
    if figure is None:
        return ""
    if isinstance(figure, float):
        return f"{100 * figure:.1f}"
    return f"{100 * figure.value:.1f} ±{50 * (figure.high - figure.low):.1f}"


def print_table(header, rows):
    print("\n| " + " | ".join(header) + " |\n|" + "---|" * len(header))
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)
