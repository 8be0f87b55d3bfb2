"""Choosing what fits in a report: first the quotes for each product, then whole reviews."""

import json
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from opinionkit.report.views import View
from opinionkit.store.scope import Scope

_GROUPINGS = ("product", "topic")
_MAX_VIEWS = 60
_VIEW_SHARE = 0.75
"""Of the budget, so that some is always left for whole reviews."""
_BYTES_PER_SENTENCE, _BYTES_PER_CHARACTER, _BYTES_PER_REVIEW = 110, 2.2, 150
"""Roughly, with the explanation."""


@dataclass(frozen=True)
class Sample:
    views: list[View]
    reviews: list[int]
    omitted: dict[str, int]
    """How many products and topics have no view."""
    cost: float
    """The estimate of its bytes."""
    partial: bool


def sample(scope: Scope, budget: float, seed: int) -> Sample:
    """As much as takes about `budget` bytes."""
    views: list[View] = []
    narrower = [
        (-size, by, name)
        for by in _GROUPINGS
        if not getattr(scope.filter, by)
        for name, size in scope.groups(by).items()
    ]
    narrower.sort(key=lambda each: each[0])
    lengths = 'sum("end" - start)::BIGINT AS length, count(*) AS count, min(sentence) AS first'
    found = scope.arrays(f"SELECT review, {lengths} FROM sentences GROUP BY 1 ORDER BY 1")
    costs = _BYTES_PER_SENTENCE * found["count"] + _BYTES_PER_CHARACTER * found["length"]
    costs += _BYTES_PER_REVIEW
    shown, spent = np.zeros(len(costs), bool), 0.0
    scopes = (replace(scope, filter=scope.filter.within(*it[1:])) for it in narrower[:_MAX_VIEWS])
    for each in chain([scope], scopes):
        if views and spent > _VIEW_SHARE * budget:
            break
        views.append(view := View.of(each))
        new = np.unique(np.searchsorted(found["first"], list(view.quoted), "right") - 1)
        spent += costs[new][~shown[new]].sum()
        shown[new] = True
        spent += len(json.dumps(view.data, default=vars, separators=(",", ":")))
    for number in np.random.default_rng(seed).permutation(np.flatnonzero(~shown)):
        if spent + costs[number] > budget:
            # Going on would favour short reviews, but one giant must not end the sample.
            if costs[number] < budget / 100:
                break
            continue
        shown[number] = True
        spent += costs[number]
    left = narrower[len(views) - 1 :]
    omitted = {by: sum(it[1] == by for it in left) for by in _GROUPINGS}
    quoted = [row for view in views for row in view.quoted]
    owners = scope.arrays("SELECT review FROM run.sentences WHERE sentence IN $these", these=quoted)
    reviews = np.union1d(found["review"][shown], owners["review"]).tolist()
    return Sample(views, reviews, omitted, spent, not shown.all())
