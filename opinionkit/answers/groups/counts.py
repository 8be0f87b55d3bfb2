"""Reviews counted by group, theme and side."""

from typing import NamedTuple

import numpy as np

from opinionkit.answers.themes.mentions import PART
from opinionkit.base.scale import Numbers
from opinionkit.store.scope import Scope


class Counts(NamedTuple):
    criticised: Numbers
    """With `praised`, a row for each theme and a column for each group."""
    praised: Numbers


def count_themes(scope: Scope, places: str, groups: int) -> Counts:
    """`places` is a query that gives each `review` the `place` of its group."""
    found = scope.arrays(
        f"""SELECT sign > 0 AS side, theme_number, place, count(*) AS reviews
        FROM (
            SELECT DISTINCT review, theme_number, sign FROM run.opinions
            WHERE {PART} AND sign != 0
        ) JOIN ({places}) USING (review) GROUP BY ALL"""
    )
    counts = np.zeros((2, len(scope.tables.themes), groups), np.intp)
    counts[found["side"].astype(np.intp), found["theme_number"], found["place"]] = found["reviews"]
    return Counts(*counts)
