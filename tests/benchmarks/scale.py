"""Speed and memory against their targets, as the Markdown tables of docs/performance.md.

    python tests/benchmarks/scale.py [ROW...] [--every N]

Every run is a fresh `opinionkit` process, timed by the clock, so the machine must be quiet.
Rows share their runs. The exit status is 1 if a target is missed.
"""

import argparse
import json
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import graph
import psutil

from opinionkit import Document, load_config
from opinionkit.base.cache import pipeline_folder
from opinionkit.base.workers import Workers
from opinionkit.text import pipeline
from opinionkit.text.language import load_language
from opinionkit_corpora import SentenceSpan, read_documents, write_documents

OPINIONKIT = [sys.executable, "-m", "opinionkit"]
SAMPLE = Path(__file__).parents[2] / "corpora" / "samples" / "reviews.jsonl"
PRESETS = ("default", "paper")
CORES = Workers().count
BARE_STEP = 5
"""The bare parse reads one review in so many, and is scaled up by their characters."""
CALLS = 5
SENTENCE = "The battery does not last very long."
GB = 1e9
SMALL, LARGE = "A tenth of the skewed, cold", "Skewed, cold"

LOAD_SPACY = "import sys, spacy; nlp = spacy.load(sys.argv[1], exclude=['ner', 'senter'])"
BARE_PARSE = f"""import json, sys, time, thinc.api
thinc.api.set_current_ops(thinc.api.NumpyOps(use_blis=sys.argv[2] != "numpy"))
{LOAD_SPACY}
texts = json.load(open(sys.argv[3]))
start = time.perf_counter()
for doc in nlp.pipe(texts, batch_size=32):
    pass
print(time.perf_counter() - start)
"""
# Settings that a user would not have, and that would change what is measured.
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name != "PYTHONDONTWRITEBYTECODE" and not name.endswith("_NUM_THREADS")
}


class Usage(NamedTuple):
    seconds: float
    memory: float
    """The peak of the resident GB of all its processes together."""
    main_memory: float
    main_cpu: float
    worker_cpu: float
    reviews: int = 0
    sentences: int = 0
    cache_size: float = 0
    run_size: float = 0


class Row(NamedTuple):
    measure: str
    target: str
    figure: str
    met: bool


def watch(command, cache):
    """Run a command, and look at it and its workers ten times a second."""
    start = time.perf_counter()
    environment = ENVIRONMENT | {"OPINIONKIT_CACHE": str(cache)}
    main = psutil.Popen(list(map(str, command)), env=environment, stdout=subprocess.DEVNULL)
    memory = main_memory = 0
    cpu = defaultdict(float)
    while main.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [main, *main.children(recursive=True)]
            resident = [process.memory_info().rss / GB for process in family]
            memory, main_memory = max(memory, sum(resident)), max(main_memory, resident[0])
            cpu |= {process.pid: sum(process.cpu_times()[:2]) for process in family}
        time.sleep(0.1)
    if main.returncode:
        raise subprocess.CalledProcessError(main.returncode, command)
    main_cpu = cpu.pop(main.pid)
    return Usage(time.perf_counter() - start, memory, main_memory, main_cpu, sum(cpu.values()))


def median_seconds(*commands):
    """For each command, from its second call on. They take turns, and so meet the same load."""
    times = [[] for _ in commands]
    for _ in range(1 + CALLS):
        for command, own in zip(commands, times, strict=True):
            start = time.perf_counter()
            subprocess.run(command, env=ENVIRONMENT, stdout=subprocess.DEVNULL, check=True)
            own.append(time.perf_counter() - start)
    return [statistics.median(own[1:]) for own in times]


