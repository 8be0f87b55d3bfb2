"""What each theme's complaints cost in stars: a regression of reviews' stars on their themes."""

from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from opinionkit.answers.themes.mentions import PART
from opinionkit.answers.trends.statistics import Z
from opinionkit.base.scale import Floats, Numbers
from opinionkit.store.scope import SHUFFLED, WORDING, Scope
from opinionkit.store.tables import Tables

_FEWEST_REVIEWS, MOST_REVIEWS = 20, 20_000
"""Of more, a sample is taken, and the interval allows for that."""
ENOUGH_REVIEWS = 2000
"""So many with stars need not lean on the rest of the run."""
_SPREAD = 0.5
"""In stars, how far the effect of a theme may be expected to lie from that of a typical one."""
_LOCAL_SPREAD = 0.3
"""How far its effect on some of the reviews may lie from that on all of them."""
_LEAST_VARIANCE = 0.05
_DECIMALS = 3


@dataclass(frozen=True)
class Impact:
    """What the mean rating would gain with no complaint about a theme. It is an association."""

    stars: float
    interval: tuple[float, float]
    """Covers 95%."""


class Effects(NamedTuple):
    """On a review's stars: of a complaint about each theme, and then of praise for each."""

    means: Floats
    variances: Floats
    shares: Floats
    """Of the reviews, how many make each."""
    reviews: int


_OVERALL: WeakKeyDictionary[Tables, Effects | None] = WeakKeyDictionary()
"""Summaries by product ask for those of the whole run once for each."""


def _effects(
    scope: Scope, documents: str, opinions: str, overall: Effects | None
) -> Effects | None:
    """Within products. A small scope leans on the `overall` effects, as far as it must.

    Verdicts on the whole are left out: they restate the stars, and would hide their causes.
    """
    sample = scope.keep(
        f"""FROM (
            SELECT review, wording, rating, product FROM {documents}
            WHERE rating IS NOT NULL ORDER BY {SHUFFLED} LIMIT $most
        ) QUALIFY review = min(review) OVER (PARTITION BY {WORDING})""",
        most=MOST_REVIEWS,
    )
    reviews = scope.arrays(
        f"""SELECT review, rating, dense_rank() OVER (ORDER BY nullif(product, '')) AS product
        FROM {sample} ORDER BY review"""
    )
    rated, count = reviews["review"], len(scope.tables.themes)
    if not len(rated) or (not overall and len(rated) < _FEWEST_REVIEWS):
        return None
    # By the words alone: a side that the stars decided cannot also explain them.
    said = scope.arrays(
        f"""SELECT review, theme_number + $count * ((sign > 0) != turned)::INTEGER AS cause
        FROM {opinions} SEMI JOIN {sample} USING (review) WHERE {PART}""",
        count=count,
    )
    causes = np.zeros((len(rated), 2 * count), bool)
    causes[np.searchsorted(rated, said["review"]), said["cause"]] = True
    outcome = reviews["rating"], reviews["product"]
    if overall:
        prior = overall.means, overall.variances + _LOCAL_SPREAD**2
    else:
        typical = regress(causes.reshape(-1, 2, count).sum(axis=2), *outcome, 0, 1)
        prior = np.repeat(typical[0], count), np.repeat(typical[1], count) + _SPREAD**2
    means, variances = regress(causes, *outcome, *prior)
    return Effects(means, variances, causes.mean(axis=0), len(rated))


def overall_effects(scope: Scope) -> Effects | None:
    """Those in the whole run that a scope is a part of."""
    if scope.tables not in _OVERALL:
        readable = "(FROM run.documents WHERE readable)"
        _OVERALL[scope.tables] = _effects(scope, readable, "run.opinions", None)
    return _OVERALL[scope.tables]


def impacts_in(scope: Scope, opinions: str = "opinions") -> list[Impact]:
    """For each theme, or none if too few reviews have stars.

    The interval allows for chance in the effect and in the share of reviews. `opinions` is a table
    of the scope's.
    """
    tables = scope.tables
    if tables.nouns:
        return []
    ((rated,),) = scope.rows("SELECT count(rating) FROM counted")
    leans = rated < ENOUGH_REVIEWS and scope.members < tables.reviews
    found = _effects(scope, "counted", opinions, overall_effects(scope) if leans else None)
    if not found:
        return []
    means, variances, shares = (it[: len(it) // 2] for it in found[:3])
    gains = -means * shares
    margins = Z * np.sqrt(shares**2 * variances + means**2 * shares * (1 - shares) / found.reviews)
    figures = np.column_stack([gains, gains - margins, gains + margins]).round(_DECIMALS) + 0.0
    return [Impact(stars, (low, high)) for stars, low, high in figures.tolist()]


def regress(
    causes: Floats, stars: Floats, groups: Numbers, mean: Floats | float, variance: Floats | float
) -> tuple[Floats, Floats]:
    """Least squares within groups, under a normal prior, with errors of unequal sizes (HC2)."""
    _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    members = sparse.csr_array((1 / sizes[group], (group, np.arange(len(group)))))
    x, y = causes - (members @ causes)[group], stars - (members @ stars)[group]
    precision = np.diag(np.broadcast_to(1 / np.asarray(variance), x.shape[1]))
    prior, products, noise = np.broadcast_to(mean, x.shape[1]), x.T @ x, 1.0
    for _ in range(2):  # Once more, when the size of the errors is known.
        inverse = np.linalg.inv(products + noise * precision)
        means = prior + inverse @ (x.T @ (y - x @ prior))
        leverages = ((x @ inverse) * x).sum(axis=1) + 1 / sizes[group]
        squares = (y - x @ means) ** 2 / (1 - leverages).clip(1e-9)
        used, noise = noise, max(squares.sum() / max((sizes[group] > 1).sum(), 1), _LEAST_VARIANCE)
    spread = (x.T * squares) @ x + used**2 * precision
    return means, np.diag(inverse @ spread @ inverse)
