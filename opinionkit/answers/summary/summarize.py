"""Opinions counted by theme."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from opinionkit.answers.summary.impact import Impact, impacts_in
from opinionkit.answers.summary.quotes import Quote, Shortlists
from opinionkit.answers.themes.mentions import (
    PART,
    commonest_words,
    fewest_reviews,
    forms_of,
    mentions_in,
)
from opinionkit.answers.themes.search import Found
from opinionkit.answers.trends.periods import Timeline
from opinionkit.answers.trends.trend import DECIMALS, Rise, date_notes, rise
from opinionkit.engine.opinions import NO_THEME
from opinionkit.store.scope import Scope

_FORMS = 8
_WORDS = 4
_WHOLES = 3
_SPECIFICS = 6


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


@dataclass(frozen=True)
class Summary:
    """What reviews criticise and praise. Get one from `Run.summarize`."""

    product: str | None
    topic: str | None
    reviews: int
    positive: int
    """With `other` and `negative`, counts of sentences."""
    other: int
    negative: int
    criticised: list[AspectOpinion]
    praised: list[AspectOpinion]
    criticised_in_positive_reviews: list[AspectOpinion]
    wholes: list[str]
    """Names of the reviewed thing itself, which the lists leave out."""
    notes: list[str]
    """What the run lacks for a full answer."""
    requested: list[AspectOpinion] = field(default_factory=list)
    """The sentences that ask for something, by theme."""
    duplicates: int = 0
    """How many more reviews repeat another word for word, and are not counted."""
    where: dict[str, list[str]] = field(default_factory=dict)
    """With `since` and `until`, which reviews it is about."""
    since: datetime.date | None = None
    until: datetime.date | None = None


@dataclass(frozen=True)
class Answer:
    """What reviews say of one thing."""

    question: str
    aspect: str
    product: str | None
    topic: str | None
    reviews: int
    """How many speak of it, with an opinion or without."""
    balance: float | None
    """From -1, if all that take a side criticise it, to +1. None if none does."""
    praised: AspectOpinion
    criticised: AspectOpinion
    notes: list[str]
    where: dict[str, list[str]] = field(default_factory=dict)
    """With `since` and `until`, which reviews it is about."""
    since: datetime.date | None = None
    until: datetime.date | None = None


def summarize(scope: Scope, top: int, examples: int) -> Summary:
    mentions, timeline = mentions_in(scope), Timeline.of(scope)
    tally, total = _Tally(timeline, examples), scope.reviews
    parts = tally.count(f"(FROM {mentions} WHERE {PART})")
    in_positive = tally.count(f"(FROM {mentions} WHERE {PART} AND review_sign = 1)")
    ((positive_reviews,),) = scope.rows("SELECT count(*) FROM documents WHERE sign = 1")
    signs = Counter(dict(scope.rows("SELECT sign, count(*) FROM sentences GROUP BY sign")))
    notes = date_notes(timeline)
    if not scope.tables.manifest.count("opinions"):
        notes.append("No expert of this run found what an opinion is about.")
    return Summary(
        reviews=total,
        positive=signs[1],
        other=signs[0],
        negative=signs[-1],
        criticised=tally.ranked(parts, -1, top, total, in_depth=True),
        praised=tally.ranked(parts, +1, top, total),
        criticised_in_positive_reviews=tally.ranked(in_positive, -1, top, positive_reviews),
        wholes=_whole_names(scope, mentions),
        notes=[*notes, *scope.notes],
        requested=tally.ranked(tally.count(_requests(mentions)), -1, top, total, asking=True),
        duplicates=scope.left_out["repeat"],
        **scope.filter.arguments,
    )


def _requests(mentions: str) -> str:
    """What is wanted counts as a complaint. Praise in the same sentence is of something else."""
    return f"""(
        SELECT * REPLACE (-1 AS sign) FROM {mentions} WHERE request AND theme_number >= 0
        AND (sign < 0 OR sentence NOT IN (
            SELECT sentence FROM {mentions} WHERE request AND sign < 0
        ))
    )"""


def _whole_names(scope: Scope, mentions: str) -> list[str]:
    """Without those, such as "item", that fit anything."""
    generic = scope.tables.language.words("whole_nouns")
    named = f"(FROM {mentions} WHERE whole AND named_key IS NOT NULL)"
    commonest = scope.rows(
        f"""SELECT named_key FROM {named} GROUP BY named_key HAVING count(DISTINCT review) >= $least
        ORDER BY count(DISTINCT review) DESC, min(theme_number), min(opinion) LIMIT $top""",
        least=fewest_reviews(scope),
        top=_WHOLES + len(generic),
    )
    spellings = commonest_words(scope, named, "named", "named_key", 1)
    names = (spellings[key][0] for (key,) in commonest)
    return [name for name in names if name not in generic][:_WHOLES]


def answer(scope: Scope, question: str, found: Found, examples: int) -> Answer:
    name, forms, mentions, theme = found
    timeline = Timeline.of(scope)
    tally, names = _Tally(timeline, examples), {theme: (name, forms)}
    counted = tally.count(mentions)
    (praised,) = tally.opinions(counted, +1, names, scope.reviews)
    (criticised,) = tally.opinions(counted, -1, names, scope.reviews, in_depth=True)
    ((reviews,),) = scope.rows(f"SELECT count(DISTINCT review) FROM {mentions}")
    sides = praised.reviews + criticised.reviews
    notes = date_notes(timeline)
    if not reviews:
        notes = [f"No sentence speaks of '{name}'."]
    elif not forms:
        notes.append(f"'{name}' is not a theme here, so these are the sentences with its words.")
    return Answer(
        question=question,
        aspect=name,
        reviews=reviews,
        balance=round((praised.reviews - criticised.reviews) / sides, DECIMALS) if sides else None,
        praised=praised,
        criticised=criticised,
        notes=[*notes, *scope.notes],
        **scope.filter.arguments,
    )


class _Figures(NamedTuple):
    reviews: int = 0
    sentences: int = 0
    strength: float = 0.0
    whole: bool = False


class _Counted(NamedTuple):
    mentions: str
    figures: defaultdict[tuple[int, int], _Figures]
    """By theme and sign."""


@dataclass(frozen=True)
class _Tally:
    timeline: Timeline
    examples: int
    quoted: list[int] = field(default_factory=list)
    """The sentences that stand for an earlier theme."""

    @property
    def scope(self) -> Scope:
        return self.timeline.scope

    def count(self, mentions: str) -> _Counted:
        found = self.scope.rows(
            f"""SELECT theme_number, sign, count(DISTINCT review), count(*), avg(rating),
                bool_or(whole) FROM {mentions} WHERE NOT again GROUP BY ALL ORDER BY theme_number"""
        )
        figures = {(theme, sign): _Figures(*own) for theme, sign, *own in found}
        return _Counted(mentions, defaultdict(_Figures, figures))

    def ranked(
        self,
        counted: _Counted,
        sign: int,
        top: int,
        total: int,
        in_depth: bool = False,
        asking: bool = False,
    ) -> list[AspectOpinion]:
        """By impact where that is known, and otherwise by the number of reviews."""
        costs, least = self._impacts if in_depth else [], fewest_reviews(self.scope)
        ranks = sorted(
            (-costs[theme].stars if costs else 0, -figures.reviews, theme)
            for (theme, side), figures in counted.figures.items()
            if side == sign and figures.reviews >= least
        )
        themes = {number: self.scope.tables.themes[number] for *_, number in ranks[:top]}
        names = {number: (theme.name, forms_of(theme)) for number, theme in themes.items()}
        return self.opinions(counted, sign, names, total, in_depth, asking) if names else []

    def opinions(
        self,
        counted: _Counted,
        sign: int,
        names: Mapping[int, tuple[str, list[str]]],
        total: int,
        in_depth: bool = False,
        asking: bool = False,
    ) -> list[AspectOpinion]:
        """For each theme that has a name and forms here. `in_depth` adds its rise and impact."""
        scope, themes, opinions = self.scope, list(names), []
        own = f"(FROM {counted.mentions} WHERE sign {'<' if sign < 0 else '>'} 0)"
        once = f"(FROM {own} WHERE NOT again)"
        words = commonest_words(scope, once, "said", "theme_number", _WORDS)
        specifics = {} if scope.tables.nouns else self._specifics(own, themes)
        shortlists = Shortlists(scope, once, themes, self.examples, asking)
        hits = self.timeline.counts(own, themes) if in_depth else {}
        for theme, (name, forms) in names.items():
            reviews, sentences, strength, whole = counted.figures[theme, sign]
            grew = rise(self.timeline, name, hits[theme]) if in_depth else None
            days = self.timeline.days(grew.first, grew.last) if grew else range(0)
            quotes = shortlists.quotes(theme, self.quoted, days)
            self.quoted.extend(quote.row for quote in quotes)
            costed = in_depth and theme != NO_THEME and self._impacts and not whole
            opinions.append(
                AspectOpinion(
                    name,
                    forms[:_FORMS],
                    reviews,
                    round(reviews / max(total, 1), DECIMALS),
                    sentences,
                    round(strength, DECIMALS),
                    counted.figures[theme, -sign].reviews,
                    words[theme],
                    quotes,
                    grew,
                    self._impacts[theme] if costed else None,
                    specifics.get(theme, []),
                )
            )
        return opinions

    @cached_property
    def _impacts(self) -> list[Impact]:
        return impacts_in(self.scope)

    def _specifics(self, mentions: str, themes: list[int]) -> dict[int, list[Specific]]:
        scope = self.scope
        named = f"""(
            SELECT opinion, review, theme_number, coalesce(named, said) AS name,
                coalesce(named_key, said_key) AS name_key,
                if(named IS NULL, NULL, said) AS said, said_key
            FROM {mentions}
        )"""
        commonest = scope.keep(
            f"""SELECT theme_number, name_key, count(DISTINCT review) AS reviews,
                row_number() OVER (
                    PARTITION BY theme_number ORDER BY reviews DESC, min(opinion)
                ) AS place
            FROM {named} WHERE theme_number IN $themes AND name_key IS NOT NULL
            GROUP BY theme_number, name_key HAVING reviews >= $least QUALIFY place <= $top""",
            themes=themes,
            least=fewest_reviews(scope),
            top=_SPECIFICS,
        )
        own = f"({named} SEMI JOIN {commonest} USING (theme_number, name_key))"
        group = "(theme_number, name_key)"
        names = commonest_words(scope, own, "name", group, 1)
        words = commonest_words(scope, own, "said", group, _WORDS - 1)
        specifics = defaultdict(list)
        for key, reviews in scope.rows(f"SELECT {group}, reviews FROM {commonest} ORDER BY place"):
            specifics[key[0]].append(Specific(names[key][0], reviews, words[key]))
        return specifics