def gigabytes(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / GB


class Runs:
    """The runs that the rows need, each made at most once."""

    def __init__(self, scratch, every):
        self.scratch, self.every = scratch, every
        self.spacy = str(pipeline._locate(pipeline.Pipeline.of(load_language("en"), "")))
        self.usages = {}

    def reviews(self, pattern):
        return list(read_documents(sorted(graph.data_folder().glob(pattern))))[:: self.every]

    def corpus(self, documents):
        write_documents(documents, self.scratch / "corpus.jsonl")
        return self.scratch / "corpus.jsonl"

    def empty_cache(self):
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        if pipeline_folder().exists():
            shutil.copytree(pipeline_folder(), folder / pipeline_folder().name)
        return folder

    def fit(self, documents, *arguments, cache=None):
        """Run `opinionkit run`, from an empty cache unless one is given."""
        cache, out = cache or self.empty_cache(), self.scratch / "run"
        usage = watch([*OPINIONKIT, "run", self.corpus(documents), "--out", out, *arguments], cache)
        usage = usage._replace(
            reviews=len(documents),
            sentences=json.loads((out / "run.json").read_text())["sentences"],
            cache_size=gigabytes(cache / "shards"),
            run_size=gigabytes(out),
        )
        shutil.rmtree(out)
        return usage

    def predict(self, documents):
        command = [*OPINIONKIT, "predict", self.corpus(documents)]
        return watch(command, self.empty_cache())

    def shown(self, name, usage):
        """Give a run a line in the table of runs."""
        self.usages[name] = usage
        return usage

    def bare_seconds(self, blas):
        """spaCy alone on the standard corpus, in one process for each core."""
        texts = [document.text for document in self.standard]
        sample = texts[::BARE_STEP]
        shares = [self.scratch / f"share-{core}.json" for core in range(CORES)]
        for core, share in enumerate(shares):
            share.write_text(json.dumps(sample[core::CORES]))
        start = time.perf_counter()
        parsers = [
            subprocess.Popen(
                [sys.executable, "-c", BARE_PARSE, self.spacy, blas, share],
                env=ENVIRONMENT | {"OPENBLAS_NUM_THREADS": "1"},
                stdout=subprocess.PIPE,
            )
            for share in shares
        ]
        parsing = [float(parser.communicate()[0]) for parser in parsers]
        loading = time.perf_counter() - start - max(parsing)
        return loading + statistics.mean(parsing) * len("".join(texts)) / len("".join(sample))

    def warm_up(self):
        """Leave behind the bytecode and Numba's machine code, which are made once an install."""
        for preset in PRESETS:
            self.fit(list(read_documents(SAMPLE)), "--preset", preset)

    @cached_property
    def standard(self):
        return self.reviews("reviews/*.jsonl.gz")

    @cached_property
    def bare(self):
        return self.bare_seconds("blis")

    @cached_property
    def standard_cache(self):
        return self.empty_cache()

    @cached_property
    def cold(self):
        return self.shown("Standard, cold", self.fit(self.standard, cache=self.standard_cache))


def times(seconds, reference):
    digits = 2 if reference < 10 else 0
    both = f"{seconds:.{digits}f} s against {reference:.{digits}f} s"
    return f"{seconds / reference:.2f} times ({both})"


def cold(runs):
    seconds, bare = runs.cold.seconds, runs.bare
    measure = "Cold run on the standard corpus, against spaCy's bare parse"
    yield Row(measure, "at most 1.5 times", times(seconds, bare), seconds <= 1.5 * bare)
    measure = "The same, if the bare parse has NumPy's BLAS too"
    yield Row(measure, "", times(seconds, runs.bare_seconds("numpy")), True)


def second(runs):
    first = runs.cold.seconds
    change = f"model.significance={2 * load_config().model.significance}"
    run = runs.fit(runs.standard, "--set", change, cache=runs.standard_cache)
    seconds = runs.shown("Standard, second run", run).seconds
    for name, reference in (("the bare parse", runs.bare), ("the cold run", first)):
        measure = f"Second run with a changed hyperparameter, against {name}"
        yield Row(measure, "at most 0.5 times", times(seconds, reference), seconds <= reference / 2)


def memory(runs):
    peak = runs.cold.memory
    yield Row("Peak memory of the cold run", "at most 2.5 GB", f"{peak:.2f} GB", peak <= 2.5)


def paper(runs):
    run = runs.shown("Standard, cold, `paper`", runs.fit(runs.standard, "--preset", "paper"))
    yield Row(
        "Cold run of the `paper` preset, against the bare parse",
        "at most 2 times; under 4 GB",
        f"{times(run.seconds, runs.bare)}; {run.memory:.2f} GB",
        run.seconds <= 2 * runs.bare and run.memory < 4,
    )


def growth(runs):
    documents = runs.reviews("reviews-skewed/electronics.jsonl.gz")
    small = runs.shown(SMALL, runs.fit(documents[::10]))
    large = runs.shown(LARGE, runs.fit(documents))
    longer, larger = large.seconds / small.seconds, large.memory / small.memory
    yield Row(
        f"From {small.reviews:,} to {large.reviews:,} skewed reviews",
        "at most 12 times; under 5 GB",
        f"{longer:.1f} times the time, {larger:.1f} times the memory; {large.memory:.2f} GB",
        max(longer, larger) <= 12 and large.memory < 5,
    )


def neighbours(runs):
    result = graph.compare(20_000 // runs.every)
    yield Row(
        f"Graph against exact all-pairs search, on {result.sentences:,} sentences",
        "at least 95% of the top-15 similarity; at least 50 times as fast",
        graph.describe(result),
        result.share >= 0.95 and result.exact_seconds >= 50 * result.seconds,
    )


def repeated(runs):
    def corpus(copies):
        """Half of the copies are reviews of their own, and the other half make up one."""
        alone = [Document(f"copy-{n}", SENTENCE, 1 + n % 5) for n in range(copies // 2)]
        return [*alone, Document("copies", " ".join([SENTENCE] * (copies // 2)), 2)]

    copies = 100_000 // runs.every
    measure = f"One sentence {copies:,} times, against {copies // 10:,} times"
    yield from blow_up(runs, measure, corpus(copies), corpus(copies // 10), limit=10)


def long(runs):
    words = " ".join(document.text for document in runs.standard[:500]).split()[:5000]
    text = " ".join(words)
    # Given as one sentence, since the splitter would cut it.
    documents = [Document("long", text, 2, sentences=(SentenceSpan(0, len(text)),))]
    measure = f"A sentence of {len(words):,} words, against the same words in their sentences"
    yield from blow_up(runs, measure, documents, [Document("split", text, 2)], limit=2)


def blow_up(runs, measure, odd, plain, limit):
    """What the odd documents cost against the plain ones, each added to the sample reviews."""
    sample = list(read_documents(SAMPLE))
    for preset in PRESETS:
        run, reference = (runs.fit(sample + added, "--preset", preset) for added in (odd, plain))
        yield Row(
            f"{measure}, `{preset}`",
            f"no blow-up: at most {limit} times",
            f"{times(run.seconds, reference.seconds)}; "
            f"{run.memory:.2f} GB against {reference.memory:.2f} GB",
            run.seconds <= limit * reference.seconds and run.memory <= limit * reference.memory,
        )


def stream(runs):
    small, large = (runs.predict(runs.standard[::step]) for step in (20, 5))
    yield Row(
        "Memory of `predict` on four times the reviews",
        "constant: at most 1.2 times",
        f"{large.memory / small.memory:.2f} times ({large.memory:.2f} GB)",
        large.memory <= 1.2 * small.memory,
    )


def start(runs):
    helping, predicting, loading = median_seconds(
        [*OPINIONKIT, "--help"],
        [*OPINIONKIT, "predict", "--text", SENTENCE],
        [sys.executable, "-c", LOAD_SPACY, runs.spacy],
    )
    yield Row("`opinionkit --help`", "at most 0.5 s", f"{helping:.2f} s", helping <= 0.5)
    measure = "One `predict --text`, against loading spaCy"
    yield Row(measure, "at most 1.5 times", times(predicting, loading), predicting <= 1.5 * loading)


ROWS = {
    row.__name__: row
    for row in (cold, second, memory, paper, growth, neighbours, repeated, long, stream, start)
}


def print_table(columns, rows):
    for cells in (columns, ["---"] * len(columns), *rows):
        print(f"| {' | '.join(cells)} |")
    print()


def print_runs(usages):
    columns = ["Run", "Reviews", "Sentences", "Seconds", "CPU seconds, main + workers"]
    print_table(
        [*columns, "Peak GB (main alone)", "Cache MB"],
        [
            (
                name,
                f"{run.reviews:,}",
                f"{run.sentences:,}",
                f"{run.seconds:.0f}",
                f"{run.main_cpu:.0f} + {run.worker_cpu:.0f}",
                f"{run.memory:.2f} ({run.main_memory:.2f})",
                f"{1000 * run.cache_size:.0f}",
            )
            for name, run in usages.items()
        ],
    )


def print_projection(small, large, reviews):
    """Extend the straight line through two runs."""
    steps = (reviews - small.reviews) / (large.reviews - small.reviews)
    run = Usage(*(low + steps * (high - low) for low, high in zip(small, large, strict=True)))
    print_table(
        [f"For {reviews:,} reviews", "Need"],
        [
            ("Sentences", f"{run.sentences / 1e6:.0f} million"),
            ("CPU time of the workers", f"{run.worker_cpu / 3600:.1f} hours"),
            ("CPU time of the main process", f"{run.main_cpu / 3600:.1f} hours"),
            ("Memory of the main process", f"{run.main_memory:.0f} GB"),
            ("Disk, for the cache and the run", f"{run.cache_size:.0f} + {run.run_size:.0f} GB"),
        ],
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of: {', '.join(ROWS)}")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="a trial at 1/N the size")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(ROWS):
        parser.error(f"no row {', '.join(sorted(unknown))}; choose from {', '.join(ROWS)}")
    graph.data_folder()
    with tempfile.TemporaryDirectory() as scratch:
        runs = Runs(Path(scratch), arguments.every)
        runs.warm_up()
        rows = []
        for name in arguments.rows or ROWS:
            for row in ROWS[name](runs):
                print(f"{row.measure}: {row.figure}", file=sys.stderr)
                rows.append(row)
    print(
        f"Measured on {CORES} {platform.machine()} cores, on Python {platform.python_version()}, "
        f"{'with' if find_spec('torch') else 'without'} PyTorch installed.\n"
    )
    print_table(
        ["Measure", "Target", "Measured"],
        [
            (row.measure, row.target, row.figure + ("" if row.met else ", **missed**"))
            for row in rows
        ],
    )
    if runs.usages:
        print_runs(runs.usages)
    if LARGE in runs.usages and runs.every == 1:
        print_projection(runs.usages[SMALL], runs.usages[LARGE], 10_000_000)
    sys.exit(not all(row.met for row in rows))


if __name__ == "__main__":
    main()
