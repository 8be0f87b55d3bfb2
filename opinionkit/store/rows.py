"""From the results for some reviews to their rows in each table."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from opinionkit.base.layouts import Table
from opinionkit.base.scale import SIGNS, Numbers, document_polarity
from opinionkit.engine.opinions import Opinions
from opinionkit.engine.results import Scores
from opinionkit.store.cells import cell_text, encodable
from opinionkit.store.identity import fingerprint, wording
from opinionkit.text.language import Language
from opinionkit.text.vocabulary import Vocabulary
from opinionkit_corpora import Document, to_native

_RECORDED = ("polarity", "sentences", "opinions", "query", "grade", "metadata", "sections")
"""The fields of a document that have no column of their own."""


@dataclass(frozen=True)
class Rows:
    """`review`, `sentence` and `opinion` count from 0, until a writer gives them their place."""

    tables: Mapping[Table, pa.Table]
    own_columns: Mapping[str, pa.Array]
    """Of the documents, by the users' names."""
    lines: bytes
    """Of `sentences.jsonl`."""

    @classmethod
    def of(cls, scores: Scores, language: Language) -> "Rows":
        natives = [to_native(document) for document in scores.documents]
        return cls(
            {
                "documents": _documents(scores, natives, language),
                "sentences": _sentences(scores),
                "opinions": _opinions(scores, language),
            },
            _own_columns(natives),
            "".join(sentence.to_json() + "\n" for sentence in scores.sentences()).encode(),
        )


def with_columns(table: pa.Table, **columns: Any) -> pa.Table:
    """With other values in some of its columns."""
    for name, values in columns.items():
        at = table.schema.get_field_index(name)
        table = table.set_column(at, name, pa.array(values, table.schema.types[at]))
    return table


def text_array(values: Iterable[object]) -> pa.Array:
    texts = [it if it is None else str(it) for it in values]
    try:
        return pa.array(texts, pa.string())
    except UnicodeEncodeError:
        return pa.array([it and encodable(it) for it in texts], pa.string())


def _documents(scores: Scores, natives: list[dict[str, Any]], language: Language) -> pa.Table:
    documents = scores.documents
    polarities = map(document_polarity, documents)
    records = ({key: it[key] for key in _RECORDED if key in it} for it in natives)

    def field(name: str) -> list[Any]:
        return [getattr(document, name) for document in documents]

    return pa.table(
        {
            "review": _integers(np.arange(len(documents))),
            "batch": _integers(np.zeros(len(documents))),
            **{it: text_array(field(it)) for it in ("id", "text", "title", "product", "topic")},
            "date": pa.array(field("date"), pa.date32()),
            "rating": pa.array(field("rating"), pa.float64()),
            "sign": pa.array([it and SIGNS[it] for it in polarities], pa.int8()),
            "recommendation": pa.array(field("recommendation"), pa.float64(), from_pandas=True),
            "language": text_array(field("language")),
            "sentences": _integers(scores.sentence_counts),
            "readable": pa.array([*map(language.reads, field("language"))], pa.bool_()),
            "wording": pa.array([*map(wording, documents)], pa.int64()),
            "fingerprint": pa.array([*map(fingerprint, documents)], pa.int64()),
            "record": text_array(
                json.dumps(it, ensure_ascii=False, default=str) if it else None for it in records
            ),
        }
    )


def _own_columns(natives: list[dict[str, Any]]) -> dict[str, pa.Array]:
    cells: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for number, native in enumerate(natives):
        for name, value in native.get("metadata", {}).items():
            if text := cell_text(value):
                cells[encodable(str(name))][number] = text
    return {name: text_array(map(own.get, range(len(natives)))) for name, own in cells.items()}


