"""Alerts: the complaints that stand out among the latest reviews, with their evidence."""

import datetime
from collections import Counter
from dataclasses import dataclass, fields, replace
from itertools import islice
from typing import Literal

import numpy as np
from scipy import sparse

from opinionkit.answers.alerts.complaints import Complaints, Description, Said
from opinionkit.answers.alerts.latest import Latest, latest_in
from opinionkit.answers.alerts.scan import Candidates, standouts
from opinionkit.answers.summary.quotes import Quote, best_quotes
from opinionkit.answers.themes.mentions import COMPLAINT
from opinionkit.answers.trends.statistics import share_interval
from opinionkit.answers.trends.trend import DECIMALS
from opinionkit.base.scale import Numbers
from opinionkit.base.tabular import Grid, Tabular
from opinionkit.engine.filing import Filer
from opinionkit.store.scope import Scope

_SUBJECTS, _WORDS, _THEMES = (100, 0.012), (30, 0.005), (3, 0.003)
"""The odds and the level of each search. The levels add up to one false alarm in fifty runs."""
_MEMBER = 0.3
"""A review that belongs to a subject this surely is counted in it."""
_FEWEST_REVIEWS, _MOST_ALERTS, _NEW = 3, 10, 10
_NESTED = "products", "documents", "examples"


@dataclass(frozen=True)
class Alert:
    """A complaint that is far commoner in the latest reviews than before."""

    name: str
    """A theme's name, or the complaint's own words."""
    kind: Literal["new", "rising"]
    """It is new if it is at least ten times as common as before."""
    theme: str | None
    """The theme that most of it is filed under, if there is one."""
    words: list[str]
    since: datetime.date | None
    """The first day of the reviews that it is counted in."""
    reviews: int
    share: float
    earlier_reviews: int
    earlier_share: float
    products: dict[str, int]
    documents: list[str]
    """The ids of the latest reviews that make it."""
    examples: list[Quote]


@dataclass(frozen=True)
class Alerts(Tabular):
    """What is new or rising."""

    latest: int
    """With `earlier`, how many reviews were searched."""
    earlier: int
    added: bool
    """Whether the latest are those of the last `add`. Otherwise their dates tell."""
    since: datetime.date | None
    """With `until`, the dates of the latest."""
    until: datetime.date | None
    alerts: list[Alert]
    """The sharpest first."""
    notes: list[str]

    def _grid(self) -> Grid:
        columns = [it.name for it in fields(Alert) if it.name not in _NESTED]
        quoted = (alert.examples[0].text if alert.examples else None for alert in self.alerts)
        rows = zip(Grid.of(self.alerts, columns).rows, quoted, strict=True)
        return Grid([*columns, "example"], ([*row, text] for row, text in rows))


def alerts(scope: Scope, filer: Filer, examples: int = 3) -> Alerts:
    """The filter's `since` says where the latest reviews begin, and leaves out no earlier one."""
    since, scope = scope.filter.since, replace(scope, filter=replace(scope.filter, since=None))
    latest = latest_in(scope, since)
    count = max(latest.windows, default=0)
    found = _Search(scope, latest, filer, examples).alerts() if count else []
    dates = [*filter(None, latest.dates[:count])]
    return Alerts(
        count,
        len(latest.reviews) - count,
        latest.added,
        min(dates, default=None),
        max(dates, default=None),
        found,
        [*dict.fromkeys([*scope.notes, *latest.notes])],
    )


