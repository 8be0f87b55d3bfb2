"""From rows of the tables back to the engine's records."""

import json
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from opinionkit.config.themes import Theme
from opinionkit.engine.opinions import ROW, Opinions
from opinionkit.engine.results import Scores
from opinionkit.store.database import Session
from opinionkit_corpora import Document

_FIELDS = (
    "id",
    "text",
    "rating",
    "title",
    "product",
    "date",
    "topic",
    "recommendation",
    "language",
)
OPINION_COLUMNS = """opinion, about, phrase, meaning, sentence,
    coalesce(o.start - s.start, 0), coalesce(o."end" - s.start, 0),
    coalesce(phrase_start - s.start, 0), coalesce(phrase_end - s.start, 0),
    o.rating, turned, clarity, theme_number, fit"""
"""What `opinions_of` takes, from opinions `o` joined to sentences `s`."""


def among(column: str, numbers: Sequence[int]) -> tuple[str, dict[str, Any]]:
    """A condition and its parameters, which let a query pass over the rest of the files."""
    if isinstance(numbers, range):
        bounds = {"first": numbers.start, "stop": numbers.stop}
        return f"{column} >= $first AND {column} < $stop", bounds
    return f"{column} IN $numbers", {"numbers": [*map(int, numbers)]}


def read_documents(session: Session, reviews: Sequence[int]) -> list[Document]:
    condition, parameters = among("review", reviews)
    sql = (
        f"SELECT record, {', '.join(_FIELDS)} FROM run.documents WHERE {condition} ORDER BY review"
    )
    return [
        _document(dict(zip(_FIELDS, cells, strict=True)), json.loads(record) if record else {})
        for record, *cells in session.rows(sql, **parameters)
    ]


def read_scores(session: Session, reviews: Sequence[int], themes: tuple[Theme, ...]) -> Scores:
    """In ascending order. The nouns that version 0.1.0 stored are no opinions."""
    condition, parameters = among("review", reviews)
    found = session.arrays(
        f"""SELECT sentence, review, start, "end", rating, p_negative, p_other, p_positive, request,
            contributions FROM run.sentences WHERE {condition} ORDER BY sentence""",
        **parameters,
    )
    opinions = opinions_of(
        session.rows(
            f"""SELECT {OPINION_COLUMNS} FROM (FROM run.opinions WHERE {condition} AND NOT noun) o
            JOIN (FROM run.sentences WHERE {condition}) s USING (sentence) ORDER BY opinion""",
            **parameters,
        ),
        found["request"],
        themes,
    )
    opinions.rows["sentence"] = np.searchsorted(found["sentence"], opinions.rows["sentence"])
    places, parts = np.searchsorted(np.sort(reviews), found["review"]), found["contributions"]
    names = dict.fromkeys(name for own in parts for name in own)
    return Scores(
        read_documents(session, reviews),
        np.bincount(places, minlength=len(reviews)).astype(np.int32),
        np.column_stack([found["start"], found["end"]]),
        found["rating"],
        np.column_stack([found[it] for it in ("p_negative", "p_other", "p_positive")]),
        {name: np.array([own.get(name, 0.0) for own in parts]) for name in names},
        opinions,
    )


def opinions_of(
    found: Sequence[tuple[Any, ...]], requests: Any, themes: tuple[Theme, ...]
) -> Opinions:
    rows = [
        (sentence, (start, end), (first, last), rating, False, *rest)
        for _, _, _, _, sentence, start, end, first, last, rating, *rest in found
    ]
    about, said = (np.array([it[column] for it in found], object) for column in (1, 2))
    meanings = np.frombuffer(b"".join(it[3] for it in found), np.int8)
    meanings = meanings.reshape(len(found), len(found[0][3]) if found else 0)
    return Opinions(np.array(rows, ROW), about, said, meanings, requests, themes)


def _document(cells: dict[str, Any], record: dict[str, Any]) -> Document:
    if record.keys() <= {"metadata"}:
        return Document(**cells, **record)
    return _annotated().validate_python(cells | record)


@cache
def _annotated() -> TypeAdapter[Document]:
    return TypeAdapter(Document)
