"""The text of a page's first reviews, with all that is needed to mark and explain it."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from opinionkit.answers.explanation.plain_parts import plain_parts
from opinionkit.answers.explanation.reasons import REASONS, reason_for
from opinionkit.answers.summary.quotes import merits
from opinionkit.answers.themes.mentions import mentions_in
from opinionkit.mem.strength import STRENGTH
from opinionkit.report.facts import Facts
from opinionkit.report.packing import Block

BLOCK_CHARACTERS, _MOST_CHARACTERS = 400_000, 36_000_000
"""More would not fit a page, however well it compresses."""
_REVIEW_CHARACTERS, _SENTENCE_CHARACTERS = 40, 15
"""What each weighs beside its text."""
_MAX_TITLE_LENGTH = 300
_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)


class Texts:
    def __init__(self, facts: Facts) -> None:
        self._scope = scope = facts.scope
        self._first_sentences = _starts(facts.reviews["sentences"])
        self._first_opinions = _starts(facts.sentences["opinions"])[self._first_sentences]
        weights = _starts(facts.sentences["length"] + _SENTENCE_CHARACTERS)[self._first_sentences]
        weights += _REVIEW_CHARACTERS * np.arange(len(weights))
        count = int(np.searchsorted(weights[1:], _MOST_CHARACTERS, "right"))
        firsts = np.unique(weights[:count] // BLOCK_CHARACTERS, return_index=True)[1]
        self._cuts = [0, *firsts[1:].tolist(), count]
        self._places = scope.keep(f"FROM {facts.places} WHERE place < $count", count=count)
        self._spans, self._sentences, self.parts = self._explained()
        self._opinions = self._marks()

    def blocks(self) -> Iterator[Block]:
        """Each for some more reviews, in the page's order. There is at least one."""
        documents = self._scope.stream(
            f"""SELECT id, coalesce(title[:{_MAX_TITLE_LENGTH}], ''), text, p.sentences
            FROM run.documents JOIN {self._places} p USING (review) ORDER BY place"""
        )
        for first, stop in pairwise(self._cuts):
            sentences = slice(*self._first_sentences[[first, stop]])
            opinions = slice(*self._first_opinions[[first, stop]])
            yield {
                **_cut(islice(documents, stop - first), self._spans[sentences]),
                **{name: column[sentences] for name, column in self._sentences.items()},
                **{name: column[opinions] for name, column in self._opinions.items()},
            }

    def _explained(self) -> tuple[NDArray[Any], dict[str, NDArray[Any]], list[str]]:
        """The sentences' spans, their columns, and the names of their ratings' parts."""
        scope, config = self._scope, self._scope.tables.config
        table = scope.keep(
            f"""SELECT place, sentence, start, "end", sign, rating, contributions,
                round(20 * greatest(p_negative, p_other, p_positive))::TINYINT AS sureness
            FROM run.sentences JOIN {self._places} USING (review)"""
        )
        keys = scope.rows(
            f"SELECT DISTINCT unnest(map_keys(contributions)) FROM {table} ORDER BY 1"
        )
        sources = {f"source{number}": key for number, (key,) in enumerate(keys)}
        found = scope.arrays(
            f"""SELECT start, "end", sign, rating, sureness,
                {"".join(f"coalesce(contributions[${it}], 0) AS {it}, " for it in sources)}
            FROM {table} ORDER BY place, sentence""",
            **sources,
        )
        scope.rows(f"DROP TABLE {table}")
        contributions = {key: found[it] for it, key in sources.items()}
        parts = plain_parts(contributions, config)
        # Rounding the running sums keeps the parts, in tenths, adding up to the rating.
        tenths = np.diff(np.rint(10 * np.cumsum([*parts.values()], axis=0)), axis=0, prepend=0)
        hidden = found["rating"] - contributions.get(STRENGTH, 0.0)
        pairs = zip(found["sign"].tolist(), hidden.tolist(), strict=True)
        reasons = [[*REASONS].index(reason_for(*it, config.readout.boundary)) for it in pairs]
        columns = {"sureness": found["sureness"], "reason": np.array(reasons, np.int8)}
        columns |= {f"part {number}": it.astype(np.int16) for number, it in enumerate(tenths)}
        return np.column_stack([found["start"], found["end"]]), columns, list(parts)

    def _marks(self) -> dict[str, NDArray[Any]]:
        """Where each opinion stands in its sentence, and its merit as a quote."""
        mentions = mentions_in(self._scope, f"review IN (SELECT review FROM {self._places})")
        marks = self._scope.arrays(
            f"""SELECT coalesce(o.start - s.start, 0) AS term_start,
                coalesce(o."end" - o.start, 0) AS term_length,
                coalesce(phrase_start - s.start, 0) AS phrase_start,
                coalesce(phrase_end - phrase_start, 0) AS phrase_length,
                coalesce(round(5 * merit), 0)::INTEGER AS merit
            FROM run.opinions o JOIN {self._places} USING (review)
            JOIN run.sentences s USING (sentence) LEFT JOIN ({merits(mentions)}) USING (opinion)
            ORDER BY place, opinion"""
        )
        self._scope.rows(f"DROP TABLE {mentions}")
        return marks


def _cut(documents: Iterable[tuple[Any, ...]], spans: NDArray[Any]) -> dict[str, list[str]]:
    """Reviews as their sentences, with what stands before each and after the last."""
    block: dict[str, list[str]] = {it: [] for it in ("id", "title", "text", "before", "after")}
    places = iter(spans.tolist())
    for name, title, text, count in documents:
        done = 0
        for start, end in islice(places, count):
            block["before"].append(_LINE_BREAK.sub("\n", text[done:start]))
            block["text"].append(text[start:end])
            done = end
        block["id"].append(name)
        block["title"].append(title)
        block["after"].append(_LINE_BREAK.sub("\n", text[done:]).rstrip())
    return block


def _starts(counts: NDArray[Any]) -> NDArray[np.int64]:
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])