class _Search:
    def __init__(self, scope: Scope, latest: Latest, filer: Filer, examples: int) -> None:
        self._scope, self._latest, self._examples = scope, latest, examples
        reviews = latest.reviews.tolist()
        self._places = scope.keep(
            "SELECT unnest($reviews) AS review, unnest(range(len($reviews))) AS place",
            reviews=reviews,
        )
        sentences = scope.stream(
            f"""SELECT place, sentence, rating, text, coalesce(words, '')
            FROM run.sentences JOIN {self._places} USING (review) LEFT JOIN (
                SELECT sentence, string_agg(concat_ws(' ', term, phrase), ' ') AS words
                FROM run.opinions JOIN {self._places} USING (review) WHERE sign = -1
                GROUP BY sentence
            ) USING (sentence) ORDER BY sentence"""
        )
        self._complaints = Complaints([*map(Said._make, sentences)], len(reviews), filer)

    def alerts(self) -> list[Alert]:
        subjects, themes = self._complaints.subjects(), self._themes()
        spellings, words = self._complaints.words()
        # Longer complaints hold more of every word. More complaints under a theme are news.
        lengths = self._complaints.lengths()
        families = [
            Candidates(self._complaints.weighed(subjects), lengths, *_SUBJECTS),
            Candidates(words, lengths, *_WORDS),
            Candidates(themes, np.zeros_like(lengths), *_THEMES),
        ]
        found, told = [], set[int]()
        for family, row, window in islice(standouts(families, self._latest.windows), _MOST_ALERTS):
            sets = (subjects, words, themes)[family]
            members = np.flatnonzero(sets[[row]].toarray() >= _MEMBER)
            late, early = members[members < window], int((members >= window).sum())
            sizes = np.array([window, len(self._latest.reviews) - window])
            low, high = share_interval(np.array([len(late), early]), sizes)
            fresh = len({*late} - told) >= max(_FEWEST_REVIEWS, len(late) / 2)
            if fresh and low[0] > high[1]:
                told.update(late)
                theme = self._scope.tables.themes[row].name if sets is themes else None
                word = spellings[row] if sets is words else ""
                found.append((low[0] / high[1], self._alert(late, early, window, theme, word)))
        return [alert for _, alert in sorted(found, key=lambda it: -it[0])]

    def _themes(self) -> sparse.csr_array:
        found = self._scope.arrays(
            f"""SELECT DISTINCT theme_number, place FROM run.opinions
            JOIN {self._places} USING (review) WHERE {COMPLAINT}"""
        )
        places = found["theme_number"], found["place"]
        shape = len(self._scope.tables.themes), len(self._latest.reviews)
        return sparse.csr_array((np.ones(len(places[0]), np.float32), places), shape)

    def _alert(self, late: Numbers, early: int, window: int, theme: str | None, word: str) -> Alert:
        scope, reviews = self._scope, self._latest.reviews[late].tolist()
        share, before = len(late) / window, early / (len(self._latest.reviews) - window)
        documents = scope.rows(
            "SELECT id, product FROM run.documents WHERE review IN $reviews ORDER BY review",
            reviews=reviews,
        )
        if theme is None:
            description = self._complaints.describe(late, word)
            name, words, quotes = description.words[0], description.words, self._quotes(description)
            theme = self._usual_theme(description)
        else:
            own = "review IN $reviews AND theme = $theme AND sign = -1"
            named = scope.rows(
                f"""SELECT min(named) FROM run.opinions WHERE {own} AND named IS NOT NULL
                GROUP BY named_key ORDER BY count(*) DESC, 1 LIMIT 5""",
                reviews=reviews,
                theme=theme,
            )
            name, words = theme, [word for (word,) in named]
            quotes = best_quotes(scope, own, self._examples, reviews=reviews, theme=theme)
        return Alert(
            name,
            "new" if share >= _NEW * before else "rising",
            theme,
            words,
            min(filter(None, self._latest.dates[:window]), default=None),
            len(late),
            round(share, DECIMALS),
            early,
            round(before, DECIMALS),
            dict(Counter(product for _, product in documents if product).most_common()),
            [document for document, _ in documents],
            quotes,
        )

    def _quotes(self, description: Description) -> list[Quote]:
        spans = dict(description.sentences[: self._examples])
        found = self._scope.rows(
            """SELECT id, index, sentence, s.text, s.rating, d.rating, date
            FROM run.sentences s JOIN run.documents d USING (review)
            WHERE sentence IN $rows ORDER BY list_position($rows, sentence)""",
            rows=list(spans),
        )
        return [
            Quote(document, index, row, text, spans[row], round(rating, DECIMALS), stars, date)
            for document, index, row, text, rating, stars, date in found
        ]

    def _usual_theme(self, description: Description) -> str | None:
        found = self._scope.rows(
            f"""SELECT theme FROM run.opinions WHERE sentence IN $rows AND {COMPLAINT}
            GROUP BY theme HAVING 2 * count(DISTINCT sentence) > len($rows)
            ORDER BY count(*) DESC, theme LIMIT 1""",
            rows=[row for row, _ in description.sentences],
        )
        return str(found[0][0]) if found else None
