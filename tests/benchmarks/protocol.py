"""What the accuracy benchmarks share: the data, the reported domains and the tables."""

import json
import os
import sys
from dataclasses import replace
from pathlib import Path

from opinionkit import Document, Polarity, polarity_of
from opinionkit_corpora import SentenceSpan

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


def gold_set(name):
    """Each item of a set under gold/sets, as a review of one sentence with no stars."""
    lines = (data_folder() / "gold" / "sets" / f"{name}.jsonl").read_text("utf-8").splitlines()
    return [
        Document(
            it["id"],
            it["text"],
            sentences=(SentenceSpan(0, len(it["text"]), Polarity(it["polarity"])),),
        )
        for it in map(json.loads, lines)
    ]


def peer(name):
    """A function from texts to their ratings and their polarities."""
    if name == "vader":
        from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

        vader = SentimentIntensityAnalyzer()

        def judge(texts):
            ratings = [vader.polarity_scores(text)["compound"] for text in texts]
            return ratings, [polarity_of(rating, 0.05) for rating in ratings]

        return judge
    from opinionkit_plugins.experts.transformer import Transformer

    bert = Transformer()
    values = bert.label_ratings()

    def judge(texts):
        shares = bert.classify(texts)
        return shares @ values, [polarity_of(value) for value in values[shares.argmax(axis=1)]]

    return judge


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
