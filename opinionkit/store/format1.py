"""Reading a run of version 0.1.0, which kept arrays, and nouns in place of opinions."""

import json
from collections.abc import Mapping
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from opinionkit.base.folders import read_json
from opinionkit.base.layouts import RESULTS
from opinionkit.config.themes import Theme
from opinionkit.engine.opinions import ROW, Opinions
from opinionkit.engine.results import Scores
from opinionkit.store.cells import encodable
from opinionkit.store.manifest import Manifest
from opinionkit.store.rows import Rows, said_again, text_array, with_columns
from opinionkit.text.language import Language
from opinionkit_corpora import CorpusError, read_documents

_ARRAYS = ("sentence_counts", "spans", "ratings", "probabilities")
_COMPARED = ("index", "start", "end", "text", "rating", "polarity")


def read_rows(folder: Path, header: Mapping[str, Any], language: Language) -> tuple[Rows, Manifest]:
    """Raises `ValueError` where the files disagree, before an answer quotes the wrong text."""
    scores, lines = _read_scores(folder), (folder / RESULTS).read_bytes()
    _check_scores(scores, header)
    _compare_sentences(scores, lines)
    names = read_json(folder / "aspects.json")
    with np.load(folder / "aspects.npz") as arrays:
        nouns = dict(arrays)
    _check_nouns(nouns, names, scores)
    themes = tuple(Theme(name, "", tuple(others)) for name, *others in names["forms"])
    rows = Rows.of(replace(scores, opinions=_as_opinions(nouns, scores, themes)), language)
    said = text_array(names["words"][it] or None for it in nouns["said"])
    named = text_array(
        themes[it].name if whole else None
        for it, whole in zip(nouns["aspect"], nouns["whole"], strict=True)
    )
    opinions = with_columns(
        rows.tables["opinions"],
        said=said,
        said_key=said,
        named=named,
        named_key=named,
        sign=nouns["sign"],
        whole=nouns["whole"],
        again=said_again(nouns["sentence"], nouns["aspect"], nouns["sign"]),
        noun=np.ones(len(said), bool),
    )
    # That version counted a review in any language.
    documents = with_columns(rows.tables["documents"], readable=[True] * len(scores.documents))
    tables = {**rows.tables, "documents": documents, "opinions": opinions}
    return Rows(tables, rows.own_columns, lines), Manifest(themes=themes, nouns=True)


def _read_scores(folder: Path) -> Scores:
    try:
        documents = list(read_documents(folder / "documents.jsonl", "jsonl"))
    except CorpusError as error:
        # Its remedies are flags for reading a corpus, which do not apply to a run.
        raise ValueError("documents.jsonl cannot be read") from error
    with np.load(folder / "scores.npz") as arrays, np.load(folder / "contributions.npz") as parts:
        stored = {name: arrays[name] for name in _ARRAYS}
        opinions = Opinions.none(len(stored["spans"]))
        return Scores(documents, **stored, contributions=dict(parts), opinions=opinions)


def _as_opinions(nouns: Mapping[str, Any], scores: Scores, themes: tuple[Theme, ...]) -> Opinions:
    rows = np.zeros(len(nouns["sentence"]), ROW)
    rows["sentence"], rows["theme"], rows["rating"] = (
        nouns[it] for it in ("sentence", "aspect", "rating")
    )
    rows["term"] = np.column_stack([nouns["start"], nouns["end"]])
    texts, meanings = np.full(len(rows), "", object), np.zeros((len(rows), 0), np.int8)
    return Opinions(rows, texts, texts, meanings, scores.opinions.requests, themes)


def _check_scores(scores: Scores, header: Mapping[str, Any]) -> None:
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


def _compare_sentences(scores: Scores, lines: bytes) -> None:
    rows = map(json.loads, filter(bytes.strip, lines.splitlines()))
    for number, (sentence, row) in enumerate(zip_longest(scores.sentences(), rows), 1):
        if None in (sentence, row):
            raise ValueError(f"{RESULTS} has gained or lost lines")
        row["text"] = encodable(row["text"])
        if any(getattr(sentence, key) != row[key] for key in _COMPARED):
            raise ValueError(
                f"line {number} of {RESULTS} disagrees with documents.jsonl or scores.npz"
            )


def _check_nouns(nouns: Mapping[str, Any], names: Mapping[str, Any], scores: Scores) -> None:
    lists = [names["words"], *names["forms"]]
    if not (
        all(isinstance(it, list) and {type(word) for word in it} == {str} for it in lists)
        and _points_into(nouns["aspect"], len(names["forms"]))
        and _points_into(nouns["said"], len(names["words"]))
        and _points_into(nouns["sentence"], len(scores.ratings))
        and _points_into(nouns["end"], np.diff(scores.spans)[nouns["sentence"], 0] + 1)
    ):
        raise ValueError("aspects.json or aspects.npz does not fit the sentences")


def _points_into(positions: NDArray[Any], length: int | NDArray[Any]) -> bool:
    return bool(((positions >= 0) & (positions < length)).all())
