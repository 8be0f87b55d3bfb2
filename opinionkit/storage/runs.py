"""The run folder."""

import os
import tomllib
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from opinionkit.analysis.corpus import Corpus, parse_parts
from opinionkit.config.schema import Config
from opinionkit.registry.assembly import as_list
from opinionkit.report.page import render
from opinionkit.results import Scores
from opinionkit.run import Run
from opinionkit.storage.answers import read_mentions, read_phrases, write_mentions, write_phrases
from opinionkit.storage.folders import FolderFormat
from opinionkit.storage.models import load, stored_parser
from opinionkit.workers import Workers
from opinionkit_corpora import read_documents, write_documents

RUN_FOLDER = FolderFormat("run", 1)
REPORT = "report.html"
_ARRAYS = ("sentence_counts", "spans", "ratings", "probabilities")


def save_run(run: Run, folder: Path, overwrite: bool) -> None:
    scores = run._scores
    header = {**run.record, "documents": len(run.documents), "sentences": len(scores.ratings)}
    with RUN_FOLDER.writing(folder, overwrite, header) as draft:
        (draft / "config.toml").write_text(run.config.to_toml(), "utf-8")
        with (draft / "sentences.jsonl").open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(sentence.to_json() + "\n" for sentence in run.sentences())
        write_documents(run.documents, draft / "documents.jsonl")
        np.savez(draft / "scores.npz", **{name: getattr(scores, name) for name in _ARRAYS})
        np.savez(draft / "contributions.npz", allow_pickle=False, **scores.contributions)
        run.model.save(draft / "model")
        write_mentions(draft, run._index.mentions)
        page, phrases = render(run._index.scope(), run._phrases, run.config)
        write_phrases(draft, phrases)
        (draft / REPORT).write_bytes(page.encode(errors="backslashreplace"))


def load_run(folder: str | os.PathLike[str], *, plugins: Iterable[object] = ()) -> Run:
    """Open a run folder. `plugins` is as for `load`, and matters only if the model is used."""
    path = Path(folder)
    with RUN_FOLDER.reading(path) as header:
        config = Config.model_validate(tomllib.loads((path / "config.toml").read_text("utf-8")))
        documents = list(read_documents(path / "documents.jsonl", "jsonl"))
        with np.load(path / "scores.npz") as arrays, np.load(path / "contributions.npz") as shares:
            stored = {name: arrays[name] for name in _ARRAYS}
            scores = Scores(documents, **stored, contributions=dict(shares))
        if len(documents) != len(scores.sentence_counts):
            raise ValueError("documents.jsonl does not match scores.npz")
    record = {key: value for key, value in header.items() if key != "format"}
    get_model = partial(load, path / "model", plugins=as_list(plugins))
    get_corpus = partial(_analyse_again, path, scores, config)
    kept = (partial(_read_later, read, path) for read in (read_mentions, read_phrases))
    return Run(config, scores, record, get_model, get_corpus, *kept)


def _read_later(read: Callable[[Path], Any], path: Path) -> Any:
    with RUN_FOLDER.reading(path):
        return read(path)


def _analyse_again(path: Path, scores: Scores, config: Config) -> Corpus:
    parser, workers = stored_parser(path / "model", config.compute.cache), Workers()
    return Corpus(parse_parts(scores.documents, parser, workers), parser.language, workers)
