"""Opinions, themes, requests, impact and rises, by the measures of docs/answers.md.

Usage: OPINIONKIT_DATA=FOLDER python tests/benchmarks/opinions.py [MEASURE ...]
"""

import gzip
import json
import random
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path
from unittest import mock

import numpy as np
from protocol import data_folder, percent, print_table

import opinionkit
from opinionkit import Document, Phrase
from opinionkit.answers.trends.trend import track
from opinionkit.api.run import scope_of
from opinionkit.store.manifest import Manifest
from opinionkit.store.rows import Rows
from opinionkit.store.runs import unsaved
from opinionkit.store.scope import Scope
from opinionkit_corpora import SentenceSpan, read_documents

LABELS = Path(__file__).parents[2] / "plugins" / "training" / "labels"
RATED = {"domains/hotels": 600, "domains/airlines": 600}
APPS = "domains/apps-health"
UNTUNED = {
    "domains/restaurants-mcdonalds": 900,
    "domains/apps-threads": 1500,
    "domains/airline-lounges": 350,
    "reviews/electronics": 500,
    "reviews/books": 300,
}
"""No threshold was chosen on these."""
SAMPLES = RATED | {APPS: 1200, "languages/ja-hotels": 1500} | UNTUNED
"""How many reviews of each source."""
WHOLES = {"hotel", "place", "course", "restaurant", "it", "they"}
FEWEST_RATED = 30
SETTINGS = {"compute.workers": 1}


def fit(documents, themes=None, preset="default"):
    """`themes` are given by their names alone."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "themes.toml")
        file.write_text("".join(f'["{name}"]\n' for name in themes or ()))
        return opinionkit.fit(documents, preset, overrides=SETTINGS, themes=themes and file)


def gold(name):
    lines = (data_folder() / "gold" / "sets" / f"{name}.jsonl").read_text("utf-8").splitlines()
    return [*map(json.loads, lines)]


def as_sentences(items):
    """Each as one sentence, with no stars."""
    return [
        Document(it["id"], it["text"], sentences=(SentenceSpan(0, len(it["text"])),))
        for it in items
    ]


def learned(domain):
    labels = (line for file in LABELS.glob("*.jsonl") for line in file.read_text().splitlines())
    return {it["id"] for it in map(json.loads, labels) if it["source"] == domain}


def unseen(domain):
    """The reviews that no network learned from, in a fixed random order: their rows, and documents
    that hold no more than a user's would."""
    path = data_folder() / f"{domain}.jsonl.gz"
    rows = {it["id"]: it for it in map(json.loads, gzip.decompress(path.read_bytes()).splitlines())}
    left_out = learned(domain)
    documents = [it for it in read_documents(path) if it.id not in left_out and it.text.strip()]
    documents.sort(key=lambda it: it.id)
    random.Random(0).shuffle(documents)
    return [rows[it.id] for it in documents], [replace(it, metadata={}) for it in documents]


@cache
def sample(domain):
    return tuple(it[: SAMPLES[domain]] for it in unseen(domain))


@cache
def run_of(domain):
    return fit(sample(domain)[1])


def scores(right, given, wanted):
    return right / max(given, 1), right / wanted, 2 * right / (given + wanted)


def print_scores(title, rows):
    print_table(
        [title, "Precision", "Recall", "F1"], [[k, *map(percent, v)] for k, v in rows.items()]
    )


def target_scores(name, preset="default"):
    items, right, given, wanted = gold(name), 0, 0, 0
    run = fit(as_sentences(items), preset=preset)
    for item, sentence in zip(items, run.sentences(), strict=True):
        marked = {
            (it["start"], it["end"], it["polarity"])
            for it in item["aspects"]
            if it["term"] and it["term"].lower() not in WHOLES
            if it["polarity"] in ("positive", "negative") and it.get("start") is not None
        }
        found = {
            (it.start, it.end, it.polarity)
            for it in sentence.opinions
            if it.term and it.term.lower() not in WHOLES
        }
        given, wanted = given + len(found), wanted + len(marked)
        for start, end, polarity in sorted(found):
            if hits := [it for it in marked if it[0] < end and start < it[1] and it[2] == polarity]:
                marked.remove(min(hits))
                right += 1
    return scores(right, given, wanted)


