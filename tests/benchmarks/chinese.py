"""Document polarity on Chinese hotel reviews, from the sentence ratings of the `chinese` preset.

Every fifth review is held out: it is in the run, but without its label. With --tuning, those are
left out altogether, and another fifth is scored in their place.

Usage: OPINIONKIT_DATA=FOLDER python tests/benchmarks/chinese.py [--tuning]
"""

import argparse
import csv
import math
import os
import re
import sys
from dataclasses import replace
from pathlib import Path

import opinionkit
from opinionkit import Document, Polarity
from opinionkit.text.language import load_language
from opinionkit_plugins.experts.lexicon_files import read_lexicon

TARGET = 0.85
SAMPLE = Path(__file__).parents[2] / "corpora" / "samples" / "reviews-zh.jsonl"


def read_reviews(data):
    with (data / "chinese" / "ChnSentiCorp_htl_all.csv").open(encoding="utf-8", newline="") as file:
        polarities = {"1": Polarity.POSITIVE, "0": Polarity.NEGATIVE}
        return [
            Document(str(number), row["review"], polarity=polarities[row["label"]])
            for number, row in enumerate(csv.DictReader(file))
        ]


def model_scores(training, test, overrides):
    hidden = [replace(review, polarity=None) for review in test]
    run = opinionkit.fit(hidden, "chinese", train=training, overrides=overrides)
    return [sum(sentence.rating for sentence in sentences) for _, sentences in run.by_document()]


def sample_scores(test):
    """From a model that has seen only the project's small sample."""
    totals = dict.fromkeys((review.id for review in test), 0.0)
    hidden = [replace(review, polarity=None) for review in test]
    for sentence in opinionkit.fit(SAMPLE, "chinese").model.predict(hidden):
        totals[sentence.document] += sentence.rating
    return list(totals.values())


def counting_scores(test, ntusd):
    """Positive words less negative ones, matched longest first in simplified characters."""
    fold = load_language("zh").fold
    signs = {fold(entry.term): entry.rating for entry in read_lexicon(ntusd).entries}
    words = re.compile("|".join(map(re.escape, sorted(signs, key=len, reverse=True))))
    return [sum(signs[word] for word in words.findall(fold(review.text))) for review in test]


def report(name, scores, test):
    """A tie goes to positive, the commoner class."""
    right = {polarity: [] for polarity in (Polarity.POSITIVE, Polarity.NEGATIVE)}
    for score, review in zip(scores, test, strict=True):
        right[review.polarity].append((score >= 0) == (review.polarity is Polarity.POSITIVE))
    accuracy = sum(map(sum, right.values())) / len(test)
    margin = 1.96 * math.sqrt(accuracy * (1 - accuracy) / len(test))
    recalls = ", ".join(f"{key} {sum(it) / len(it):.1%}" for key, it in right.items())
    print(f"{name:28} {accuracy:.1%} ± {margin:.1%}   (recall: {recalls})")
    return accuracy


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true")
    tuning = parser.parse_args().tuning
    if not (folder := os.environ.get("OPINIONKIT_DATA")):
        print("Skipped: set OPINIONKIT_DATA to the folder of real data.")
        return 0
    reviews, ntusd = read_reviews(Path(folder)), Path(folder) / "lexicons" / "ntusd"
    scored = 1 if tuning else 0
    test = reviews[scored::5]
    training = [review for n, review in enumerate(reviews) if n % 5 > scored]
    texts = {review.text for review in test}
    training = [review for review in training if review.text not in texts]
    print(f"{len(training):,} labelled reviews, {len(test):,} scored")
    report("always positive", [1] * len(test), test)
    counting = report("counting NTUSD words", counting_scores(test, ntusd), test)
    report("chinese, from the sample", sample_scores(test), test)
    overlay = {f"experts.{name}.overlay": str(ntusd) for name in ("socal", "boo")}
    accuracies = [
        report(name, model_scores(training, test, overrides), test)
        for name, overrides in (("chinese", {}), ("chinese with NTUSD", overlay))
    ]
    return int(min(accuracies) < max(TARGET, counting))


if __name__ == "__main__":
    sys.exit(main())
