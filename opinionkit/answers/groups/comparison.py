"""Themes against the groups of a column, and the differences that chance does not explain."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from opinionkit.answers.groups.counts import count_themes
from opinionkit.answers.groups.net_score import NetScore, net_scores
from opinionkit.answers.trends.statistics import LEVEL, fisher
from opinionkit.answers.trends.trend import DECIMALS
from opinionkit.base.errors import OpinionKitError
from opinionkit.base.scale import Numbers
from opinionkit.base.tabular import Grid, Tabular
from opinionkit.store.filters import left_out_note, missing
from opinionkit.store.scope import Scope
from opinionkit_corpora.values.folding import folded

Difference: TypeAlias = Literal["higher", "lower"] | None

_MOST_GROUPS, _MOST_NOUNS = 1000, 30
_SIDES = "criticised", "praised"


@dataclass(frozen=True)
class Group:
    """The reviews that have one value in the column."""

    name: str
    reviews: int
    stars: float | None
    """Their mean."""
    net_score: NetScore | None


@dataclass(frozen=True)
class Cell:
    """How many of a group's reviews take one side on a theme."""

    group: str
    reviews: int
    share: float
    others: float
    """The share among the reviews of all other groups."""
    difference: Difference
    """None unless it passes the test."""

    @property
    def mark(self) -> str:
        return {"higher": "▲", "lower": "▼", None: ""}[self.difference]


@dataclass(frozen=True)
class ThemeRow:
    theme: str
    criticised: list[Cell]
    """With `praised`, a cell for each group."""
    praised: list[Cell]


@dataclass(frozen=True)
class Comparison(Tabular):
    """Themes against groups."""

    by: str
    reviews: int
    """How many have a value in that column."""
    groups: list[Group]
    """The largest first."""
    themes: list[ThemeRow]
    """The most criticised first."""
    notes: list[str]

    def _grid(self) -> Grid:
        rows = (
            [row.theme, side, cell.group, group.reviews, *list(vars(cell).values())[1:]]
            for row in self.themes
            for side in _SIDES
            for cell, group in zip(getattr(row, side), self.groups, strict=True)
        )
        columns = "theme side group group_reviews reviews share others difference"
        return Grid(columns.split(), rows)

    def _repr_html_(self) -> str:
        rows = (
            [row.theme, *(f"{it.reviews:,} ({it.share:.0%}){it.mark}" for it in row.criticised)]
            for row in self.themes
        )
        caption = f"Reviews that criticise each theme, by {self.by}. {' '.join(self.notes)}"
        return Grid(["theme", *(it.name for it in self.groups)], rows).to_html(caption)


def compare(scope: Scope, by: str, top: int = 0, limit: int = 10) -> Comparison:
    """The `top` themes and the `limit` largest groups, with 0 for all."""
    if top < 0 or limit < 0:
        raise OpinionKitError("`top` and `limit` are counts, with 0 for all.")
    by, value = scope.tables.column(by)
    ranked = scope.keep(
        f"""SELECT {value} AS name, count(*) AS reviews, avg(rating) AS stars,
            row_number() OVER (ORDER BY count(*) DESC, min(review)) - 1 AS place
        FROM documents WHERE name IS NOT NULL GROUP BY name"""
    )
    [(values, total)] = scope.rows(f"SELECT count(*), sum(reviews) FROM {ranked}")
    if not values:
        raise OpinionKitError(missing(by))
    if (shown := min(limit or values, values)) > _MOST_GROUPS:
        raise OpinionKitError(
            f"'{by}' has {values:,} values, and at most {_MOST_GROUPS:,} can be compared. "
            "Give a lower --limit."
        )
    # The groups that are not shown share one more place.
    places = f"""SELECT review, least(place, {shown}) AS place
        FROM (SELECT review, {value} AS name FROM documents) JOIN {ranked} USING (name)"""
    largest = scope.rows(f"SELECT name, reviews, stars FROM {ranked} ORDER BY place LIMIT {shown}")
    scores = net_scores(scope, places, shown + 1)[:shown]
    groups = [
        Group(name, reviews, stars and round(stars, DECIMALS), score)
        for (name, reviews, stars), score in zip(largest, scores, strict=True)
    ]
    criticised, praised = count_themes(scope, places, shown + 1)
    order = np.lexsort((-praised.sum(axis=1), -criticised.sum(axis=1)))
    themes = [it for it in order if criticised[it].any() or praised[it].any()]
    themes = themes[: top or (_MOST_NOUNS if scope.tables.nouns else None)]
    # Of two groups, each differs from the other by the same test.
    tests = len(_SIDES) * len(themes) * (1 if values == 2 else shown)
    rows = [
        ThemeRow(
            scope.tables.themes[it].name,
            *(_cells(side[it], groups, total, tests) for side in (criticised, praised)),
        )
        for it in themes
    ]
    notes = list(scope.notes)
    if lacking := scope.reviews - total:
        notes.append(left_out_note(by, lacking))
    if len({folded(it.name) for it in groups}) < len(groups):
        notes.append("Some groups differ only in letter case or accents, and count apart.")
    if values == 1:
        notes.append(f"All reviews have the same {by}, so there is nothing to compare them with.")
    if shown < values:
        notes.append(f"These are the {shown:,} largest of {values:,} groups. See --limit.")
    return Comparison(by, total, groups, rows, notes)


def _cells(counts: Numbers, groups: list[Group], total: int, tests: int) -> list[Cell]:
    cells, hits = [], int(counts.sum())
    for own, group in zip(counts.tolist(), groups, strict=False):
        rest = total - group.reviews
        share, others = own / group.reviews, (hits - own) / (rest or 1)
        # Too few hits are too many misses.
        tail = (own, hits) if share > others else (group.reviews - own, total - hits)
        difference: Difference = None
        if 2 * fisher(*tail, rest, total) * tests < LEVEL:
            difference = "higher" if share > others else "lower"
        cells.append(
            Cell(group.name, own, round(share, DECIMALS), round(others, DECIMALS), difference)
        )
    return cells
