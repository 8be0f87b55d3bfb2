"""Choosing what fits in a report: first the quotes for each product, then whole reviews."""

import json
from dataclasses import dataclass

import numpy as np

from opinionkit.answers.themes.scope import Grouping, Scope
from opinionkit.report.views import View

_GROUPINGS: tuple[Grouping, ...] = ("product", "topic")
_MAX_VIEWS = 300
_VIEW_SHARE = 0.75
"""Of the budget, so that some is always left for whole reviews."""
_BYTES_PER_SENTENCE, _BYTES_PER_CHARACTER, _BYTES_PER_REVIEW = 110, 2.2, 150
"""Roughly, with the explanation."""


@dataclass(frozen=True)
class Sample:
    views: list[View]
    sentences: list[int]
    omitted: dict[Grouping, int]
    """How many products and topics have no view."""
    cost: float
    """The estimate of its bytes."""


def sample(scope: Scope, budget: float, seed: int) -> Sample:
    """As much as takes about `budget` bytes."""
    index = scope.index
    costs = _BYTES_PER_SENTENCE + _BYTES_PER_CHARACTER * np.diff(index.scores.spans).ravel()
    shown = np.zeros(len(costs), bool)
    views: list[View] = []
    narrower = [each for by in _GROUPINGS if not getattr(scope, by) for each in scope.split(by)]
    narrower.sort(key=lambda each: -len(each.documents))
    spent = 0.0
    for each in [scope, *narrower[:_MAX_VIEWS]]:
        if views and spent > _VIEW_SHARE * budget:
            break
        views.append(view := View.of(each))
        new = [row for row in view.quoted if not shown[row]]
        shown[new] = True
        spent += costs[new].sum() + _BYTES_PER_REVIEW * len(np.unique(index.document_of[new]))
        spent += len(json.dumps(view.data, default=vars, separators=(",", ":")))
    for number in np.random.default_rng(seed).permutation(scope.documents):
        own = slice(*index.sentence_starts[number : number + 2])
        cost = costs[own][~shown[own]].sum() + _BYTES_PER_REVIEW
        if spent + cost > budget:
            # Going on would favour short reviews, but one giant must not end the sample.
            if cost < budget / 100:
                break
            continue
        shown[own] = True
        spent += cost
    left = narrower[len(views) - 1 :]
    omitted = {by: sum(getattr(s, by) != getattr(scope, by) for s in left) for by in _GROUPINGS}
    return Sample(views, np.flatnonzero(shown).tolist(), omitted, spent)
