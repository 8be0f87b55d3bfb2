"""`predict` beside its peers: sentences a second, memory, and the time to a first answer.

Usage: OPINIONKIT_DATA=FOLDER python tests/benchmarks/speed.py [--beside OTHER_OPINIONKIT]

Everything is timed by the clock, so the machine must be quiet.
"""

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from protocol import peer, print_table, standard_corpus

import opinionkit
from opinionkit_corpora import read_documents, write_documents

REVIEWS = {"classic": 1600, "default": 1600, "fast": 12_000, "vader": 12_000}
REVIEWS |= {"multilingual": 600, "neural": 100, "nlptown": 50}
AGAINST = {"default": "classic", "fast": "vader", "multilingual": "nlptown", "neural": "nlptown"}
OPINIONKIT = [sys.executable, "-m", "opinionkit"]


def sentences_a_second(name, reviews):
    """From text to rows, once everything is loaded. The peers get their sentences ready split."""
    warm_up, timed = reviews[: min(REVIEWS[name] // 2, 900)], reviews[-REVIEWS[name] :]
    if name in AGAINST or name == "classic":
        predict = opinionkit.load(preset=name).predict
    else:
        judge = peer(name)
        warm_up, timed = (
            [it.text for it in opinionkit.analyse(some, needs="sentences").sentences()]
            for some in (warm_up[:5], timed)
        )

        def predict(texts):
            return judge(texts)[0]

    predict(warm_up)
    start = time.perf_counter()
    return len(predict(timed)) / (time.perf_counter() - start)


def peak_megabytes(command):
    """Of the command and its workers together, with a page that they share counted once."""
    main, peak = psutil.Popen(command, stdout=subprocess.DEVNULL), 0
    while main.poll() is None:
        with suppress(psutil.Error):
            family = [main, *main.children(recursive=True)]
            peak = max(peak, sum(it.memory_full_info().pss for it in family))
        time.sleep(0.2)
    return peak / 1e6


def first_answer(programs):
    """The median seconds for each. They take turns, and so meet the same load."""
    times = [[] for _ in programs]
    for _ in range(4):
        for program, own in zip(programs, times, strict=True):
            start = time.perf_counter()
            subprocess.run(program, stdout=subprocess.DEVNULL, check=True)
            own.append(time.perf_counter() - start)
    return [statistics.median(own[1:]) for own in times]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", help="another installation's command, for the first answer")
    other = parser.parse_args().beside
    reviews = list(read_documents(standard_corpus()))
    random.Random(0).shuffle(reviews)
    speeds = {name: sentences_a_second(name, reviews) for name in REVIEWS}
    ratios = {it: f"{speeds[it] / speeds[to]:.2f} times {to}" for it, to in AGAINST.items()}
    print_table(
        ["System", "Sentences a second", "Ratio"],
        ([name, f"{speed:,.0f}", ratios.get(name, "")] for name, speed in speeds.items()),
    )
    text = ["predict", "--text", "A good kettle."]
    rival = [other, *text] if other else [*OPINIONKIT, *text, "--preset", "classic"]
    own, theirs = first_answer([[*OPINIONKIT, *text], rival])
    print(f"\n`predict --text`: {own:.2f} s, {own / theirs:.2f} times {other or 'classic'}")
    with tempfile.TemporaryDirectory() as folder:
        write_documents(reviews[:1600], path := Path(folder, "reviews.jsonl"))
        print(
            f"`predict` on 1,600 reviews: {peak_megabytes([*OPINIONKIT, 'predict', path]):.0f} MB"
        )


if __name__ == "__main__":
    main()
