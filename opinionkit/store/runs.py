"""The run folder."""

import gzip
import json
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from opinionkit.base.folders import read_json
from opinionkit.base.layouts import REPORT, RUN_FOLDER, refuse_link_out
from opinionkit.config.schema import Config
from opinionkit.engine.findings import PhraseTable
from opinionkit.engine.model import FittedModel
from opinionkit.engine.model_folder import load_model, save_model
from opinionkit.engine.opinions import Opinions
from opinionkit.engine.results import Scores
from opinionkit.store.consistency import check_aspects, check_scores, checksum
from opinionkit.store.mentions import Mentions, read_aspects, write_aspects
from opinionkit.store.opinions import read_opinions, write_opinions
from opinionkit.text.language import Language
from opinionkit_corpora import CorpusError, Document, read_documents, write_documents

_ARRAYS = ("sentence_counts", "spans", "ratings", "probabilities")


@dataclass(frozen=True)
class Tables:
    """All that a run computed."""

    config: Config
    record: Mapping[str, Any]
    scores: Scores
    language: Language
    aspects: Mentions | None = None
    """What a run of version 0.1.0 has in place of opinions."""


def write_run(
    folder: Path,
    overwrite: bool,
    tables: Tables,
    phrases: PhraseTable,
    model: FittedModel,
    page: str,
) -> None:
    scores = tables.scores
    header = {**tables.record, "documents": len(scores.documents), "sentences": len(scores.ratings)}
    refuse_link_out(folder)
    with RUN_FOLDER.writing(folder, overwrite, header) as draft:
        (draft / "config.toml").write_text(tables.config.to_toml(), "utf-8")
        with (draft / "sentences.jsonl").open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(sentence.to_json() + "\n" for sentence in scores.sentences())
        write_documents(scores.documents, draft / "documents.jsonl")
        np.savez(draft / "scores.npz", **{name: getattr(scores, name) for name in _ARRAYS})
        np.savez(draft / "contributions.npz", allow_pickle=False, **scores.contributions)
        save_model(model, draft / "model", overwrite=False)
        if tables.aspects:
            write_aspects(draft, tables.aspects)
        else:
            write_opinions(draft, scores.opinions)
        listed = ",".join(f"[{row},{found}]" for row, found in sorted(phrases.items()))
        (draft / "phrases.json.gz").write_bytes(gzip.compress(f"[{listed}]".encode(), 1, mtime=0))
        (draft / REPORT).write_bytes(page.encode(errors="backslashreplace"))
        header["checksum"] = checksum(draft)


def read_tables(folder: Path) -> Tables:
    with RUN_FOLDER.reading(folder) as header:
        config = Config.model_validate(tomllib.loads((folder / "config.toml").read_text("utf-8")))
        documents = _read_documents(folder / "documents.jsonl")
        aspects = read_aspects(folder) if (folder / "aspects.npz").exists() else None
        with (
            np.load(folder / "scores.npz") as arrays,
            np.load(folder / "contributions.npz") as parts,
        ):
            stored = {name: arrays[name] for name in _ARRAYS}
            opinions = Opinions.none(len(stored["spans"])) if aspects else read_opinions(folder)
            scores = Scores(documents, **stored, contributions=dict(parts), opinions=opinions)
        check_scores(scores, folder, header)
        if aspects:
            check_aspects(aspects, scores)
        language = Language.model_validate(read_json(folder / "model" / "model.json")["language"])
        record = {key: value for key, value in header.items() if key not in ("format", "checksum")}
        return Tables(config, record, scores, language, aspects)


def _read_documents(path: Path) -> list[Document]:
    try:
        return list(read_documents(path, "jsonl"))
    except CorpusError as error:
        # Its remedies are flags for reading a corpus, which do not apply to a run.
        raise ValueError(f"{path.name} cannot be read") from error


def read_phrases(folder: Path) -> PhraseTable:
    """A run of version 0.1.0 has them only for the sentences that its report shows."""
    with RUN_FOLDER.reading(folder):
        rows = json.loads(gzip.decompress((folder / "phrases.json.gz").read_bytes()))
        return {row: json.dumps(found) for row, found in rows}


def read_model(folder: Path, plugins: Iterable[object]) -> FittedModel:
    return load_model(folder / "model", plugins)
