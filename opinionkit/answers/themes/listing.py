"""A run's themes, with what each one holds."""

from dataclasses import dataclass

from opinionkit.answers.themes.scope import Scope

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


def list_themes(scope: Scope) -> list[ThemeOverview]:
    index, overviews = scope.index, []
    for number, theme in enumerate(index.scores.opinions.themes):
        rows = scope.mentions[scope.mentions["aspect"] == number]
        criticised, praised = (len(index.reviews_with(rows[rows["sign"] == it])) for it in (-1, 1))
        terms = index.commonest_words(rows["term"], _TERMS)
        overviews.append(
            ThemeOverview(
                theme.name, theme.description, list(theme.examples), criticised, praised, terms
            )
        )
    return overviews
