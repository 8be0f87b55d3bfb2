"""Every place where a run's sentences speak of a theme, as the answers count them.

A run of format 1 has no opinions, and stored this table itself, with nouns in place of themes.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from opinionkit.base.folders import read_json, write_json
from opinionkit.engine.opinions import Rows

_STORED = [
    ("sentence", np.int32),
    ("aspect", np.int32),
    ("start", np.int32),
    ("end", np.int32),
    ("sign", np.int8),
    ("rating", np.float32),
    ("said", np.int32),
    ("whole", np.bool_),
]
ROW = np.dtype(
    [
        *_STORED,
        ("term", np.int32),
        ("phrase", np.int32, 2),
        ("fit", np.float32),
        ("turned", np.bool_),
    ]
)
"""`start` and `end` are the term's offsets in the sentence, or failing that the phrase's. `aspect`
is the theme, or -1, and `whole` marks a verdict on the whole. `fit` is high for an opinion that
clearly means its theme, and 0 where that is unknown."""


@dataclass(frozen=True)
class Mentions:
    rows: Rows
    """In the order of the sentences."""
    forms: list[list[str]]
    """For each theme, its name and then its other names."""
    words: list[str]
    """What the rows' `said` and `term` point to. The first is empty."""

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Of the themes, by their names."""
        return {forms[0]: number for number, forms in enumerate(self.forms)}

    def name(self, aspect: int) -> str:
        return self.forms[aspect][0] if aspect >= 0 else ""


def write_aspects(folder: Path, mentions: Mentions) -> None:
    columns = {column: mentions.rows[column] for column, _ in _STORED}
    np.savez_compressed(folder / "aspects.npz", allow_pickle=False, **columns)
    words = mentions.words[: len(mentions.words) - len(mentions.forms)]
    write_json(folder / "aspects.json", {"forms": mentions.forms, "words": words})


def read_aspects(folder: Path) -> Mentions:
    names = read_json(folder / "aspects.json")
    forms, words = names["forms"], names["words"]
    with np.load(folder / "aspects.npz") as columns:
        rows = np.zeros(len(columns["sentence"]), ROW)
        for column, _ in _STORED:
            rows[column] = columns[column]
    if rows["said"].max(initial=0) >= len(words) or not all(forms):
        raise ValueError("aspects.json lacks words")
    rows["term"] = np.where(rows["whole"], len(words) + rows["aspect"], 0)
    return Mentions(rows, forms, words + [own[0] for own in forms])
