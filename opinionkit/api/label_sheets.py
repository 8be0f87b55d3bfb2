"""Sheets of sentences for a person to label, and reading them back."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from opinionkit.base.errors import OpinionKitError
from opinionkit.base.scale import SIGNS, Floats
from opinionkit.engine.results import Scores
from opinionkit.text.corpus import Part
from opinionkit_corpora import read_documents

_COLUMNS = {"id": "document", "text": "text", "polarity": "polarity"}


def worth_checking(scores: Scores, count: int) -> list[dict[str, Any]]:
    """The sentences most in doubt, each from another review while there are any."""
    sentences = list(scores.sentences())
    reviews = np.repeat(np.arange(len(scores.documents)), scores.sentence_counts).tolist()
    sureness = scores.probabilities.max(axis=1)
    taken: defaultdict[int, int] = defaultdict(int)
    turns: dict[str, tuple[int, int]] = {}
    for row in np.argsort(sureness, kind="stable")[: (sureness < 1).sum()].tolist():
        if (wording := _wording(sentences[row].text)) not in turns:
            turns[wording] = taken[reviews[row]], row
            taken[reviews[row]] += 1
    chosen = (sentences[row] for _, row in sorted(turns.values(), key=lambda turn: turn[0]))
    return [
        {
            "document": it.document,
            "index": it.index,
            "text": it.text,
            "polarity": None,
            "predicted": it.polarity.value,
        }
        for it in islice(chosen, count)
    ]


def with_labels(sheet: str | os.PathLike[str], parts: Sequence[Part], gold: Floats) -> Floats:
    """`gold`, with the sign of each sentence that the sheet gives a polarity."""
    entries = [it for it in read_documents(sheet, columns=_COLUMNS) if it.polarity is not None]
    if not entries:
        raise OpinionKitError(
            f"{sheet}: no row has a polarity. Write positive, negative or other in that column."
        )
    places = defaultdict(list)
    for row, (document, index, text) in enumerate(_sentences(parts, {it.id for it in entries})):
        places[document, text].append((index, row))
    signs = np.full_like(gold, np.nan)
    for entry in entries:
        about = f"{sheet}: the sentence {entry.text[:80]!r} of document {entry.id!r}"
        # By its text, so that a sheet outlives an edit of the review. The index settles a tie.
        if not (found := places.get((entry.id, _wording(entry.text)))):
            raise OpinionKitError(
                f"{about} is not in the reviews. Give the reviews that the sheet was made from, "
                "leave its text as it was, or clear that row's polarity."
            )
        numbered = [row for index, row in found if str(index) == str(entry.metadata.get("index"))]
        rows, sign = numbered or [row for _, row in found], SIGNS[entry.polarity or "other"]  # type: ignore[index]
        if (np.abs(signs[rows] - sign) > 0).any():
            raise OpinionKitError(f"{about} has two polarities. Delete one of its rows.")
        signs[rows] = sign
    return np.where(np.isnan(signs), gold, signs)


def _sentences(parts: Sequence[Part], wanted: set[str]) -> Iterator[tuple[str, int, str]]:
    for part in parts:
        spans = iter(part.shard.spans.tolist())
        for document, count in zip(part.documents, part.shard.sentence_counts, strict=True):
            for index, (start, end) in enumerate(islice(spans, count)):
                text = _wording(document.text[start:end]) if document.id in wanted else ""
                yield document.id, index, text


def _wording(text: str) -> str:
    """What a spreadsheet leaves as it is."""
    return "".join(filter(str.isalnum, text.casefold())) or text.strip()
