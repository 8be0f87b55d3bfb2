"""Opinions counted by theme, with what they name, what they say, and the evidence."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple, TypeAlias

from opinionkit.answers.summary.impact import Impact
from opinionkit.answers.summary.quotes import Quote, Shortlists
from opinionkit.answers.themes.mentions import commonest_words, fewest_reviews, forms_of
from opinionkit.answers.trends.periods import Timeline
from opinionkit.answers.trends.trend import DECIMALS, Rise, rise
from opinionkit.store.scope import Scope

_FORMS = 8
_WORDS = 4
_SPECIFICS = 6

Names: TypeAlias = Mapping[int, tuple[str, list[str]]]
"""For the numbers of some themes, each one's name and forms."""


@dataclass(frozen=True)
class Specific:
    """One of the things that a theme's opinions name or, where they name none, say."""

    name: str
    reviews: int
    words: list[str]
    """What is most often said of it."""


@dataclass(frozen=True)
class AspectOpinion:
    """The praise of one theme, the criticism of it, or the requests about it."""

    aspect: str
    """The theme's name."""
    forms: list[str]
    """Its name, and the others that were merged with it."""
    reviews: int
    """How many reviews hold this opinion."""
    share: float
    """Of the reviews that could have."""
    sentences: int
    strength: float
    """The sentences' mean rating, or 0 if there are none."""
    opposed: int
    """How many reviews hold the opposite opinion."""
    words: list[str]
    """What is most often said of it."""
    examples: list[Quote]
    rise: Rise | None
    """For criticism, when it grew."""
    impact: Impact | None = None
    """For criticism, what it costs. None if too few reviews have stars."""
    specifics: list[Specific] = field(default_factory=list)


class Figures(NamedTuple):
    reviews: int = 0
    sentences: int = 0
    strength: float = 0.0
    whole: bool = False


class Tally:
    """Some mentions, which `total` reviews could have made, counted by theme and sign."""

    def __init__(self, scope: Scope, mentions: str, total: int) -> None:
        self.scope, self.mentions, self.total = scope, mentions, total
        found = scope.rows(
            f"""SELECT theme_number, sign, count(DISTINCT review), count(*), avg(rating),
                bool_or(whole) FROM {mentions} WHERE NOT again GROUP BY ALL"""
        )
        figures = {(theme, sign): Figures(*own) for theme, sign, *own in found}
        self.figures = defaultdict(Figures, figures)

    def ranked(self, sign: int, top: int, costs: Sequence[Impact] = ()) -> Names:
        """By their `costs` where those are known, and otherwise by the number of reviews."""
        ranks = sorted(
            (-costs[theme].stars if costs else 0, -figures.reviews, theme)
            for (theme, side), figures in self.figures.items()
            if side == sign and figures.reviews >= fewest_reviews(self.scope)
        )
        themes = {number: self.scope.tables.themes[number] for *_, number in ranks[:top]}
        return {number: (theme.name, forms_of(theme)) for number, theme in themes.items()}


class Listing(NamedTuple):
    """One side of some themes."""

    tally: Tally
    sign: int
    names: Names
    costs: Sequence[Impact] = ()
    with_rises: bool = False
    asking: bool = False
    """Whether a request makes a good quote."""


def detailed(timeline: Timeline, examples: int, *listings: Listing) -> list[list[AspectOpinion]]:
    """Of all the listings at once, since each query has its price."""
    scope, listed = timeline.scope, _under_headings(timeline.scope, listings)
    once = f"(FROM {listed} WHERE NOT again)"
    words = commonest_words(scope, once, "said", "heading", _WORDS)
    specifics = {} if scope.tables.nouns else _specifics(scope, listed)
    shortlists, headings, lists = Shortlists(scope, once, examples), count(), []
    for tally, sign, names, costs, with_rises, _ in listings:
        own = f"(FROM {tally.mentions} WHERE sign = -1)"
        hits, opinions = timeline.counts(own, list(names)) if with_rises else {}, []
        for (theme, (name, forms)), heading in zip(names.items(), headings, strict=False):
            reviews, sentences, strength, whole = tally.figures[theme, sign]
            grew = rise(timeline, name, hits[theme]) if with_rises else None
            days = timeline.days(grew.first, grew.last) if grew else range(0)
            opinions.append(
                AspectOpinion(
                    name,
                    forms[:_FORMS],
                    reviews,
                    round(reviews / max(tally.total, 1), DECIMALS),
                    sentences,
                    round(strength, DECIMALS),
                    tally.figures[theme, -sign].reviews,
                    words[heading],
                    shortlists.quotes(heading, days),
                    grew,
                    costs[theme] if costs and not whole else None,
                    specifics.get(heading, []),
                )
            )
        lists.append(opinions)
    return lists


def _under_headings(scope: Scope, listings: Sequence[Listing]) -> str:
    """Keep their mentions as one table, whose `heading` counts through the listings' themes."""
    headings = scope.keep(
        """SELECT unnest($owners::INTEGER[]) AS listing, unnest($themes::INTEGER[]) AS theme_number,
            unnest($signs::TINYINT[]) AS sign, unnest($asking::BOOLEAN[]) AS asking,
            unnest(range(len($themes))) AS heading""",
        owners=[number for number, it in enumerate(listings) for _ in it.names],
        themes=[theme for it in listings for theme in it.names],
        signs=[it.sign for it in listings for _ in it.names],
        asking=[it.asking for it in listings for _ in it.names],
    )
    parts = (
        f"""SELECT * REPLACE (request AND NOT asking AS request) FROM {it.tally.mentions}
        JOIN (FROM {headings} WHERE listing = {number}) USING (theme_number, sign)"""
        for number, it in enumerate(listings)
    )
    return scope.keep(" UNION ALL ".join(parts))


def _specifics(scope: Scope, listed: str) -> dict[int, list[Specific]]:
    named = f"""(
        SELECT opinion, review, heading, coalesce(named, said) AS name,
            coalesce(named_key, said_key) AS name_key,
            if(named IS NULL, NULL, said) AS said, said_key
        FROM {listed}
    )"""
    commonest = scope.keep(
        f"""SELECT heading, name_key, count(DISTINCT review) AS reviews,
            row_number() OVER (ORDER BY reviews DESC, min(opinion), heading) AS specific
        FROM {named} WHERE name_key IS NOT NULL GROUP BY heading, name_key HAVING reviews >= $least
        QUALIFY row_number() OVER (PARTITION BY heading ORDER BY reviews DESC, min(opinion))
            <= $top""",
        least=fewest_reviews(scope),
        top=_SPECIFICS,
    )
    own = f"({named} JOIN {commonest} USING (heading, name_key))"
    names = commonest_words(scope, own, "name", "specific", 1)
    words = commonest_words(scope, own, "said", "specific", _WORDS - 1)
    specifics = defaultdict(list)
    for it, heading, reviews in scope.rows(
        f"SELECT specific, heading, reviews FROM {commonest} ORDER BY 1"
    ):
        specifics[heading].append(Specific(names[it][0], reviews, words[it]))
    return specifics
