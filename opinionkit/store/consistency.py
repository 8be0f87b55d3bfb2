"""Noticing that a run's files no longer belong together, before an answer quotes the wrong text."""

import json
import re
import zlib
from collections.abc import Mapping
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from opinionkit.engine.results import Scores
from opinionkit.store.mentions import Mentions

_COMPARED = ("index", "start", "end", "text", "rating", "polarity")
_HALF_CHARACTER = re.compile(r"[\ud800-\udfff]")
"""Reading documents.jsonl replaces it."""


def checksum(folder: Path) -> int:
    """While it stays the same, `check_scores` need not compare each sentence."""
    total = 0
    for name in ("documents.jsonl", "sentences.jsonl", "scores.npz"):
        with (folder / name).open("rb") as file:
            while block := file.read(1 << 20):
                total = zlib.crc32(block, total)
    return total


def check_scores(scores: Scores, folder: Path, header: Mapping[str, Any]) -> None:
    count = scores.sentence_counts.sum()
    if scores.sentence_counts.shape != (len(scores.documents),):
        raise ValueError("documents.jsonl has gained or lost reviews")
    if (header["documents"], header["sentences"]) != (len(scores.documents), count):
        raise ValueError("run.json gives other numbers of reviews or sentences than the run holds")
    arrays: list[NDArray[Any]] = [scores.spans, scores.probabilities, scores.ratings]
    arrays += scores.contributions.values()
    shapes = [(count, 2), (count, 3), (count,), *[(count,)] * max(len(scores.contributions), 1)]
    if [it.shape for it in arrays] != shapes or not all(np.isfinite(it).all() for it in arrays):
        raise ValueError("scores.npz or contributions.npz lacks figures for some sentences")
    _check_opinions(scores)
    if header.get("checksum") != checksum(folder):
        _compare_sentences(scores, folder / "sentences.jsonl")


def _check_opinions(scores: Scores) -> None:
    opinions, rows = scores.opinions, scores.opinions.rows
    if not (
        opinions.requests.shape == scores.ratings.shape
        and opinions.meanings.shape[:-1] == opinions.said.shape == rows.shape
        and np.isfinite([rows["rating"], rows["fit"], rows["clarity"]]).all()
        and (np.diff(rows["sentence"]) >= 0).all()
        and _points_into(rows["theme"] + 1, len(opinions.themes) + 1)
        and _points_into(rows["sentence"], len(scores.ratings))
        and _points_into(rows["term"], np.diff(scores.spans)[rows["sentence"]] + 1)
    ):
        raise ValueError("opinions.json or opinions.npz does not fit the sentences")


def _compare_sentences(scores: Scores, path: Path) -> None:
    with path.open("rb") as file:
        rows = map(json.loads, filter(bytes.strip, file))
        for number, (sentence, row) in enumerate(zip_longest(scores.sentences(), rows), 1):
            if None in (sentence, row):
                raise ValueError(f"{path.name} has gained or lost lines")
            row["text"] = _HALF_CHARACTER.sub("\ufffd", row["text"])
            if any(getattr(sentence, key) != row[key] for key in _COMPARED):
                raise ValueError(
                    f"line {number} of {path.name} disagrees with documents.jsonl or scores.npz"
                )


def check_aspects(mentions: Mentions, scores: Scores) -> None:
    rows, lists = mentions.rows, [mentions.words, *mentions.forms]
    if not (
        all(isinstance(it, list) and {type(word) for word in it} == {str} for it in lists)
        and _points_into(rows["aspect"], len(mentions.forms))
        and _points_into(rows["said"], len(mentions.words))
        and _points_into(rows["sentence"], len(scores.ratings))
        and _points_into(rows["end"], np.diff(scores.spans)[rows["sentence"], 0] + 1)
    ):
        raise ValueError("aspects.json or aspects.npz does not fit the sentences")


def _points_into(positions: NDArray[Any], length: int | NDArray[Any]) -> bool:
    return bool(((positions >= 0) & (positions < length)).all())
