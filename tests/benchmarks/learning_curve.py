"""Coarse accuracy by the number of training reviews, and with skewed stars.

Usage: OPINIONKIT_DATA=FOLDER python tests/benchmarks/learning_curve.py
"""

import random

from protocol import TEST_DOMAINS, data_folder, percent, print_table, standard_corpus, unlabelled

import opinionkit
from opinionkit_corpora import read_documents

SIZES = (50, 500, 5_000)
VARIANTS = {
    "default": ("default", {}),
    "default, not from the general model": ("default", {"model.start_from": ""}),
    "paper": ("paper", {}),
}


def accuracy(gold, training, preset, overrides):
    """Of a model that has not seen the gold reviews, so that it learned from `training` alone."""
    model = opinionkit.fit(training, preset, overrides=overrides).model
    polarities = [sentence.polarity for sentence in model.predict(unlabelled(gold))]
    return percent(opinionkit.score(gold, polarities=polarities, domains=TEST_DOMAINS)["accuracy"])


def main():
    gold = list(read_documents(data_folder() / "gold" / "finegrained.txt"))
    reviews = list(read_documents(standard_corpus()))
    samples = [*(random.Random(0).sample(reviews, size) for size in SIZES), reviews]
    print_table(
        ["Reviews", *VARIANTS],
        (
            [f"{len(sample):,}", *(accuracy(gold, sample, *it) for it in VARIANTS.values())]
            for sample in samples
        ),
    )
    corpora = {
        name: list(read_documents(data_folder() / folder / "electronics.jsonl.gz"))
        for name, folder in (("balanced", "reviews"), ("skewed", "reviews-skewed"))
    }
    variants = {name: it for name, it in VARIANTS.items() if name != "paper"}
    print_table(
        ["Electronics reviews", *variants],
        (
            [f"{len(it):,}, {name}", *(accuracy(gold, it, *how) for how in variants.values())]
            for name, it in corpora.items()
        ),
    )


if __name__ == "__main__":
    main()
