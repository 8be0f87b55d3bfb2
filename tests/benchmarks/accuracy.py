"""The presets beside their peers, by the protocol of docs/accuracy.md.

Usage: OPINIONKIT_DATA=FOLDER python tests/benchmarks/accuracy.py [SYSTEM...] [--reviews N]
"""

import argparse
import random
from dataclasses import replace

import numpy as np
from protocol import (
    TEST_DOMAINS,
    data_folder,
    gold_set,
    peer,
    percent,
    print_table,
    standard_corpus,
    unlabelled,
)

import opinionkit
from opinionkit import Polarity
from opinionkit_corpora import read_documents

PRESETS = ("default", "fast", "neural", "embeddings", "multilingual", "classic", "paper")
SYSTEMS = (*PRESETS, "vader", "nlptown")


def texts_of(documents):
    return [it.text[span.start : span.end] for it in documents for span in it.sentences]


def results_of(name, gold, corpus):
    """The polarities of the gold with its stars, their probabilities, and a way to rate more."""
    if name not in PRESETS:
        judge = peer(name)
        return judge(texts_of(gold))[1], None, lambda documents: judge(texts_of(documents))
    run = opinionkit.fit(unlabelled(gold), name, train=corpus)

    def rate(documents):
        results = run.model.predict(unlabelled(documents))
        return [it.rating for it in results], [it.polarity for it in results]

    results = list(run.sentences())
    return [it.polarity for it in results], results, rate


def calibration_error(gold, results):
    """On the test domains: the mean gap between confidence and accuracy, over ten bins."""
    labels = [(it.topic, span.polarity) for it in gold for span in it.sentences]
    confidence, right = np.transpose(
        [
            (max(getattr(result, f"p_{it}") for it in Polarity), result.polarity == truth)
            for (topic, truth), result in zip(labels, results, strict=True)
            if topic in TEST_DOMAINS
        ]
    )
    gaps = np.bincount((10 * confidence).astype(int).clip(max=9), confidence - right)
    return np.abs(gaps).sum() / len(right)


def row(name, gold, corpus, strength, rounds):
    def scores(polarities):
        return opinionkit.score(gold, polarities=polarities, domains=TEST_DOMAINS)

    polarities, results, rate = results_of(name, gold, corpus)
    starred, starless = scores(polarities), [replace(it, rating=None, polarity=None) for it in gold]
    general = None
    if name in PRESETS and name not in ("paper", "neural", "embeddings"):
        predicted = opinionkit.load(preset=name).predict(unlabelled(gold))
        general = scores([it.polarity for it in predicted])["accuracy"].value
    figures = [
        starred["accuracy"],
        general,
        scores(rate(starless)[1])["accuracy"],
        starred["contrary_f1"],
        opinionkit.score(strength, ratings=rate(strength)[0])["strength"],
        *(opinionkit.score(it, polarities=rate(it)[1])["macro_f1"].value for it in rounds),
        results and calibration_error(gold, results),
    ]
    return [name, *map(percent, figures)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*", default=SYSTEMS, help=", ".join(SYSTEMS))
    parser.add_argument("--reviews", type=int, help="learn from only so many of the corpus")
    arguments, corpus = parser.parse_args(), standard_corpus()
    if arguments.reviews:
        corpus = random.Random(0).sample(list(read_documents(corpus)), arguments.reviews)
    gold = list(read_documents(data_folder() / "gold" / "finegrained.txt"))
    strength = list(read_documents(data_folder() / "gold" / "amazon-strength.tsv"))
    rounds = [gold_set(f"dynasent-r{number}.dev") for number in (1, 2)]
    header = ["Accuracy", "With no fit", "With no stars", "Contrary F1", "Strength"]
    print_table(
        ["System", *header, "DynaSent 1", "DynaSent 2", "Calibration error"],
        (row(name, gold, corpus, strength, rounds) for name in arguments.systems),
    )


if __name__ == "__main__":
    main()
