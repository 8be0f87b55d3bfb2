"""The reviews of one product or topic, or of the whole run, with their sentences and mentions."""

import difflib
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from opinionkit.answers.themes.mentions import mentions_of
from opinionkit.base.errors import OpinionKitError
from opinionkit.base.scale import document_polarity
from opinionkit.engine.opinions import Rows
from opinionkit.store.runs import Tables
from opinionkit_corpora import Polarity

Grouping: TypeAlias = Literal["product", "topic"]
Numbers: TypeAlias = NDArray[np.intp]

_NAMES_SUGGESTED = 5
_MANY_REVIEWS = 100
"""Among so many, what a single review says is more often a misreading than a finding."""
_TELLING_LENGTH = 50
"""In bytes, so that a Chinese character counts for three. Two people may write a shorter text."""


class Index:
    """A run's results, arranged so that the work on a few reviews does not grow with the rest."""

    def __init__(self, tables: Tables) -> None:
        self.scores, self.language = scores, language = tables.scores, tables.language
        self.mentions = mentions = tables.aspects or mentions_of(
            scores.opinions, scores.terms(), language
        )
        documents = scores.documents
        firsts: dict[object, int] = {}
        self.originals = np.array(
            [firsts.setdefault(_wording(it.text) or n, n) for n, it in enumerate(documents)], int
        )
        """For each document, the first that has the same words."""
        self.signs = scores.signs
        self.document_of = np.repeat(np.arange(len(documents)), scores.sentence_counts)
        """For each sentence."""
        self.sentence_starts = np.concatenate([[0], np.cumsum(scores.sentence_counts)])
        self.mentioned = mentions.rows["sentence"].astype(np.intp)
        """The sentence of each mention, as a plain array, which is searched without a copy."""
        self.mention_starts = np.searchsorted(self.mentioned, self.sentence_starts)
        self.days = np.array([d.date.toordinal() if d.date else 0 for d in documents])
        """Zero where there is no date."""
        self.is_positive = np.array([document_polarity(d) is Polarity.POSITIVE for d in documents])
        self.stars = np.array([d.rating for d in documents], float)
        self.groups = {"product": self._grouped("product"), "topic": self._grouped("topic")}
        """The documents of each product and topic, the largest first."""
        self.products = np.zeros(len(documents), np.intp)
        for number, members in enumerate(self.groups["product"].values(), 1):
            self.products[members] = number

    def scope(self, product: str | None = None, topic: str | None = None) -> "Scope":
        scope = Scope(self, np.arange(len(self.days)))
        if product is not None:
            product = self._known("product", product)
            scope = Scope(self, self.groups["product"][product], product)
        if topic is not None:
            topic = self._known("topic", topic)
            shared = np.intersect1d(scope.members, self.groups["topic"][topic])
            if not len(shared):
                raise OpinionKitError(f"No review of '{product}' has the topic '{topic}'.")
            scope = replace(scope, members=shared, topic=topic)
        return scope

    def text(self, sentence: int) -> str:
        start, end = self.scores.spans[sentence]
        return self.scores.documents[int(self.document_of[sentence])].text[start:end]

    def reviews_with(self, mentions: Rows) -> Numbers:
        return np.unique(self.document_of[mentions["sentence"]])

    def commonest_words(self, numbers: NDArray[np.int32], top: int) -> list[str]:
        """Of some mentions' `said` or `term`."""
        counts = Counter(numbers[numbers > 0].tolist())
        return [self.mentions.words[number] for number, _ in counts.most_common(top)]

    def _grouped(self, by: Grouping) -> dict[str, Numbers]:
        members = defaultdict(list)
        for number, document in enumerate(self.scores.documents):
            if name := getattr(document, by):
                members[name].append(number)
        largest_first = sorted(members, key=lambda name: -len(members[name]))
        return {name: np.array(members[name]) for name in largest_first}

    def _known(self, by: Grouping, name: str) -> str:
        """The name as the run has it, whichever letter case it was typed in."""
        groups = self.groups[by]
        if name in groups:
            return name
        if not groups:
            raise OpinionKitError(missing(by))
        typed = name.strip().casefold()
        alike = [known for known in groups if known.strip().casefold() == typed]
        if len(alike) == 1:
            return alike[0]
        near = [known for known in groups if typed in known.casefold()]
        near = near or difflib.get_close_matches(name, groups, cutoff=0.7)
        listed = ", ".join(f"'{known}'" for known in (near or list(groups))[:_NAMES_SUGGESTED])
        lead = "The nearest" if near else "The most reviewed"
        raise OpinionKitError(f"The run has no {by} '{name}'. {lead}: {listed}.")


