"""Choosing the sentences that best stand for many, without repeats."""

import datetime
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from opinionkit.answers.themes.mentions import as_one_theme
from opinionkit.base.scale import Floats
from opinionkit.engine.opinions import Rows
from opinionkit.store.scope import Scope

_EASY_LENGTH = 80
"""In characters. Much shorter says little, and much longer is about other things too."""
_CLEAR_FIT, _NEAR_THE_BEST, _LEAST_STRENGTH = 0.7, 0.9, 0.5
_PLAIN_STRENGTH = 1.3
"""A stronger opinion is no better evidence."""
_MAX_OVERLAP = 0.4
_CANDIDATES_PER_QUOTE, _SHORTLIST = 30, 2000

_SURENESS = "if(sign < 0, p_negative, p_positive)"
_STRENGTH = "least(rating * sign, sentence_rating * sign)"
"""The weaker of the opinion and its sentence. The stars can make one sure, but not strong."""
_MERIT = f"""2 * sureness - 0.5 * abs(ln(greatest(length, 1) / {_EASY_LENGTH}))
    + if(said IS NULL, 0, 0.6) - 0.3 * ln(greatest(opinions, 1)) - if(turned, 3, 0)
    + fit * (3 + 2 * least(greatest(strength, 0), {_PLAIN_STRENGTH}))"""
"""High for a sure, direct, readable sentence on this alone."""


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


class Shortlists:
    """For each `heading` of some mentions, those that are most worth quoting."""

    def __init__(self, scope: Scope, mentions: str, wanted: int) -> None:
        self._scope, self._wanted = scope, wanted
        found = scope.arrays(
            f"""SELECT heading, review, sentence, start, "end", phrase_start, phrase_end,
                rating, fit, request, coalesce(date - DATE '0001-01-01' + 1, 0) AS day,
                if(said_key IS NULL, 0, hash(said_key)) AS said, sureness, strength, merit
            FROM (
                SELECT *, {_SURENESS} AS sureness, {_STRENGTH} AS strength, {_MERIT} AS merit
                FROM {mentions}
                QUALIFY row_number() OVER (PARTITION BY heading ORDER BY merit DESC, opinion)
                    <= $most
            ) ORDER BY opinion""",
            most=max(_SHORTLIST, wanted * _CANDIDATES_PER_QUOTE) * bool(wanted),
        )
        rows = np.rec.fromarrays([*found.values()], [(n, it.dtype) for n, it in found.items()])
        self._lists = {
            it: rows[rows["heading"] == it] for it in np.unique(rows["heading"]).tolist()
        }
        for own in self._lists.values():
            own["merit"] = _merit(own) - own["request"]
        self._sentences: dict[int, tuple[Any, ...]] = {}
        self._quoted: list[int] = []
        likeliest = (it[np.argsort(-it["merit"])[: 3 * wanted]] for it in self._lists.values())
        self._fetch(np.concatenate([rows[:0], *likeliest]))

    def quotes(self, heading: int, days: range = range(0)) -> list[Quote]:
        """Each from another review, and none much like an earlier one.

        A sentence that stands for another heading loses merit, and one from the `days` gains some.
        """
        if heading not in self._lists:
            return []
        rows, wanted = self._lists[heading], self._wanted
        merit = rows["merit"] - np.isin(rows["sentence"], self._quoted)
        merit += 0.5 * ((rows["day"] >= days.start) & (rows["day"] < days.stop))
        if _doubtful(rows).all():
            wanted = min(wanted, 1)
        order = np.argsort(-merit, kind="stable")[: wanted * _CANDIDATES_PER_QUOTE]
        rows = rows[order[merit[order] > -np.inf]]
        chosen: list[Quote] = []
        taken: dict[int, set[str]] = {}
        for at, row in enumerate(rows):
            if len(chosen) == wanted:
                break
            if row["review"] in taken:
                continue
            if row["sentence"] not in self._sentences:
                self._fetch(rows[at : 4 * at + wanted])
            quote = self._quote(row)
            grams = _trigrams(quote.text)
            if all(len(grams & old) <= _MAX_OVERLAP * len(grams | old) for old in taken.values()):
                taken[row["review"]] = grams
                chosen.append(quote)
        self._quoted += [quote.row for quote in chosen]
        return chosen

    def _fetch(self, rows: Rows) -> None:
        """Reading text from all over a large run is slow, so few sentences are read, together."""
        found = self._scope.rows(
            """SELECT sentence, id, index, text, rating, date
            FROM (SELECT sentence, review, index, text FROM run.sentences WHERE sentence IN $these)
            JOIN (SELECT review, id, rating, date FROM run.documents WHERE review IN $reviews)
            USING (review)""",
            these=rows["sentence"].tolist(),
            reviews=rows["review"].tolist(),
        )
        self._sentences |= {sentence: tuple(rest) for sentence, *rest in found}

    def _quote(self, row: np.void) -> Quote:
        document, index, text, stars, date = self._sentences[row["sentence"]]
        span, phrase = ((int(row[f"{it}start"]), int(row[f"{it}end"])) for it in ("", "phrase_"))
        rating = round(float(row["rating"]), 4)
        place = document, index, int(row["sentence"]), text
        return Quote(*place, span, rating, stars, date, phrase if phrase[1] else None)


def merits(mentions: str) -> str:
    """A query for the `merit` of each `opinion` as a quote, whatever others say."""
    doubt = f"if(sureness = 0 OR strength < {_LEAST_STRENGTH}, 2, 0)"
    return f"""SELECT opinion, {_MERIT} - {doubt} AS merit
        FROM (SELECT *, {_SURENESS} AS sureness, {_STRENGTH} AS strength FROM {mentions})"""


def best_quotes(scope: Scope, condition: str, wanted: int, /, **parameters: object) -> list[Quote]:
    """From the opinions that meet a condition, whichever themes they have."""
    mentions = as_one_theme(scope, condition, **parameters)
    listed = f"(SELECT *, 0 AS heading FROM {mentions} WHERE NOT again)"
    return Shortlists(scope, listed, wanted).quotes(0)


def _merit(rows: Rows) -> Floats:
    """`_MERIT`, and more for a sentence that says what many others say."""
    # With no sureness, somebody has labelled it otherwise.
    merit: Floats = np.where(rows["sureness"] == 0, -np.inf, rows["merit"])
    # Only the best sentence for each word gains from that word's being common.
    order = np.argsort(-merit, kind="stable")
    words, firsts, counts = np.unique(rows["said"][order], return_index=True, return_counts=True)
    if (named := words > 0).any():
        merit[order[firsts[named]]] += 0.6 * np.sqrt(counts[named] / counts[named].max())
    if not (doubtful := _doubtful(rows)).all():
        merit[doubtful] = -np.inf
    return merit


def _doubtful(rows: Rows) -> NDArray[np.bool_]:
    """Weak, or further from the theme than its best are. With no meanings there is no telling."""
    fits = rows["fit"]
    least_fit = min(_CLEAR_FIT, _NEAR_THE_BEST * fits.max(initial=0))
    weak = rows["strength"] < _LEAST_STRENGTH
    doubtful: NDArray[np.bool_] = (fits != 0) & ((fits < least_fit) | weak)
    return doubtful


def _trigrams(text: str) -> set[str]:
    """Of letters, which needs no knowledge of where a language's words end."""
    letters = "".join(filter(str.isalnum, text.lower()))
    return {letters[start : start + 3] for start in range(max(len(letters) - 2, 1))}
