"""A run's themes, with what each one holds."""

from collections import Counter
from dataclasses import dataclass, fields
from functools import partial

from opinionkit.answers.themes.mentions import commonest_words
from opinionkit.base.tabular import Grid, Records
from opinionkit.store.scope import Scope

_TERMS = 6


@dataclass(frozen=True)
class ThemeOverview:
    name: str
    description: str
    examples: list[str]
    criticised: int
    """With `praised`, a count of reviews."""
    praised: int
    terms: list[str]
    """What its opinions most often name."""


def list_themes(scope: Scope) -> Records[ThemeOverview]:
    sql = "SELECT (theme_number, sign), count(DISTINCT review) FROM opinions GROUP BY ALL"
    reviews = Counter(dict(scope.rows(sql)))
    terms = commonest_words(scope, "opinions", "named", "theme_number", _TERMS)
    overviews = (
        ThemeOverview(
            theme.name,
            theme.description,
            list(theme.examples),
            reviews[number, -1],
            reviews[number, +1],
            terms[number],
        )
        for number, theme in enumerate(scope.tables.themes)
    )
    return Records(overviews, partial(Grid.of, columns=[it.name for it in fields(ThemeOverview)]))
