"""The presets beside their peers, for accuracy, calibration and sentences a second.

Usage: OPINIONKIT_DATA=FOLDER python tests/benchmarks/accuracy.py [SYSTEM...] [--bfloat16]
"""

import argparse
import secrets
import time
from dataclasses import replace

import numpy as np
from protocol import TEST_DOMAINS, data_folder, percent, print_table, standard_corpus, unlabelled

import opinionkit
from opinionkit import Document, Polarity, polarity_of
from opinionkit.base.output_cache import OutputCache
from opinionkit_corpora import SentenceSpan, read_documents
from opinionkit_plugins.experts.transformer import NLPTOWN, SST2, Transformer

PRESETS = ("default", "embeddings", "neural")
TRANSFORMERS = {"sst-2": SST2, "nlptown": NLPTOWN}
SYSTEMS = (*PRESETS, "vader", "textblob", *TRANSFORMERS)
TIMED_SENTENCES = {"embeddings": 10_000, "neural": 400, "sst-2": 400, "nlptown": 400}


def texts_of(documents):
    return [it.text[span.start : span.end] for it in documents for span in it.sentences]


def peer(name, precision):
    """A function from texts to their ratings and polarities, and one that no cache helps."""
    if name in TRANSFORMERS:
        cached = Transformer(model=TRANSFORMERS[name], precision=precision)
        cached.output_cache = OutputCache("accuracy benchmark")
        values = cached.label_ratings()

        def judge(texts):
            shares = cached.probabilities(texts)
            return shares @ values, [polarity_of(value) for value in values[shares.argmax(axis=1)]]

        return judge, Transformer(model=TRANSFORMERS[name]).classify
    from textblob import TextBlob
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    vader = SentimentIntensityAnalyzer()
    rate, boundary = {
        "vader": (lambda text: vader.polarity_scores(text)["compound"], 0.05),
        "textblob": (lambda text: TextBlob(text).sentiment.polarity, 0.1),
    }[name]

    def judge(texts):
        ratings = [rate(text) for text in texts]
        return ratings, [polarity_of(rating, boundary) for rating in ratings]

    return judge, judge


def measure_peer(name, gold, strength, precision):
    judge, uncached = peer(name, precision)
    scores = opinionkit.score(gold, polarities=judge(texts_of(gold))[1], domains=TEST_DOMAINS)
    scores |= opinionkit.score(strength, ratings=judge(texts_of(strength))[0])
    return scores, uncached


def measure_preset(name, gold, strength, precision):
    slow = ("nlptown", "sst2") if name == "neural" else ()
    overrides = {f"experts.{expert}.precision": precision for expert in slow}
    given = {"train": standard_corpus(), "overrides": overrides}
    systems = opinionkit.evaluate(
        gold, name, domains=TEST_DOMAINS, pooled=True, strength=strength, **given
    ).systems
    run = opinionkit.fit(unlabelled(gold), name, **given)
    scores = systems["MEM-Coarse"] | {"fine": systems["MEM-Fine"]["accuracy"]}
    # Timed as users get it, whatever the precision above.
    model = opinionkit.fit(unlabelled(gold)[:3], name).model if overrides else run.model

    def predict(texts):
        model.predict(Document("", it, sentences=(SentenceSpan(0, len(it)),)) for it in texts)

    return scores, predict, calibration(gold, run.sentences())


def calibration(gold, results):
    """Over the test domains: mean confidence, accuracy, calibration error and Brier score."""
    labels = [(it.topic, span.polarity) for it in gold for span in it.sentences]
    rows = [
        ([getattr(result, f"p_{it}") for it in Polarity], [it == truth for it in Polarity])
        for (topic, truth), result in zip(labels, results, strict=True)
        if topic in TEST_DOMAINS
    ]
    shares, truth = np.array(rows).transpose(1, 0, 2)
    confidence, right = shares.max(axis=1), truth[np.arange(len(truth)), shares.argmax(axis=1)]
    gaps = np.bincount((10 * confidence).astype(int).clip(max=9), confidence - right)
    error, brier = np.abs(gaps).sum() / len(right), ((shares - truth) ** 2).sum(axis=1).mean()
    return [*map(percent, (confidence.mean(), right.mean(), error)), f"{brier:.3f}"]


def sentences_a_second(predict, texts, count):
    def fresh():
        """With a number added, so that no cache knows them."""
        mark = secrets.randbelow(10**6)
        return [f"{text} {mark}" for text in np.resize(texts, count)]

    predict(fresh()[: count // 4])
    timed = fresh()
    start = time.perf_counter()
    predict(timed)
    return count / (time.perf_counter() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*", default=SYSTEMS, help=", ".join(SYSTEMS))
    parser.add_argument("--bfloat16", action="store_true", help="for accuracy, but not for speed")
    arguments = parser.parse_args()
    precision = "bfloat16" if arguments.bfloat16 else "float32"
    gold = list(read_documents(data_folder() / "gold" / "finegrained.txt"))
    strength = list(read_documents(data_folder() / "gold" / "amazon-strength.tsv"))
    starless = [replace(it, rating=None, polarity=None) for it in gold]
    corpus = opinionkit.analyse(list(read_documents(standard_corpus()))[::7])
    texts = list(dict.fromkeys(sentence.plain for sentence in corpus.sentences()))
    np.random.default_rng(0).shuffle(texts)

    calibrations = []

    def row(name):
        if name in PRESETS:
            scores, predict, calibrated = measure_preset(name, gold, strength, precision)
            calibrations.append([name, *calibrated])
        else:
            scores, predict = measure_peer(name, gold, strength, precision)
        metrics = ("accuracy", "fine", "contrary_f1", "contrary_f1_all_domains", "strength")
        speed = sentences_a_second(predict, texts, TIMED_SENTENCES.get(name, 20_000))
        return [name, *(percent(scores.get(it)) for it in metrics), f"{speed:,.0f}"]

    header = ["Coarse", "Fine, pooled", "Contrary F1", "Contrary F1, all five", "Strength"]
    print_table(["System", *header, "Sentences a second"], map(row, arguments.systems))

    general = opinionkit.load()
    for name, documents in (("general", gold), ("general, no stars", starless)):
        calibrations.append([name, *calibration(gold, general.predict(documents))])
    print_table(
        ["Model", "Mean confidence", "Accuracy", "Calibration error", "Brier"], calibrations
    )


if __name__ == "__main__":
    main()