def targets():
    names = ("oats-hotels.dev", "oats-coursera.dev", "mams-terms.dev")
    rows = {name: target_scores(name) for name in names}
    print_scores("Targets with polarity", rows | {"mean": np.mean([*rows.values()], axis=0)})


def theme_scores(items, names, preset="default"):
    run = fit([Document(it["id"], it["text"]) for it in items], names, preset)
    right = given = wanted = 0
    for item, (_, sentences) in zip(items, run.by_document(), strict=True):
        known = {*(it["category"] for it in item["aspects"]), *item.get("absent", ())}
        marked = {(it["category"], it["polarity"]) for it in item["aspects"]}
        found = {(it.theme, it.polarity) for each in sentences for it in each.opinions}
        found = {pair for pair in found if pair[0] in known}
        right, given, wanted = right + len(found & marked), given + len(found), wanted + len(marked)
    return scores(right, given, wanted)


def themes():
    found = theme_scores(gold("cebab.dev"), ["food", "service", "ambiance", "noise"])
    print_scores("Themes by name alone", {"cebab.dev": found})


def partial_correlation(first, second, given):
    """With a mean of its own for each number of stars."""
    levels = np.equal.outer(given, np.unique(given)).astype(float)
    rests = (it - levels @ np.linalg.lstsq(levels, it)[0] for it in (first, second))
    return float(np.corrcoef(*rests)[0, 1])


def correlations(domain, preset):
    rows, documents = sample(domain)
    columns = sorted({key for row in rows for key in row if key.startswith("rating_")})
    names = {key.removeprefix("rating_").replace("_", " "): key for key in columns}
    triples = defaultdict(list)
    for row, (_, sentences) in zip(rows, fit(documents, names, preset).by_document(), strict=True):
        for name, column in names.items():
            own = [it.rating for each in sentences for it in each.opinions if it.theme == name]
            if own and row.get(column):
                triples[name].append((np.mean(own), row[column], row["rating"]))
    return {
        f"{domain}: {name}": (len(own), partial_correlation(*np.array(own).T))
        for name, own in sorted(triples.items())
        if len(own) >= FEWEST_RATED
    }


def ratings(domains=RATED, preset="default"):
    found = {name: it for each in domains for name, it in correlations(each, preset).items()}
    rows = [[name, str(count), f"{value:.2f}"] for name, (count, value) in found.items()]
    mean = np.mean([value for _, value in found.values()])
    print_table(
        ["Own rating", "Reviews", "Partial correlation"], [*rows, ["mean", "", f"{mean:.2f}"]]
    )


def coverage():
    rows = []
    for domain in UNTUNED:
        run = run_of(domain)
        negative = [
            {it.theme for it in each.opinions}
            for each in run.sentences()
            if each.polarity == "negative"
        ]
        shares = (
            np.mean([bool(it - left) for it in negative]) for left in ({None}, {None, "overall"})
        )
        rows.append([domain, str(len(run.themes())), *map(percent, shares)])
    print_table(["Negative sentences", "Themes", "With a theme", "Other than `overall`"], rows)


def requests():
    def flag_scores(found, marked):
        return scores(np.logical_and(found, marked).sum(), sum(found), sum(marked))

    items, (rows, _) = gold("semeval19-forum.dev"), sample(APPS)
    in_forum = [it.request for it in fit(as_sentences(items)).sentences()]
    in_reviews = [any(it.request for it in own) for _, own in run_of(APPS).by_document()]
    print_scores(
        "Requests",
        {
            "semeval19-forum.dev": flag_scores(in_forum, [it["request"] for it in items]),
            "apps-health": flag_scores(in_reviews, [it["feature_request"] for it in rows]),
        },
    )


def quotes():
    """To be judged by reading: a domain's first 40, at up to four for each complaint."""
    for domain in UNTUNED:
        complaints = run_of(domain).summarize(top=30, examples=4).criticised
        for theme, text in [(it.aspect, q.text) for it in complaints for q in it.examples][:40]:
            print(domain, theme, " ".join(text.split()), sep=" | ")


