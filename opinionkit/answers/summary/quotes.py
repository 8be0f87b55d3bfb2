"""Choosing the sentences that best stand for many, without repeats."""

import datetime
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from opinionkit.answers.themes.scope import Index
from opinionkit.base.scale import Floats
from opinionkit.engine.opinions import Rows

_EASY_LENGTH = 80
"""In characters. Much shorter says little, and much longer is about other things too."""
_CLEAR_FIT, _NEAR_THE_BEST, _LEAST_STRENGTH = 0.7, 0.9, 0.5
_PLAIN_STRENGTH = 1.3
"""A stronger opinion is no better evidence."""
_MAX_OVERLAP = 0.4
_CANDIDATES_PER_QUOTE = 30


@dataclass(frozen=True)
class Quote:
    """A sentence given as evidence."""

    document: str
    """The id of its document."""
    index: int
    row: int
    """Its place among all the run's sentences, from 0."""
    text: str
    span: tuple[int, int]
    """Where in `text` the aspect is named, or else implied."""
    rating: float
    """Of what it says about the aspect."""
    stars: float | None
    date: datetime.date | None
    phrase: tuple[int, int] | None = None
    """Where in `text` the opinion is given."""


def quotes(index: Index, mentions: Rows, wanted: int, favour: Floats) -> list[Quote]:
    """Each from another review, and none much like an earlier one. `favour` adds to the merit."""
    merit = _merit(index, mentions) + favour
    if (doubtful := _doubtful(index, mentions)).all():
        wanted = min(wanted, 1)
    else:
        merit[doubtful] = -np.inf
    chosen: list[Quote] = []
    taken: dict[int, set[str]] = {}
    for at in np.argsort(-merit, kind="stable")[: wanted * _CANDIDATES_PER_QUOTE]:
        row = int(mentions["sentence"][at])
        if (number := int(index.document_of[row])) in taken or merit[at] == -np.inf:
            continue
        text = index.text(row)
        grams = _trigrams(text)
        if any(len(grams & old) > _MAX_OVERLAP * len(grams | old) for old in taken.values()):
            continue
        taken[number] = grams
        mention, document = mentions[at], index.scores.documents[number]
        chosen.append(
            Quote(
                document.id,
                row - int(index.sentence_starts[number]),
                row,
                text,
                (int(mention["start"]), int(mention["end"])),
                round(float(mention["rating"]), 4),
                document.rating,
                document.date,
                tuple(mention["phrase"].tolist()) if mention["phrase"][1] else None,
            )
        )
        if len(chosen) == wanted:
            break
    return chosen


def _merit(index: Index, mentions: Rows) -> Floats:
    """High for a sure, direct, readable sentence on this alone, which says what many others say."""
    sentences, said = mentions["sentence"], mentions["said"]
    sureness = index.scores.probabilities[sentences, mentions["sign"] + 1]
    lengths = np.diff(index.scores.spans[sentences]).ravel()
    merit: Floats = 2 * sureness - 0.5 * np.abs(np.log(lengths / _EASY_LENGTH)) + 0.6 * (said > 0)
    first, last = (np.searchsorted(index.mentioned, sentences, side) for side in ("left", "right"))
    merit -= 0.3 * np.log(np.maximum(last - first, 1))
    strengths = _strengths(index, mentions).clip(0, _PLAIN_STRENGTH)
    merit += mentions["fit"] * (3 + 2 * strengths) - 3 * mentions["turned"]
    merit[sureness == 0] = -np.inf  # Somebody has labelled it otherwise.
    # Only the best sentence for each word gains from that word's being common.
    order = np.argsort(-merit, kind="stable")
    words, firsts, counts = np.unique(said[order], return_index=True, return_counts=True)
    if (named := words > 0).any():
        merit[order[firsts[named]]] += 0.6 * np.sqrt(counts[named] / counts[named].max())
    return merit


def _doubtful(index: Index, mentions: Rows) -> NDArray[np.bool_]:
    """Weak, or further from the theme than its best are. With no meanings there is no telling."""
    fits = mentions["fit"]
    least_fit = min(_CLEAR_FIT, _NEAR_THE_BEST * fits.max(initial=0))
    weak = _strengths(index, mentions) < _LEAST_STRENGTH
    doubtful: NDArray[np.bool_] = (fits != 0) & ((fits < least_fit) | weak)
    return doubtful


def _strengths(index: Index, mentions: Rows) -> Floats:
    """The weaker of the opinion and its sentence. The stars can make one sure, but not strong."""
    ratings = np.array([mentions["rating"], index.scores.ratings[mentions["sentence"]]])
    strengths: Floats = (ratings * mentions["sign"]).min(axis=0)
    return strengths


def _trigrams(text: str) -> set[str]:
    """Of letters, which needs no knowledge of where a language's words end."""
    letters = "".join(filter(str.isalnum, text.lower()))
    return {letters[start : start + 3] for start in range(max(len(letters) - 2, 1))}