def _sentences(scores: Scores) -> pa.Table:
    reviews, count = _reviews(scores), len(scores.spans)
    firsts = np.cumsum(scores.sentence_counts) - scores.sentence_counts
    names = list(scores.contributions)
    return pa.table(
        {
            "sentence": _integers(np.arange(count)),
            "review": _integers(reviews),
            "index": _integers(np.arange(count) - firsts[reviews]),
            "start": _integers(scores.spans[:, 0]),
            "end": _integers(scores.spans[:, 1]),
            "text": text_array(_cut(scores.documents, reviews, scores.spans)),
            "rating": scores.ratings,
            "sign": scores.signs.astype(np.int8),
            **dict(
                zip(("p_negative", "p_other", "p_positive"), scores.probabilities.T, strict=True)
            ),
            "request": scores.opinions.requests,
            "opinions": _integers(np.bincount(scores.opinions.rows["sentence"], minlength=count)),
            "contributions": pa.MapArray.from_arrays(
                _integers(np.arange(count + 1) * len(names)),
                text_array(names).take(_integers(np.tile(np.arange(len(names)), count))),
                np.transpose([*scores.contributions.values()]).ravel(),
            ),
        }
    )


def _opinions(scores: Scores, language: Language) -> pa.Table:
    opinions, rows = scores.opinions, scores.opinions.rows
    reviews, starts = _reviews(scores)[rows["sentence"]], scores.spans[rows["sentence"], :1]
    terms, phrases = rows["term"] + starts, rows["phrase"] + starts
    implied, unplaced = (it[:, 0] == it[:, 1] for it in (terms, phrases))
    typed, signs = _cut(scores.documents, reviews, terms), np.sign(rows["rating"]).astype(np.int8)
    names = [*(theme.name for theme in opinions.themes), None]
    return pa.table(
        {
            "opinion": _integers(np.arange(len(rows))),
            "sentence": _integers(rows["sentence"]),
            "review": _integers(reviews),
            "term": text_array(it or None for it in typed),
            "start": _integers(terms[:, 0], implied),
            "end": _integers(terms[:, 1], implied),
            "phrase_start": _integers(phrases[:, 0], unplaced),
            "phrase_end": _integers(phrases[:, 1], unplaced),
            "sign": signs,
            "theme": text_array(names[it] for it in rows["theme"].tolist()),
            "theme_number": _integers(rows["theme"]),
            "whole": np.array([*(it.is_overall for it in opinions.themes), False])[rows["theme"]],
            "again": said_again(rows["sentence"], rows["theme"], signs),
            **{it: rows[it].copy() for it in ("rating", "turned", "fit", "clarity")},
            "about": text_array(opinions.about),
            "phrase": text_array(opinions.said),
            "meaning": pa.array([it.tobytes() for it in opinions.meanings], pa.binary()),
            **_shown_words(typed, opinions, language),
            "noun": np.zeros(len(rows), bool),
        }
    )


def said_again(*columns: NDArray[Any]) -> NDArray[np.bool_]:
    """Whether an earlier row has the same sentence, theme and sign."""
    again = np.ones(len(columns[0]), bool)
    again[np.unique(np.column_stack(columns), axis=0, return_index=True)[1]] = False
    return again


def _shown_words(terms: list[str], opinions: Opinions, language: Language) -> dict[str, pa.Array]:
    empty = language.words("function_words") | language.words("negators")
    key = cache(Vocabulary(language, synonyms=False).key)
    named = [" ".join(it.lower().split()) for it in terms]
    # The words of a turned opinion say the opposite.
    said = [_trimmed(it, empty) for it in np.where(opinions.rows["turned"], "", opinions.said)]
    return {
        "named": text_array((key(it) and it) or None for it in named),
        "named_key": text_array(key(it) or None for it in named),
        "said": text_array((key(it) and it) or None for it in said),
        "said_key": text_array(key(it) or None for it in said),
    }


def _trimmed(phrase: str, empty: frozenset[str]) -> str:
    """Without a loose end, as in "unhelpful and". Nothing is left of "not a"."""
    words = phrase.split()
    while words and words[-1] in empty:
        words.pop()
    return " ".join(words).rstrip(",")


def _reviews(scores: Scores) -> Numbers:
    """For each sentence."""
    return np.repeat(np.arange(len(scores.documents)), scores.sentence_counts)


def _cut(documents: Sequence[Document], reviews: Numbers, spans: NDArray[Any]) -> list[str]:
    places = zip(reviews.tolist(), spans.tolist(), strict=True)
    return [documents[review].text[start:end] for review, (start, end) in places]


def _integers(values: NDArray[Any], missing: NDArray[np.bool_] | None = None) -> pa.Array:
    return pa.array(values.astype(np.int32), mask=missing)