def rises():
    """How often a summary shows any rise once the dates are shuffled, so that none is real."""
    rows = []
    for domain in RATED:
        run, chance, shown = fit(sample(domain)[1]), np.random.default_rng(0), []
        tables = scope_of(run).tables
        scores = tables.scores(range(tables.reviews))
        for _ in range(400):
            days = chance.permutation([it.date for it in scores.documents])
            dated = [replace(it, date=day) for it, day in zip(scores.documents, days, strict=True)]
            block = Rows.of(replace(scores, documents=dated), tables.language)
            manifest = Manifest(themes=tables.themes)
            shuffled = unsaved([(0, block)], manifest, tables.config, {}, tables.language)
            shown.append(bool(track(Scope(shuffled), None, None, top=100).rises))
        rows.append([domain, percent(np.mean(shown))])
    print_table(["Shuffled dates", "Summaries with a rise"], rows)


EFFECTS = {"noise": 0.8, "beds": 0.5, "lift": 0.2, "pool": 0.0}


def planted(sentence):
    name, _, verdict = sentence.text.removesuffix(".").partition(" ")
    if verdict == "bad":
        yield Phrase(sentence, rating=-1, target=name.lower())


planted.needs = "sentences"


def simulated(chance, count):
    """Reviews in whole stars, and for the first product and for all, each theme's true impact.

    Complaints come together, and the worse products draw more of them.
    """
    products = chance.integers(0, 5, count)
    odds = 0.05 + 0.04 * products[:, None] + 0.25 * (chance.random((count, 1)) < 0.3)
    complaints = chance.random((count, len(EFFECTS))) < odds
    effects = np.array([*EFFECTS.values()])
    exact = 4 - 0.12 * products - complaints @ effects + chance.uniform(-1, 1, count)
    stars = np.floor(exact + chance.random(count)).clip(1, 5)
    documents = []
    for number, own in enumerate(complaints):
        text = " ".join(
            ["Stayed.", *(f"{name.title()} bad." for name in np.array([*EFFECTS])[own])]
        )
        documents.append(Document(str(number), text, stars[number], product=str(products[number])))
    return documents, {"0": 0.125 * effects, None: 0.205 * effects}


def impact():
    said = {"plugin": "rating", "source": "planted", "variance": 0.01}
    config = {"extends": "none", "labels": {"said": said}}
    config |= {"model": {"bigrams": False}, "compute": {"workers": 1, "cache": False}}
    chance, errors, covered = np.random.default_rng(0), defaultdict(list), defaultdict(list)
    for _ in range(100):
        documents, truths = simulated(chance, 500)
        run = opinionkit.fit(documents, config, plugins=[planted])
        for product, truth in truths.items():
            for it in run.summarize(product=product, examples=0).criticised:
                true, (low, high) = truth[[*EFFECTS].index(it.aspect)], it.impact.interval
                errors[product].append(it.impact.stars - true)
                covered[product].append(low <= true <= high)
    rows = [
        [
            name,
            f"{np.mean(errors[key]):+.3f}",
            f"{np.std(errors[key]):.3f}",
            percent(np.mean(covered[key])),
        ]
        for name, key in (("all 500 reviews", None), ("one product of five", "0"))
    ]
    print_table(["Planted impact", "Mean error", "Its spread", "Intervals that cover it"], rows)


def cost():
    """The processor time of a whole run with no cache, beside one that takes up no opinions."""

    def seconds(documents):
        start = time.process_time()
        with tempfile.TemporaryDirectory() as folder:
            settings = SETTINGS | {"compute.cache": False}
            opinionkit.fit(documents, overrides=settings).save(Path(folder, "run"))
        return time.process_time() - start

    documents = sample("domains/hotels")[1][:200]
    seconds(documents[:5])
    with mock.patch("opinionkit_plugins.experts.encoder.decoding._opinions") as decode:
        decode.return_value = np.zeros(0, int), np.zeros((0, 133))
        without = seconds(documents)
    print(f"\nOpinions, themes and answers add {seconds(documents) / without - 1:.0%} to a run.")


MEASURES = targets, themes, ratings, coverage, requests, impact, rises, cost, quotes

if __name__ == "__main__":
    for measure in MEASURES:
        if measure.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            measure()
