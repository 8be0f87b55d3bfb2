"""Every place where a run's sentences speak of an aspect."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from opinionkit.base.folders import read_json, write_json
from opinionkit.text.language import Language

ROW = np.dtype(
    [
        ("sentence", np.int32),
        ("aspect", np.int32),
        ("start", np.int32),
        ("end", np.int32),
        ("sign", np.int8),
        ("rating", np.float32),
        ("said", np.int32),
        ("whole", np.bool_),
    ]
)
"""`start` and `end` are offsets in the sentence. `whole` marks the reviewed thing's own name."""

Rows = NDArray[np.void]


@dataclass(frozen=True)
class Mentions:
    rows: Rows
    """In the order of the sentences."""
    forms: list[list[str]]
    """For each aspect, the ways in which it was written. The commonest comes first, as its name."""
    words: list[str]
    """What the rows' `said` points to. The first is empty."""
    language: Language

    def name(self, aspect: int) -> str:
        return self.forms[aspect][0]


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
