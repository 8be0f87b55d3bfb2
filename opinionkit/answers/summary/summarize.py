"""Opinions counted by aspect."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from opinionkit.answers.aspects.scope import Scope
from opinionkit.answers.aspects.search import search
from opinionkit.answers.summary.quotes import Quote, quotes
from opinionkit.answers.trends.periods import Timeline
from opinionkit.answers.trends.trend import DECIMALS, Rise, date_notes, once_a_sentence, rise
from opinionkit.store.mentions import Rows

_FORMS = 8
_WORDS = 4
_WHOLES = 3


@dataclass(frozen=True)
class AspectOpinion:
    """The praise of one aspect, or the criticism of it."""

    aspect: str
    forms: list[str]
    """The commonest of the inflections and synonyms that were merged."""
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
    tally = _Tally(timeline, examples)
    in_positive = parts[index.is_positive[index.document_of[parts["sentence"]]]]
    positive_reviews = int(index.is_positive[scope.documents].sum())
    negative, other, positive = np.bincount(index.signs[scope.sentences] + 1, minlength=3).tolist()
    notes = date_notes(timeline)
    if not index.mentions.language.words("subject_labels"):
        notes.append("The language file names no dependency labels, so few aspects are found.")
    return Summary(
        scope.product,
        scope.topic,
        len(scope.documents),
        positive,
        other,
        negative,
        tally.ranked(parts, -1, top, len(scope.documents), timed=True),
        tally.ranked(parts, +1, top, len(scope.documents)),
        tally.ranked(in_positive, -1, top, positive_reviews),
        _whole_names(scope),
        notes,
    )


def _whole_names(scope: Scope) -> list[str]:
    """Without those, such as "item", that fit anything."""
    mentions = scope.index.mentions
    generic = mentions.language.words("whole_nouns")
    wholes = scope.commonest(scope.mentions[scope.mentions["whole"]], _WHOLES + len(generic))
    forms = (mentions.forms[rows["aspect"][0]] for rows in wholes)
    return [own[0] for own in forms if generic.isdisjoint(own)][:_WHOLES]


def answer(scope: Scope, question: str, examples: int) -> Answer:
    name, forms, mentions = search(scope, question)
    timeline, total = Timeline.of(scope), len(scope.documents)
    tally = _Tally(timeline, examples)
    praised = tally.opinion(name, forms, mentions, +1, total, timed=False)
    criticised = tally.opinion(name, forms, mentions, -1, total, timed=True)
    sides = praised.reviews + criticised.reviews
    notes = date_notes(timeline)
    if not len(mentions):
        notes = [f"No sentence speaks of '{name}'."]
    elif not forms:
        notes.append(f"'{name}' is not an aspect here, so these are the sentences with its words.")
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
    """The sentences that stand for an earlier aspect."""

    def ranked(
        self, mentions: Rows, sign: int, top: int, total: int, timed: bool = False
    ) -> list[AspectOpinion]:
        scope, opinions = self.timeline.scope, []
        for rows in scope.commonest(mentions[mentions["sign"] == sign], top):
            aspect = rows["aspect"][0]
            forms, own = scope.index.mentions.forms[aspect], mentions[mentions["aspect"] == aspect]
            opinions.append(self.opinion(forms[0], forms, own, sign, total, timed))
        return opinions

    def opinion(
        self, name: str, forms: list[str], mentions: Rows, sign: int, total: int, timed: bool
    ) -> AspectOpinion:
        index = self.timeline.scope.index
        rows = once_a_sentence(mentions[mentions["sign"] == sign])
        reviews = len(index.reviews_with(rows))
        said = Counter(rows["said"][rows["said"] > 0].tolist())
        grew = rise(self.timeline, name, rows) if timed else None
        return AspectOpinion(
            name,
            forms[:_FORMS],
            reviews,
            round(reviews / total, DECIMALS),
            len(rows),
            round(float(rows["rating"].mean()), DECIMALS) if len(rows) else 0.0,
            len(index.reviews_with(mentions[mentions["sign"] == -sign])),
            [index.mentions.words[word] for word, _ in said.most_common(_WORDS)],
            self._quotes(rows, grew),
            grew,
        )

    def _quotes(self, mentions: Rows, grew: Rise | None) -> list[Quote]:
        favour = np.where(np.isin(mentions["sentence"], self.quoted), -1.0, 0.0)
        if grew and grew.clear:
            favour += 0.5 * self._during(grew, mentions)
        chosen = quotes(self.timeline.scope.index, mentions, self.examples, favour)
        self.quoted.extend(quote.row for quote in chosen)
        return chosen

    def _during(self, grew: Rise, mentions: Rows) -> NDArray[np.bool_]:
        timeline = self.timeline
        places = timeline.place(timeline.scope.index.document_of[mentions["sentence"]])
        first, last = map(timeline.labels.index, (grew.first, grew.last))
        return (places >= first) & (places <= last)
