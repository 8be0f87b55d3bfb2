"""The report of some saved runs: its size, the cost of writing it, and how quickly it answers.

    python tests/benchmarks/report.py RUN_DIR...

All times are processor time, so that a busy machine does not count. Writing is measured beside
`summarize` on the same run, and each step in Chromium beside the command that it stands in for.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

import opinionkit

DRAWN = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
ROUNDS = 3


def cost(*arguments):
    """The seconds and the peak megabytes of a command."""
    command = [sys.executable, "-m", "opinionkit", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert not status, command
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def steps(run):
    """Each is new to the page, which would otherwise remember its counts."""
    product, theme = next(iter(run.groups())), run.summarize(examples=0).criticised[0].aspect
    return {
        "a product": {"where.product": product},
        "4 or 5 stars": {"stars": "4-5"},
        "a theme's sentences": {"view": "sentences", "theme": theme, "polarity": "negative"},
        "a word": {"view": "sentences", "words": "good"},
        "all sentences": {"view": "sentences", "order": "newest"},
        "compare": {"view": "compare", "stars": "1-2"},
    }


def in_browser(browser, path, states):
    """The milliseconds that the page's main thread takes to open, and then for each step."""
    page = browser.new_page()
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def spent():
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return 1000 * next(it["value"] for it in metrics if it["name"] == "TaskDuration")

    page.goto(path.as_uri(), timeout=120_000)
    page.wait_for_selector("#view:not([aria-busy])", timeout=120_000)
    page.evaluate(DRAWN)
    times = {"opening": spent()}
    for name, state in states.items():
        before = spent()
        page.evaluate(f"location.hash = {urlencode(state)!r}; {DRAWN}")
        times[name] = spent() - before
    page.close()
    return times


def measure(browser, folder, path):
    run = opinionkit.load_run(folder)
    states = steps(run)
    started = time.process_time()
    summary = run.summarize(where={"rating": [4, 5]})
    command = 1000 * (time.process_time() - started)
    (seconds, memory), base = cost("report", folder, "--output", path), cost("summarize", folder)
    print(f"\n{folder}: {sum(run.groups('batch').values()):,} reviews")
    print(f"  size     {path.stat().st_size / 1e6:.1f} MB")
    print(f"  writing  {seconds:.1f} s and {memory:.0f} MB", end="")
    print(f", {seconds / base[0]:.1f} and {memory / base[1]:.1f} times summarize")
    print(f"  summarize of the {summary.reviews:,} with 4 or 5 stars, in Python: {command:.0f} ms")
    rounds = [in_browser(browser, path, states) for _ in range(ROUNDS)]
    for name in rounds[0]:
        taken = statistics.median(it[name] for it in rounds)
        print(f"  {name:20} {taken:5.0f} ms, {taken / command:.2f} times that")


if __name__ == "__main__":
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for given in sys.argv[1:]:
            measure(chromium, Path(given), Path(scratch) / "report.html")
