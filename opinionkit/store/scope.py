"""The reviews that a question is about, with their sentences and opinions."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from opinionkit.base.layouts import TABLE_NAMES
from opinionkit.base.scale import Numbers
from opinionkit.engine.opinions import Opinions
from opinionkit.store.database import Session
from opinionkit.store.filters import Condition, Filter, left_out_note
from opinionkit.store.scores import OPINION_COLUMNS, opinions_of
from opinionkit.store.tables import Tables
from opinionkit.text.identifying import unread_message

SHUFFLED = "(review::BIGINT * 2654435761 % 4294967296 / 4294967296)"
"""For each review a number from 0 to 1, spread evenly, and the same each time."""
WORDING = "coalesce(wording, -1 - review)"
"""The same for reviews that repeat each other word for word."""
_SPELLINGS = 3
_NARROW = "review, date, sign, rating, product, wording"
_VIEWS = f"""
CREATE VIEW members AS SELECT review, excluded FROM passing;
CREATE VIEW counted AS SELECT {_NARROW} FROM passing WHERE excluded IS NULL;
""" + "".join(
    f"CREATE VIEW {it} AS FROM run.{it} SEMI JOIN counted USING (review);" for it in TABLE_NAMES
)


@dataclass(frozen=True, eq=False)
class Scope:
    """In its queries, `documents`, `sentences` and `opinions` hold only the reviews that count.

    `counted` is a quicker `documents`, with only their date, sign, rating, product and wording.
    `members` has all that pass the filter, with why each is `excluded`, if it is: as a `repeat` of
    an earlier member, or for its `language`. `run.documents` and so on are the whole run.
    """

    tables: Tables
    filter: Filter = field(default_factory=Filter)
    further: tuple[Condition, ...] = ()

    def rows(self, sql: str, /, **parameters: object) -> list[tuple[Any, ...]]:
        return self._session.rows(sql, **parameters)

    def arrays(self, sql: str, /, **parameters: object) -> dict[str, NDArray[Any]]:
        return self._session.arrays(sql, **parameters)

    def stream(self, sql: str, /, **parameters: object) -> Iterator[tuple[Any, ...]]:
        """As `rows`, in constant memory."""
        return chain.from_iterable(self._session.blocks(sql, **parameters))

    def batches(self, sql: str) -> pa.RecordBatchReader:
        return self._session.batches(sql)

    def keep(self, sql: str, /, **parameters: object) -> str:
        """Keep the result as a table for as long as the scope lives, and give its name."""
        return self._session.keep(sql, **parameters)

    def opinions(
        self, condition: str = "true", /, **parameters: object
    ) -> Iterator[tuple[Numbers, Opinions]]:
        """In blocks, each with its opinions' numbers."""
        sql = f"""SELECT {OPINION_COLUMNS} FROM (FROM opinions WHERE {condition}) o
            JOIN sentences s USING (sentence) ORDER BY opinion"""
        for block in self._session.blocks(sql, **parameters):
            numbers = np.array([row[0] for row in block], np.intp)
            yield numbers, opinions_of(block, np.zeros(0, bool), self.tables.themes)

    @property
    def reviews(self) -> int:
        """How many count."""
        return self._members[None]

    @property
    def left_out(self) -> dict[str, int]:
        return {cause: self._members[cause] for cause in ("repeat", "language")}

    @property
    def members(self) -> int:
        return self._members.total()

    @cached_property
    def notes(self) -> list[str]:
        """On the reviews that do not count."""
        notes = []
        if repeats := self._members["repeat"]:
            notes.append(f"Reviews that repeat another word for word, and count once: {repeats:,}.")
        if self.unread:
            notes.append(self.unread)
        notes += self._other_spellings()
        if self.filter.since or self.filter.until:
            sql, parameters = _all_of(Filter(self.filter.where).conditions(self.tables))
            sql = f"SELECT count(*) FROM run.documents WHERE date IS NULL AND {sql}"
            if undated := self.rows(sql, **parameters)[0][0]:
                notes.append(left_out_note("date", undated))
        return notes

    @cached_property
    def unread(self) -> str:
        """What to say of the reviews in languages that the run does not read, if it has any."""
        if not self._members["language"]:
            return ""
        counts = self.rows(
            """SELECT language, count(*) FROM passing WHERE excluded = 'language'
            GROUP BY language ORDER BY language"""
        )
        return unread_message(Counter(dict(counts)), self.members)

    def groups(self, by: str) -> dict[str, int]:
        """Each value of a column with its number of reviews, the largest first."""
        return dict(
            self.rows(
                f"""SELECT {self.tables.column(by).sql} AS value, count(DISTINCT {WORDING})
                FROM run.documents SEMI JOIN members USING (review)
                WHERE readable AND value IS NOT NULL
                GROUP BY 1 ORDER BY 2 DESC, count(*) DESC, min(review)"""
            )
        )

    def split(self, by: str) -> list["Scope"]:
        """A scope for each of the `groups`. Each takes memory from its first query on."""
        name = self.tables.column(by).name
        return [replace(self, filter=self.filter.within(name, it)) for it in self.groups(by)]

    def narrowed(self, condition: str, /, **parameters: object) -> "Scope":
        """With one more condition on `documents`."""
        return replace(self, further=(*self.further, Condition(condition, parameters)))

    def sample(self, size: int) -> "Scope":
        """Of about so many of its reviews, and always the same ones."""
        if self.reviews <= size:
            return self
        return self.narrowed(f"{SHUFFLED} < $share", share=size / self.reviews)

    def _other_spellings(self) -> Iterator[str]:
        """A value that is typed just as the run has it chooses only itself."""
        for name, values in self.filter.where.items():
            found = self.rows(
                f"""SELECT {self.tables.columns[name]} AS value, count(*) FROM run.documents
                GROUP BY 1 HAVING value NOT IN $values AND lower(strip_accents(value))
                    IN (SELECT lower(strip_accents(unnest($values))))
                ORDER BY 2 DESC, 1 LIMIT {_SPELLINGS}""",
                values=values,
            )
            for value, count in found:
                yield f"Reviews whose {name} is spelled '{value:.80}' count apart: {count:,}."

    @cached_property
    def _members(self) -> Counter[str | None]:
        return Counter(dict(self.rows("SELECT excluded, count(*) FROM members GROUP BY excluded")))

    @cached_property
    def _session(self) -> Session:
        session = self.tables.session()
        sql, parameters = _all_of([*self.filter.conditions(self.tables), *self.further])
        session.rows(
            f"""CREATE TABLE passing AS WITH chosen AS MATERIALIZED (
                SELECT {_NARROW}, readable, language FROM run.documents WHERE {sql}
            ), repeated AS (
                SELECT wording, min(review) AS original FROM chosen WHERE readable
                GROUP BY wording HAVING count(*) > 1
            )
            SELECT {_NARROW}, language, CASE
                WHEN NOT readable THEN 'language' WHEN review > original THEN 'repeat'
            END AS excluded
            FROM chosen LEFT JOIN repeated USING (wording)""",
            **parameters,
        )
        session.rows(_VIEWS)
        return session


def _all_of(conditions: Iterable[Condition]) -> Condition:
    """Each one's parameters get its number, so that their names cannot clash."""
    parts = ["true"]
    parameters: dict[str, object] = {}
    for number, (sql, own) in enumerate(conditions):
        parts.append("(" + re.sub(r"\$(\w+)", rf"$\1_{number}", sql) + ")")
        parameters |= {f"{name}_{number}": value for name, value in own.items()}
    return Condition(" AND ".join(parts), parameters)
