"""How a run's time and memory grow, and what it costs to ask it and to add to it.

Usage: OPINIONKIT_DATA=FOLDER python tests/benchmarks/scale.py [--reviews N] [--keep FOLDER]

Each review is two short real ones with the same stars, under a made-up product, country and date.
Everything is timed by the clock, so the machine must be quiet.
"""

import argparse
import csv
import datetime
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from protocol import data_folder, print_table

from opinionkit.base.workers import Workers
from opinionkit_corpora import read_documents

SOURCES = ("apps-threads", "apps-uber", "restaurants-mcdonalds", "restaurants-zomato")
LENGTHS = range(20, 161)
PRODUCTS, COUNTRIES, DAYS = 200, 10, 3 * 365
ADDED, CALLS, PROJECTED = 1000, 3, 10_000_000
GB = 1e9


class Usage(NamedTuple):
    seconds: float
    processor: float
    """Its seconds of processor time, which other work on the machine moves less."""
    memory: float
    """The peak of the resident GB of all its processes together."""


def children_seconds():
    return os.times().children_user + os.times().children_system


def watch(*arguments):
    """Run a command, and look at it and its workers ten times a second."""
    command, start = [sys.executable, "-m", "opinionkit", *map(str, arguments)], time.perf_counter()
    main, memory = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL), 0
    before = children_seconds()
    while True:
        with suppress(psutil.TimeoutExpired):
            if main.wait(0.1):
                raise subprocess.CalledProcessError(main.returncode, command)
            return Usage(time.perf_counter() - start, children_seconds() - before, memory)
        with suppress(psutil.NoSuchProcess):
            family = [main, *main.children(recursive=True)]
            memory = max(memory, sum(it.memory_info().rss for it in family) / GB)


def short_reviews():
    """By their stars."""
    texts = defaultdict(list)
    for review in read_documents([data_folder() / f"domains/{it}.jsonl.gz" for it in SOURCES]):
        if review.rating and len(review.text) in LENGTHS:
            texts[round(review.rating)].append(review.text.strip())
    return texts


def write_reviews(path, texts, numbers):
    chance, first_day = random.Random(numbers.start), datetime.date(2022, 1, 1)
    every_stars = [stars for stars, own in texts.items() for _ in own]
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["id", "text", "rating", "product", "date", "country"])
        for number in numbers:
            stars = chance.choice(every_stars)
            text = "\n".join(chance.sample(texts[stars], 2))
            day = first_day + datetime.timedelta(chance.randrange(DAYS))
            product, country = chance.randrange(PRODUCTS), chance.randrange(COUNTRIES)
            table.writerow([f"r{number}", text, stars, f"P{product}", day, f"C{country}"])
    return path


def run(source, folder):
    settings = "--preset", "fast", "--set", "compute.cache=false", "--overwrite"
    return watch("run", source, "--out", folder, *settings)


def median_seconds(*arguments):
    return statistics.median(watch(*arguments).seconds for _ in range(CALLS))


def measure(scratch, count):
    """Yield each measure with its target, its figure, and whether that meets it."""
    texts, folder = short_reviews(), scratch / "run"
    weeks = [
        write_reviews(scratch / f"week-{n}.csv", texts, range(first, first + ADDED))
        for n, first in enumerate(range(count, count + CALLS * ADDED, ADDED))
    ]
    alone = statistics.median(run(week, scratch / "week").seconds for week in weeks)
    small, large = (
        run(write_reviews(scratch / "reviews.csv", texts, range(size)), folder)
        for size in (count // 10, count)
    )
    header = json.loads((folder / "run.json").read_text())
    disk = sum(it.stat().st_size for it in folder.rglob("*") if it.is_file()) / GB

    larger, longer = large.memory / small.memory, large.seconds / small.seconds
    yield (
        f"Peak memory for {count:,} reviews, against a tenth",
        "under 2 GB; at most 1.5 times",
        f"{large.memory:.2f} GB against {small.memory:.2f} GB: {larger:.2f} times",
        large.memory < 2 and larger <= 1.5,
    )
    yield (
        f"Time for them ({header['sentences']:,} sentences), against a tenth",
        "at most 11 times",
        f"{large.seconds:.0f} s against {small.seconds:.0f} s: {longer:.1f} times "
        f"({large.processor / small.processor:.1f} in processor time, {large.processor:.0f} s)",
        longer <= 11,
    )
    for command, *flags in (
        ("summarize", "--where", "product=P7"),
        ("summarize", "--where", "country=C3"),
        ("compare", "--by", "country"),
    ):
        seconds = median_seconds(command, folder, *flags)
        yield (
            f"`{command} {' '.join(flags)}`",
            "under 1% of the run's time",
            f"{seconds:.1f} s: {seconds / large.seconds:.2%}",
            seconds < large.seconds / 100,
        )
    adding = statistics.median(watch("add", folder, week).seconds for week in weeks)
    yield (
        f"Adding {ADDED:,} reviews, against a run of them alone",
        "at most 2 times",
        f"{adding:.1f} s against {alone:.1f} s: {adding / alone:.2f} times",
        adding <= 2 * alone,
    )
    steps = (PROJECTED - count) / (count - count // 10)
    hours = (large.seconds + steps * (large.seconds - small.seconds)) / 3600
    figure = f"{hours:.1f} hours, and {disk * PROJECTED / count:.0f} GB of disk"
    yield f"{PROJECTED:,} reviews, on the line through both runs", "", figure, True


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--reviews", type=int, default=1_000_000, help="in the larger run")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where to leave the runs")
    arguments, rows = parser.parse_args(), []
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as temporary:
        scratch = arguments.keep or Path(temporary)
        scratch.mkdir(parents=True, exist_ok=True)
        for name, target, figure, met in measure(scratch, arguments.reviews):
            print(f"{name}: {figure}", file=sys.stderr)
            rows.append([name, target, figure + ", **missed**" * (not met)])
    print(f"With {Workers().count} workers.\n")
    print_table(["Measure", "Target", "Measured"], rows)
    sys.exit(any("missed" in figure for *_, figure in rows))


if __name__ == "__main__":
    main()
