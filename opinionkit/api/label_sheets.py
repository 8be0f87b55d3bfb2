"""Sheets of sentences for a person to label, and reading them back."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from opinionkit.base.errors import OpinionKitError
from opinionkit.base.scale import POLARITIES, SIGNS, Floats
from opinionkit.store.scope import Scope
from opinionkit.text.corpus import Part
from opinionkit_corpora import Document, read_documents
from opinionkit_corpora.records import ROLES

_COLUMNS = dict.fromkeys(ROLES, "") | {"id": "document", "text": "text", "polarity": "polarity"}
_ADVICE = "Write positive, negative or other in that column."


class _Place(NamedTuple):
    document: str
    position: int
    """Of the sentence in its document."""
    row: int


def worth_checking(scope: Scope, count: int) -> list[dict[str, Any]]:
    """The sentences most in doubt, each from another review while there are any."""
    taken: defaultdict[int, int] = defaultdict(int)
    turns: dict[str, tuple[int, dict[str, Any]]] = {}
    for review, document, index, text, sign in scope.stream(
        """SELECT review, id, index, s.text, s.sign FROM sentences s JOIN documents USING (review)
        WHERE greatest(p_negative, p_other, p_positive) < 1
        ORDER BY greatest(p_negative, p_other, p_positive), sentence"""
    ):
        if (wording := _wording(text)) not in turns:
            row = {"document": document, "index": index, "text": text, "polarity": None}
            turns[wording] = taken[review], row | {"predicted": POLARITIES[sign].value}
            taken[review] += 1
        if len(taken) == count:
            break
    return [row for _, row in sorted(turns.values(), key=lambda turn: turn[0])[:count]]


def is_named_in(sheet: str | os.PathLike[str]) -> Callable[[Document], bool]:
    """Tells the reviews that a sample must include for the sheet's sake."""
    ids = {_cell(it.id) for it in read_documents(sheet, columns=_COLUMNS) if it.polarity}
    return lambda document: _cell(document.id) in ids


def with_labels(sheet: str | os.PathLike[str], parts: Sequence[Part], gold: Floats) -> Floats:
    """`gold`, with the sign of each sentence that the sheet gives a polarity."""
    entries = []
    for entry in read_documents(sheet, columns=_COLUMNS):
        about = f"{sheet}: the sentence {entry.text[:80]!r} of document {entry.id!r}"
        if entry.rating is not None:
            raise OpinionKitError(f"{about} has a number for a polarity. {_ADVICE}")
        if entry.polarity is not None:
            entries.append((entry, SIGNS[entry.polarity], about))
    if not entries:
        raise OpinionKitError(f"{sheet}: no row has a polarity. {_ADVICE}")
    # By the text, so that a sheet outlives an edit of the review or a spreadsheet's of its id.
    places: dict[str, list[_Place]] = {_wording(entry.text): [] for entry, *_ in entries}
    for row, (document, position, text) in enumerate(_sentences(parts)):
        places.get(_wording(text), []).append(_Place(document, position, row))
    signs = np.full_like(gold, np.nan)
    for entry, sign, about in entries:
        rows = _rows_meant(entry, places[_wording(entry.text)], about)
        if (np.abs(signs[rows] - sign) > 0).any():
            raise OpinionKitError(f"{about} has two polarities. Delete one of its rows.")
        signs[rows] = sign
    return np.where(np.isnan(signs), gold, signs)


def _rows_meant(entry: Document, places: list[_Place], about: str) -> list[int]:
    """Among the places that have the entry's text, the id and then the index settle a tie."""
    if not places:
        raise OpinionKitError(
            f"{about} is not in the reviews. Give the reviews that the sheet was made from, "
            "leave its text and id as they were, or clear that row's polarity."
        )
    places = (
        [it for it in places if it.document == entry.id]
        or [it for it in places if _cell(it.document) == _cell(entry.id)]
        or places
    )
    if len({it.document for it in places}) > 1:
        raise OpinionKitError(
            f"{about} is in several reviews, and none has that id. A spreadsheet may have "
            f"changed it: type it as text, such as {places[0].document!r}."
        )
    index = _cell(str(entry.metadata.get("index")))
    return [it.row for it in [it for it in places if it.position == index] or places]


def _sentences(parts: Sequence[Part]) -> Iterator[tuple[str, int, str]]:
    for part in parts:
        spans = iter(part.shard.spans.tolist())
        for document, count in zip(part.documents, part.shard.sentence_counts, strict=True):
            for position, (start, end) in enumerate(islice(spans, count)):
                yield document.id, position, document.text[start:end]


def _cell(text: str) -> float | str:
    """What a spreadsheet takes it for: 007 is 7."""
    with suppress(ValueError):
        return float(text)
    return text.strip()


def _wording(text: str) -> str:
    """What a spreadsheet leaves as it is."""
    return "".join(filter(str.isalnum, text.casefold())) or text.strip()
