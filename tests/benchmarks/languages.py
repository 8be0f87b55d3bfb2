"""The `multilingual` preset in each language that has data, by the measures of docs/languages.md.

Usage: OPINIONKIT_DATA=FOLDER python tests/benchmarks/languages.py [MEASURE ...]
"""

import csv
import random
import sys

import numpy as np
import opinions
from protocol import data_folder, gold_set, percent, print_table, unlabelled
from transformers import pipeline

import opinionkit
from opinionkit import Document
from opinionkit_plugins.experts.pretrained import NLPTOWN, REVISIONS

PRESET = "multilingual"
CHINESE = "chinese/ChnSentiCorp_htl_all"
SOURCES = {
    "Spanish": ["languages/es-movies-muchocine"],
    "French": ["languages/fr-apps-health", "languages/fr-insurance"],
    "Portuguese": ["languages/pt-products-b2w"],
    "Indonesian": ["languages/id-products"],
    "Japanese": ["languages/ja-hotels"],
    "Chinese": [CHINESE],
}
EACH_SIDE = 150
GOLD_ITEMS = 1000
ITALIAN_THEMES = ["cleanliness", "comfort", "amenities", "staff", "value", "wifi", "location"]


def unseen(source):
    """The texts and stars of the reviews that no network learned from, in a fixed random order."""
    if source != CHINESE:
        return [(it.text, it.rating) for it in opinions.unseen(source)[1]]
    with (data_folder() / f"{source}.csv").open(encoding="utf-8", newline="") as file:
        rows = {str(number): it for number, it in enumerate(csv.DictReader(file), 1)}
    learned = {"", *(rows[number]["review"] for number in opinions.learned(source))}
    found = [(it["review"], 1 + 4 * int(it["label"])) for it in rows.values()]
    return random.Random(0).sample(
        found := [it for it in found if it[0] not in learned], len(found)
    )


def balanced(sources):
    """Reviews with one or two stars, and then as many with four or five."""
    reviews = [unseen(source) for source in sources]
    return [
        text
        for side in ((1, 2), (4, 5))
        for own in reviews
        for text in [text for text, stars in own if stars in side][: EACH_SIDE // len(sources)]
    ]


def summed_ratings(model, texts):
    results = model.predict([Document(str(number), text) for number, text in enumerate(texts)])
    numbers = [int(it.document) for it in results]
    return np.bincount(numbers, [it.rating for it in results], len(texts))


def polarity():
    """The BERT reads each review whole, up to its limit of 512 word pieces."""
    model, rows = opinionkit.load(preset=PRESET), {}
    bert = pipeline("text-classification", NLPTOWN, revision=REVISIONS[NLPTOWN], top_k=None)
    for language, sources in SOURCES.items():
        texts = balanced(sources)
        theirs = [
            sum(np.sign(int(it["label"][0]) - 3) * it["score"] for it in shares)
            for shares in bert(texts, truncation=True)
        ]
        truth = np.repeat([-1, 1], EACH_SIDE)
        rows[language] = [
            np.mean(np.sign(it) == truth) for it in (summed_ratings(model, texts), theirs)
        ]
    rows["mean"] = np.mean([*rows.values()], axis=0)
    print_table(
        ["Review polarity", PRESET, "nlptown"], [[k, *map(percent, v)] for k, v in rows.items()]
    )


def targets():
    names = ("opener-es.dev", "opener-en.dev", "norec-fine.dev")
    opinions.print_scores(
        "Targets with polarity", {name: opinions.target_scores(name, PRESET) for name in names}
    )


def themes():
    items = random.Random(0).sample(opinions.gold("absita-it.train"), GOLD_ITEMS)
    for item in items:
        item["aspects"] = [it for it in item["aspects"] if it["category"] in ITALIAN_THEMES]
        item["absent"] = ITALIAN_THEMES
    scores = opinions.theme_scores(items, ITALIAN_THEMES, PRESET)
    opinions.print_scores("Themes by English name alone", {"absita-it.train": scores})


def ratings():
    opinions.ratings(["languages/ja-hotels"], PRESET)


def sentences():
    gold = random.Random(0).sample(gold_set("germeval17-de.dev"), GOLD_ITEMS)
    results = opinionkit.load(preset=PRESET).predict(unlabelled(gold))
    scores = opinionkit.score(gold, polarities=[it.polarity for it in results])
    print_table(
        ["Three-way polarity", "Accuracy", "Macro-F1"],
        [["germeval17-de.dev", percent(scores["accuracy"]), percent(scores["macro_f1"])]],
    )


MEASURES = polarity, targets, themes, ratings, sentences

if __name__ == "__main__":
    for measure in MEASURES:
        if measure.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            measure()