def _wording(text: str) -> str:
    """A review's words, or nothing if they are too few to tell a copy by."""
    words = " ".join(text.casefold().split())
    return words if len(words.encode(errors="replace")) >= _TELLING_LENGTH else ""


def missing(field: str) -> str:
    """What to say of a run whose reviews lack a field."""
    return (
        f"No review has a {field}. If the input has such a column, repeat the run with "
        f"--column {field}=NAME."
    )


@dataclass(frozen=True)
class Scope:
    index: Index
    members: Numbers
    product: str | None = None
    topic: str | None = None

    @cached_property
    def documents(self) -> Numbers:
        """The members, with only the first of those that repeat each other word for word."""
        firsts = np.unique(self.index.originals[self.members], return_index=True)[1]
        return self.members[np.sort(firsts)]

    @cached_property
    def sentences(self) -> Numbers:
        return self._spread(self.index.sentence_starts)

    @cached_property
    def mention_numbers(self) -> Numbers:
        return self._spread(self.index.mention_starts)

    @cached_property
    def mentions(self) -> Rows:
        return self.index.mentions.rows[self.mention_numbers]

    @cached_property
    def parts(self) -> Rows:
        """The mentions that have a theme, without the verdicts on the whole."""
        parts: Rows = self.mentions[~self.mentions["whole"] & (self.mentions["aspect"] >= 0)]
        return parts

    @cached_property
    def criticised_themes(self) -> int:
        """How many a search for rises goes through: those with two complaints, and at least one."""
        counts = np.bincount(self.parts["aspect"][self.parts["sign"] < 0])
        return max(int((counts > 1).sum()), 1)

    def split(self, by: Grouping) -> list["Scope"]:
        """A scope for each product or topic within this one, the largest first."""
        inside = np.zeros(len(self.index.days), bool)
        inside[self.members] = True
        scopes = [
            Scope(
                self.index, own, *((name, self.topic) if by == "product" else (self.product, name))
            )
            for name, documents in self.index.groups[by].items()
            if len(own := documents[inside[documents]])
        ]
        return sorted(scopes, key=lambda scope: -len(scope.documents))

    def commonest(self, mentions: Rows, top: int | None, by: str = "aspect") -> list[Rows]:
        """Split mentions by a column, and keep the values that most reviews have."""
        size = len(self.index.days)
        reviews = self.index.document_of[mentions["sentence"]]
        pairs = np.unique(mentions[by].astype(np.int64) * size + reviews)
        values, counts = np.unique(pairs // size, return_counts=True)
        order = np.argsort(-counts, kind="stable")[:top]
        ranked = values[order[counts[order] > (len(self.documents) >= _MANY_REVIEWS)]]
        return [mentions[mentions[by] == value] for value in ranked]

    def _spread(self, starts: Numbers) -> Numbers:
        """All the rows of the documents, given where each document's rows start."""
        counts = starts[self.documents + 1] - starts[self.documents]
        shifts = starts[self.documents] - (np.cumsum(counts) - counts)
        rows: Numbers = np.arange(counts.sum()) + np.repeat(shifts, counts)
        return rows
