"""Answers from 0 to 10: promoters, detractors, and what sets each apart."""

import math
from dataclasses import dataclass

import numpy as np

from opinionkit.answers.groups.counts import count_themes
from opinionkit.answers.trends.statistics import LEVEL, Z, fisher
from opinionkit.answers.trends.trend import DECIMALS
from opinionkit.base.scale import Numbers
from opinionkit.base.tabular import Grid, Tabular
from opinionkit.store.scope import Scope

_BAND = "(recommendation >= 7)::INTEGER + (recommendation >= 9)::INTEGER"
_DETRACTORS, _PASSIVES, _PROMOTERS = _BANDS = range(3)
_REASONS = 5


@dataclass(frozen=True)
class Reason:
    """A theme that promoters praise, or detractors criticise, more often than others do."""

    theme: str
    reviews: int
    share: float
    others: float
    """The share among all who answered otherwise."""


@dataclass(frozen=True)
class NetScore(Tabular):
    """Of the answers from 0 to 10. Promoters give 9 or 10, and detractors under 7."""

    answers: int
    promoters: int
    passives: int
    detractors: int
    score: float
    """The percentage of promoters less that of detractors."""
    interval: tuple[float, float]
    """Covers 95%."""
    promoters_praise: list[Reason]
    detractors_criticise: list[Reason]

    def _grid(self) -> Grid:
        lists = {"promoters": self.promoters_praise, "detractors": self.detractors_criticise}
        rows = ([who, *vars(it).values()] for who, reasons in lists.items() for it in reasons)
        return Grid(["who", "theme", "reviews", "share", "others"], rows)


def net_score(scope: Scope) -> NetScore | None:
    return net_scores(scope, "SELECT review, 0 AS place FROM documents", 1)[0]


def net_scores(scope: Scope, places: str, groups: int) -> list[NetScore | None]:
    """For each group, as for `count_themes`."""
    bands = f"""SELECT review, place * {len(_BANDS)} + {_BAND} AS place
        FROM run.documents JOIN ({places}) USING (review) WHERE recommendation IS NOT NULL"""
    found = dict(scope.rows(f"SELECT place, count(*) FROM ({bands}) GROUP BY place"))
    if not found:
        return [None] * groups
    sizes = np.array([found.get(it, 0) for it in range(groups * len(_BANDS))])
    counts, themes = count_themes(scope, bands, len(sizes)), [it.name for it in scope.tables.themes]
    return [
        _scored(sizes[own], themes, counts.praised[:, own], counts.criticised[:, own])
        for own in np.arange(len(sizes)).reshape(groups, len(_BANDS))
    ]


def _scored(
    sizes: Numbers, themes: list[str], praised: Numbers, criticised: Numbers
) -> NetScore | None:
    detractors, passives, promoters = sizes.tolist()
    if not (answers := detractors + passives + promoters):
        return None
    # Three imagined answers keep the interval honest for a few real ones, or for like ones.
    high, low = ((it + 0.75) / (answers + 3) for it in (promoters, detractors))
    margin = Z * math.sqrt((high + low - (high - low) ** 2) / (answers + 3))
    return NetScore(
        answers,
        promoters,
        passives,
        detractors,
        _points((promoters - detractors) / answers),
        (_points(high - low - margin), _points(high - low + margin)),
        _reasons(themes, praised, sizes, _PROMOTERS),
        _reasons(themes, criticised, sizes, _DETRACTORS),
    )


def _points(share: float) -> float:
    return round(100 * min(max(share, -1), 1), 1) + 0.0


def _reasons(themes: list[str], counts: Numbers, sizes: Numbers, band: int) -> list[Reason]:
    own = counts[:, band]
    hits, total, rest = counts.sum(axis=1), int(sizes.sum()), int(sizes.sum() - sizes[band])
    shares, others = own / max(sizes[band], 1), (hits - own) / max(rest, 1)
    return [
        Reason(themes[at], int(own[at]), *np.round([shares[at], others[at]], DECIMALS).tolist())
        for at in np.argsort(others - shares, kind="stable")
        if shares[at] > others[at] and fisher(int(own[at]), int(hits[at]), rest, total) < LEVEL
    ][:_REASONS]
