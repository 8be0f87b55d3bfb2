"""Do alerts find a planted complaint, and keep quiet when nothing has changed?

    OPINIONKIT_DATA=FOLDER python tests/benchmarks/alerts.py [--preset fast] [--earlier 2000]

A trial adds eight reviews of one complaint among 200 ordinary ones. It succeeds if most reviews of
the first alert are those eight. They are model-written, as they are or after two ordinary sentences
of praise with three stars, or else real reviews that were held back from the earlier ones.
The settings were chosen on the groups `development` and `real`.
"""

import argparse
import gzip
import json
import os
import random
import re
import shutil
import tempfile
import tomllib
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np

import opinionkit
from opinionkit import Document
from opinionkit.answers.alerts import alert
from opinionkit.answers.alerts.latest import latest_in
from opinionkit_corpora import read_documents

WRITTEN = tomllib.loads(Path(__file__).with_name("planted_complaints.toml").read_text("utf-8"))
REAL = {
    "domains/hotels": [r"bed ?bugs?", r"(?:cock)?roach(?:es)?"],
    "domains/apps-uber": [r"scam\w*"],
    "domains/airlines-ba-ryanair": [r"overbook\w+"],
    "domains/restaurants-zomato": [r"cockroach\w*"],
    "reviews-skewed/electronics": [r"overheat\w*"],
    "domains/clothing": [r"shr[aiu]nk"],
}
STARS, ORDINARY = [1, 1, 2, 1, 1, 2, 2, 1], 200


def reviews_of(data, count):
    """Some at random, without the real complaints, and eight unhappy ones with each of those."""
    path = Path(os.environ["OPINIONKIT_DATA"], f"{data}.jsonl.gz")
    rows = [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]
    random.Random(0).shuffle(rows)
    rows, real = [it for it in rows if it["text"]], {}
    for pattern in REAL.get(data, ()):
        found = [it for it in rows if re.search(rf"\b{pattern}\b", it["text"], re.IGNORECASE)]
        unhappy = [it for it in found if it["rating"] <= 2][:8]
        real[pattern] = [
            Document(f"planted-{it['id']}", it["text"], it["rating"]) for it in unhappy
        ]
        held = {it["id"] for it in found}
        rows = [it for it in rows if it["id"] not in held]
    with tempfile.TemporaryDirectory() as folder:
        sample = Path(folder, "reviews.jsonl")
        sample.write_text("".join(json.dumps(it) + "\n" for it in rows[:count]))
        return [replace(it, metadata={}) for it in read_documents(sample)], real


def comes_first(run, added):
    with tempfile.TemporaryDirectory() as folder:
        copy = opinionkit.load_run(shutil.copytree(run, Path(folder, "run")))
        copy.add(added)
        found = copy.alerts().alerts
    planted = [it.startswith("planted") for it in found[0].documents] if found else [False]
    return bool(np.mean(planted) > 0.5), found[0].name if found else "-"


def with_shuffled_dates(seed, scope, since):
    """Each date goes to another review, as in a run of a shuffled file, with no need to fit it."""
    latest = latest_in(scope, since)
    return replace(latest, reviews=np.random.default_rng(seed).permutation(latest.reviews))


def false_alarms(run, shuffles):
    count = 0
    for seed in range(shuffles):
        with mock.patch.object(alert, "latest_in", partial(with_shuffled_dates, seed)):
            count += bool(run.alerts(examples=0).alerts)
    return count


def complaints_in(data, run, real):
    praise = [it.text for it in run.sentences() if it.rating > 1]
    for name, kind in WRITTEN.items():
        if kind["data"] == data:
            group = "development" if kind.get("development") else "held out"
            ids, texts = [f"planted-{n}" for n in range(8)], kind["reviews"]
            yield group, name, [*map(Document, ids, texts, STARS)]
            pick = random.Random(name).sample
            texts = [" ".join([*pick(praise, 2), text]) for text in texts]
            yield f"{group}, after praise", name, [*map(Document, ids, texts, [3] * 8)]
    yield from (("real", name, own) for name, own in real.items() if len(own) == 8)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preset", default="fast")
    parser.add_argument("--earlier", type=int, default=2000)
    parser.add_argument("--shuffles", type=int, default=40)
    parser.add_argument("--data", nargs="+", default=[*{it["data"]: 0 for it in WRITTEN.values()}])
    arguments = parser.parse_args()
    results, alarms = {}, []
    for data in arguments.data:
        reviews, real = reviews_of(data, arguments.earlier + ORDINARY)
        with tempfile.TemporaryDirectory() as folder:
            run = opinionkit.fit(reviews[ORDINARY:], arguments.preset, out=Path(folder, "run"))
            for group, name, planted in complaints_in(data, run, real):
                first, named = comes_first(Path(folder, "run"), reviews[:ORDINARY] + planted)
                results.setdefault(group, []).append(first)
                print(f"{data:30}{group:28}{name:24}{first!s:7}{named}", flush=True)
            if arguments.shuffles and any(it.date for it in reviews):
                alarms.append(false_alarms(run, arguments.shuffles))
                print(f"{data:30}shuffles with an alert: {alarms[-1]}", flush=True)
    for group, firsts in results.items():
        print(f"{group}: {sum(firsts)} of {len(firsts)} come first")
    print(f"Shuffled dates: {sum(alarms)} of {len(alarms) * arguments.shuffles} runs alert")


if __name__ == "__main__":
    main()
