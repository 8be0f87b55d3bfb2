"""A program that uses the package `acme`, so `plugins/` must be on its path from the start."""

import json
from pathlib import Path

import opinionkit
from opinionkit.testing import check_plugin
from opinionkit_corpora import CorpusError, ReadReport, installed_plugins, read_documents


def same(results, path):
    stored = [json.loads(line)["rating"] for line in Path(path).read_text("utf-8").splitlines()]
    return all(abs(a.rating - b) < 1e-4 for a, b in zip(results, stored, strict=True))


offered = {it.name: it.error for it in installed_plugins() if it.package == "acme"}
names = ["refund", "exclaims", "adjectives", "echo", "cauchy", "towards", "same_subject", "bars"]
assert offered == dict.fromkeys(names)

check_plugin("bars", examples=["inputs/reviews.bars"])
reviews = read_documents("inputs/reviews.bars", reader_options={"product": "radio"})
assert [(it.rating, it.product) for it in reviews] == [(5, "radio"), (1, "radio"), (3, "radio")]
report = ReadReport()
assert len(list(read_documents("inputs/bad.bars", "bars", skip_bad=True, report=report))) == 3
assert [problem.line for problem in report.skipped] == [3]
try:
    list(read_documents("inputs/bad.bars"))
except CorpusError:
    pass
else:
    raise AssertionError("A faulty line was read.")

model = opinionkit.load("models/installed")
assert same(model.predict(read_documents("inputs/new.jsonl")), "results/installed.jsonl")
chosen = {"experts.refund.plugin": "refund@acme"}
run = opinionkit.fit("inputs/reviews.jsonl", "configs/plugins.toml", overrides=chosen)
assert same(run.sentences(), "runs/plugins/sentences.jsonl")
