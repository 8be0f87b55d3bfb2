"""A summary of some reviews, and the answer to one question about them."""

import datetime
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from opinionkit.answers.groups.net_score import NetScore, net_score
from opinionkit.answers.summary.impact import impacts_in
from opinionkit.answers.summary.tally import AspectOpinion, Listing, Tally, detailed
from opinionkit.answers.themes.mentions import PART, commonest_words, fewest_reviews, mentions_in
from opinionkit.answers.themes.search import Found
from opinionkit.answers.trends.periods import Timeline
from opinionkit.answers.trends.trend import DECIMALS, date_notes
from opinionkit.base.tabular import Grid, Tabular
from opinionkit.engine.opinions import NO_THEME
from opinionkit.store.scope import Scope

_WHOLES = 3


@dataclass(frozen=True)
class Summary(Tabular):
    """What reviews criticise and praise."""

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
    since: datetime.date | None = None
    until: datetime.date | None = None
    net_score: NetScore | None = None
    """None unless some reviews have an answer from 0 to 10."""

    def _grid(self) -> Grid:
        lists = "criticised", "praised", "criticised_in_positive_reviews", "requested"
        return _grid_of((side, it) for side in lists for it in getattr(self, side))


@dataclass(frozen=True)
class Answer(Tabular):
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
    since: datetime.date | None = None
    until: datetime.date | None = None

    def _grid(self) -> Grid:
        return _grid_of([("criticised", self.criticised), ("praised", self.praised)])


def _grid_of(opinions: Iterable[tuple[str, AspectOpinion]]) -> Grid:
    columns = "side theme reviews share sentences strength impact words example"
    rows = (
        [
            *(side, it.aspect, it.reviews, it.share, it.sentences, it.strength),
            *(
                it.impact and it.impact.stars,
                it.words,
                it.examples[0].text if it.examples else None,
            ),
        ]
        for side, it in opinions
    )
    return Grid(columns.split(), rows)


def summarize(scope: Scope, top: int, examples: int) -> Summary:
    mentions = mentions_in(scope)
    timeline, total = Timeline.of(scope, opinions=mentions), scope.reviews
    ((positive_reviews,),) = scope.rows("SELECT count(*) FROM counted WHERE sign = 1")
    parts = Tally(scope, f"(FROM {mentions} WHERE {PART})", total)
    in_positive = Tally(scope, f"(FROM {parts.mentions} WHERE review_sign = 1)", positive_reviews)
    asked = Tally(scope, _requests(mentions), total)
    costs = impacts_in(scope, mentions)
    criticised, praised, hidden, requested = detailed(
        timeline,
        examples,
        Listing(parts, -1, parts.ranked(-1, top, costs), costs, with_rises=True),
        Listing(parts, +1, parts.ranked(+1, top)),
        Listing(in_positive, -1, in_positive.ranked(-1, top)),
        Listing(asked, -1, asked.ranked(-1, top), asking=True),
    )
    signs = Counter(dict(scope.rows("SELECT sign, count(*) FROM sentences GROUP BY sign")))
    notes = date_notes(timeline)
    if not scope.tables.manifest.count("opinions"):
        notes.append("No expert of this run found what an opinion is about.")
    return Summary(
        reviews=total,
        positive=signs[1],
        other=signs[0],
        negative=signs[-1],
        criticised=criticised,
        praised=praised,
        criticised_in_positive_reviews=hidden,
        wholes=_whole_names(scope, mentions),
        notes=[*notes, *scope.notes],
        requested=requested,
        duplicates=scope.left_out["repeat"],
        net_score=net_score(scope),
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
    timeline, names = Timeline.of(scope), {theme: (name, forms)}
    tally, costs = (
        Tally(scope, mentions, scope.reviews),
        [] if theme == NO_THEME else impacts_in(scope),
    )
    (praised,), (criticised,) = detailed(
        timeline,
        examples,
        Listing(tally, +1, names),
        Listing(tally, -1, names, costs, with_rises=True),
    )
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
