"""What a run folder keeps so that summaries, trends and reports need no parse."""

import gzip
import json
from pathlib import Path

import numpy as np

from opinionkit.aspects.mentions import ROW, Mentions
from opinionkit.language import Language
from opinionkit.report.phrases import PhraseTable
from opinionkit.storage.folders import read_json, write_json


def write_mentions(folder: Path, mentions: Mentions) -> None:
    columns = {column: mentions.rows[column] for column in ROW.names or ()}
    np.savez_compressed(folder / "aspects.npz", allow_pickle=False, **columns)
    write_json(folder / "aspects.json", {"forms": mentions.forms, "words": mentions.words})


def read_mentions(folder: Path) -> Mentions:
    with np.load(folder / "aspects.npz") as columns:
        rows = np.zeros(len(columns["sentence"]), ROW)
        for column in ROW.names or ():
            rows[column] = columns[column]
    names = read_json(folder / "aspects.json")
    language = Language.model_validate(read_json(folder / "model" / "model.json")["language"])
    return Mentions(rows, names["forms"], names["words"], language)


def write_phrases(folder: Path, phrases: PhraseTable) -> None:
    packed = json.dumps(sorted(phrases.items()), separators=(",", ":")).encode()
    (folder / "phrases.json.gz").write_bytes(gzip.compress(packed, 3, mtime=0))


def read_phrases(folder: Path) -> PhraseTable:
    return dict(json.loads(gzip.decompress((folder / "phrases.json.gz").read_bytes())))
