"""Opinions counted by theme."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from opinionkit.answers.summary.impact import Impact, impacts_in
from opinionkit.answers.summary.quotes import Quote, quotes
from opinionkit.answers.themes.scope import Scope
from opinionkit.answers.themes.search import Found
from opinionkit.answers.trends.periods import Timeline
from opinionkit.answers.trends.trend import DECIMALS, Rise, date_notes, once_a_sentence, rise
from opinionkit.engine.opinions import NO_THEME, Rows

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


def summarize(scope: Scope, top: int, examples: int) -> Summary:
    index, parts, timeline = scope.index, scope.parts, Timeline.of(scope)
    tally, total = _Tally(timeline, examples), len(scope.documents)
    in_positive = parts[index.is_positive[index.document_of[parts["sentence"]]]]
    positive_reviews = int(index.is_positive[scope.documents].sum())
    negative, other, positive = np.bincount(index.signs[scope.sentences] + 1, minlength=3).tolist()
    notes = date_notes(timeline)
    if not len(index.mentions.rows):
        notes.append("No expert of this run found what an opinion is about.")
    if duplicates := len(scope.members) - total:
        notes.append(f"Reviews that repeat another word for word, and count once: {duplicates:,}.")
    return Summary(
        scope.product,
        scope.topic,
        total,
        positive,
        other,
        negative,
        tally.ranked(parts, -1, top, total, in_depth=True),
        tally.ranked(parts, +1, top, total),
        tally.ranked(in_positive, -1, top, positive_reviews),
        _whole_names(scope),
        notes,
        tally.ranked(requests(scope), -1, top, total, asking=True),
        duplicates,
    )


def requests(scope: Scope) -> Rows:
    """What is wanted counts as a complaint. Praise in the same sentence is of something else."""
    rows = scope.mentions[scope.index.scores.opinions.requests[scope.mentions["sentence"]]]
    rows = rows[(rows["sign"] < 0) | ~np.isin(rows["sentence"], rows["sentence"][rows["sign"] < 0])]
    rows["sign"] = -1
    themed: Rows = rows[rows["aspect"] != NO_THEME]
    return themed


def _whole_names(scope: Scope) -> list[str]:
    """Without those, such as "item", that fit anything."""
    words, generic = scope.index.mentions.words, scope.index.language.words("whole_nouns")
    named = scope.mentions[scope.mentions["whole"] & (scope.mentions["term"] > 0)]
    commonest = scope.commonest(named, _WHOLES + len(generic), by="term")
    names = (words[rows["term"][0]] for rows in commonest)
    return [name for name in names if name not in generic][:_WHOLES]


def answer(scope: Scope, question: str, found: Found, examples: int) -> Answer:
    name, forms, mentions, _ = found
    timeline, total = Timeline.of(scope), len(scope.documents)
    tally = _Tally(timeline, examples)
    praised = tally.opinion(found, +1, total)
    criticised = tally.opinion(found, -1, total, in_depth=True)
    sides = praised.reviews + criticised.reviews
    notes = date_notes(timeline)
    if not len(mentions):
        notes = [f"No sentence speaks of '{name}'."]
    elif not forms:
        notes.append(f"'{name}' is not a theme here, so these are the sentences with its words.")
    return Answer(
        question,
        name,
        scope.product,
        scope.topic,
        len(scope.index.reviews_with(mentions)),
        round((praised.reviews - criticised.reviews) / sides, DECIMALS) if sides else None,
        praised,
        criticised,
        notes,
    )


@dataclass(frozen=True)
class _Tally:
    timeline: Timeline
    examples: int
    quoted: list[int] = field(default_factory=list)
    """The sentences that stand for an earlier theme."""

    def ranked(
        self,
        mentions: Rows,
        sign: int,
        top: int,
        total: int,
        in_depth: bool = False,
        asking: bool = False,
    ) -> list[AspectOpinion]:
        """By impact where that is known, and otherwise by the number of reviews."""
        scope, opinions = self.timeline.scope, []
        costs = self._impacts if in_depth else []
        commonest = scope.commonest(mentions[mentions["sign"] == sign], None if costs else top)
        themes = [int(rows["aspect"][0]) for rows in commonest]
        for theme in sorted(themes, key=lambda it: -costs[it].stars if costs else 0)[:top]:
            forms = scope.index.mentions.forms[theme]
            found = Found(forms[0], forms, mentions[mentions["aspect"] == theme], theme)
            opinions.append(self.opinion(found, sign, total, in_depth, asking))
        return opinions

    def opinion(
        self, found: Found, sign: int, total: int, in_depth: bool = False, asking: bool = False
    ) -> AspectOpinion:
        """`in_depth` adds its rise and its impact."""
        index, (name, forms, mentions, theme) = self.timeline.scope.index, found
        own = mentions[mentions["sign"] == sign]
        rows = once_a_sentence(own)
        reviews = len(index.reviews_with(rows))
        grew = rise(self.timeline, name, rows) if in_depth else None
        costed = in_depth and theme != NO_THEME and self._impacts and not rows["whole"].any()
        return AspectOpinion(
            name,
            forms[:_FORMS],
            reviews,
            round(reviews / total, DECIMALS),
            len(rows),
            round(float(rows["rating"].mean()), DECIMALS) if len(rows) else 0.0,
            len(index.reviews_with(mentions[mentions["sign"] == -sign])),
            index.commonest_words(rows["said"], _WORDS),
            self._quotes(rows, grew, asking),
            grew,
            self._impacts[theme] if costed else None,
            self._specifics(own) if index.scores.opinions.themes else [],
        )

    @cached_property
    def _impacts(self) -> list[Impact]:
        return impacts_in(self.timeline.scope)

    def _specifics(self, mentions: Rows) -> list[Specific]:
        scope, named = self.timeline.scope, mentions.copy()
        implied = mentions["term"] == 0
        named["term"][implied], named["said"][implied] = mentions["said"][implied], 0
        return [
            Specific(
                scope.index.mentions.words[rows["term"][0]],
                len(scope.index.reviews_with(rows)),
                scope.index.commonest_words(rows["said"], _WORDS - 1),
            )
            for rows in scope.commonest(named[named["term"] > 0], _SPECIFICS, by="term")
        ]

    def _quotes(self, mentions: Rows, grew: Rise | None, asking: bool) -> list[Quote]:
        index = self.timeline.scope.index
        favour = np.where(np.isin(mentions["sentence"], self.quoted), -1.0, 0.0)
        if not asking:
            favour -= index.scores.opinions.requests[mentions["sentence"]]
        if grew:
            favour += 0.5 * self._during(grew, mentions)
        chosen = quotes(index, mentions, self.examples, favour)
        self.quoted.extend(quote.row for quote in chosen)
        return chosen

    def _during(self, grew: Rise, mentions: Rows) -> NDArray[np.bool_]:
        timeline = self.timeline
        places = timeline.place(timeline.scope.index.document_of[mentions["sentence"]])
        first, last = map(timeline.labels.index, (grew.first, grew.last))
        return (places >= first) & (places <= last)
