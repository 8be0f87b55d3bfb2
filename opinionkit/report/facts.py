"""All that a page counts with: a row for each review, sentence and opinion, without their text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from opinionkit.config.themes import OVERALL
from opinionkit.report.packing import Block
from opinionkit.store.scope import SHUFFLED, WORDING, Scope

MOST_REVIEWS, _MOST_SENTENCES, _MOST_CELLS = 200_000, 1_200_000, 4_000_000
"""Of more, the page gets a sample. So many take a third of its room, and are quick to count."""
_HUGE_REVIEW = 5_000
"""In sentences. Such a review comes last, so that it cannot crowd out the others."""
_ALWAYS = ("product", "topic", "date", "rating", "recommendation", "language")
_FEW_VALUES, _DISTINCT_SHARE, _MOST_VALUE_BYTES = 20, 0.8, 1_000_000
_MOST_NAMES, _LONGEST_NAME = 20_000, 40
_WORDS = r"[\pL\pN]([\pL\pM\pN '’&/.+-]*[\pL\pM\pN+])?"


@dataclass(frozen=True)
class Facts:
    """The reviews come in a random order, so that any first part of them is a fair sample.

    Those that repeat each other stay together, since which of them counts depends on the filter.
    """

    scope: Scope
    pinned: Sequence[int]
    """Reviews that come first all the same."""

    @cached_property
    def places(self) -> str:
        """A table of each `review` with its `place` in the page, and how far that has `moved`."""
        return self.scope.keep(
            f"""WITH copies AS (
                SELECT review AS own, sentences,
                    min(review) OVER (PARTITION BY {WORDING}) AS original
                FROM run.documents SEMI JOIN members USING (review) WHERE readable
            ), chosen AS (
                SELECT own, sentences, own > review AS repeats, {SHUFFLED} AS drawn, drawn + CASE
                    WHEN sentences > $huge THEN 1 WHEN review IN $pinned::INTEGER[] THEN -1 ELSE 0
                END AS turn
                FROM (SELECT *, original AS review FROM copies) ORDER BY turn, own LIMIT $reviews
            )
            SELECT own AS review, row_number() OVER earlier - 1 AS place, sentences, repeats,
                row_number() OVER (ORDER BY drawn, own) - 1 - place AS moved
            FROM chosen WINDOW earlier AS (ORDER BY turn, own)
            QUALIFY sum(sentences) OVER earlier <= $sentences""",
            pinned=list(self.pinned),
            huge=_HUGE_REVIEW,
            reviews=min(MOST_REVIEWS, _MOST_CELLS // len(self.scope.tables.columns)),
            sentences=_MOST_SENTENCES,
        )

    @cached_property
    def reviews(self) -> dict[str, NDArray[Any]]:
        return self.scope.arrays(
            f"SELECT sentences, repeats, moved FROM {self.places} ORDER BY place"
        )

    @cached_property
    def sentences(self) -> dict[str, NDArray[Any]]:
        return self.scope.arrays(
            f"""SELECT sentence, sign, request, opinions, "end" - start AS length
            FROM run.sentences JOIN {self.places} USING (review) ORDER BY place, sentence"""
        )

    @property
    def themes(self) -> list[dict[str, object]]:
        """A run of 0.1.0 has no theme for verdicts on the whole, so it gets one."""
        tables = self.scope.tables
        own = [(it.name, it.is_overall and not tables.nouns) for it in tables.themes]
        return [
            {"name": name, "whole": whole} for name, whole in own + [(OVERALL, True)] * tables.nouns
        ]

    @property
    def filters(self) -> list[str]:
        """The columns that a reader can filter and compare by."""
        unlisted = ["date", "rating"] + ["batch"] * (not self.scope.tables.batch)
        return [
            it for it, (values, _) in self._columns.items() if values[1:] and it not in unlisted
        ]

    @cached_property
    def withheld(self) -> list[str]:
        """Columns such as names and addresses, which group nothing and should not be passed on."""
        return [
            name
            for name, (distinct, filled, size) in self._variety.items()
            if distinct > max(_FEW_VALUES, _DISTINCT_SHARE * filled) or size > _MOST_VALUE_BYTES
        ]

    def block(self) -> Block:
        names, opinions = self._opinions()
        block: dict[str, Any] = self.reviews | opinions | {"names": names}
        block |= {name: self.sentences[name] for name in ("sign", "request", "opinions")}
        for name, (values, codes) in self._columns.items():
            block |= {f"values of {name}": values, f"codes of {name}": codes}
        return block

    @cached_property
    def _cells(self) -> tuple[str, dict[str, str]]:
        """A table of the reviews' values, and what it calls each column."""
        columns = self.scope.tables.columns | {"rating": "rating::VARCHAR"}
        names = [*_ALWAYS, *(it for it in columns if it not in (*_ALWAYS, "id", "title"))]
        cells = ", ".join(f"{columns[name]} AS v{number}" for number, name in enumerate(names))
        table = self.scope.keep(
            f"SELECT place, review, {cells} FROM run.documents JOIN {self.places} USING (review)"
        )
        return table, {name: f"v{number}" for number, name in enumerate(names)}

    @cached_property
    def _variety(self) -> dict[str, tuple[int, int, int]]:
        table, cells = self._cells
        return {
            name: self.scope.rows(
                f"""SELECT count(*), coalesce(sum(uses), 0), coalesce(sum(strlen(value)), 0) FROM (
                    SELECT {cell} AS value, count(*) AS uses FROM {table}
                    WHERE value IS NOT NULL GROUP BY value
                )"""
            )[0]
            for name, cell in cells.items()
            if name not in _ALWAYS
        }

    @cached_property
    def _columns(self) -> dict[str, tuple[list[str], NDArray[Any]]]:
        """The values of each, with "" first, and every review's place among them."""
        table, cells = self._cells
        columns = {}
        for name in (it for it in cells if it not in self.withheld):
            found = self.scope.rows(
                f"""SELECT {cells[name]} AS value, list(place) FROM {table} WHERE value IS NOT NULL
                GROUP BY value ORDER BY {"value" if name == "date" else "min(review)"}"""
            )
            codes = np.zeros(len(self.reviews["repeats"]), np.int32)
            for code, (_, places) in enumerate(found, 1):
                codes[places] = code
            columns[name] = ["", *(value for value, _ in found)], codes
        return columns

    def _opinions(self) -> tuple[list[str], dict[str, NDArray[Any]]]:
        """With what they name or, where they name nothing, say."""
        scope, tables = self.scope, self.scope.tables
        opinions = scope.keep(
            f"""SELECT place, opinion, sign, turned, coalesce(named, said) AS name,
                coalesce(named_key, said_key) AS key,
                if(whole AND $nouns, $overall, theme_number) AS theme
            FROM run.opinions JOIN {self.places} USING (review)""",
            nouns=tables.nouns,
            overall=len(tables.themes),
        )
        names = scope.keep(
            f"""SELECT key, arg_min(name, (-uses, name)) AS name,
                row_number() OVER (ORDER BY sum(uses) DESC, key) AS code
            FROM (
                SELECT key, name, count(*) AS uses FROM {opinions} GROUP BY ALL
                HAVING length(name) <= {_LONGEST_NAME} AND regexp_full_match(name, $words)
            ) GROUP BY key QUALIFY code <= $most""",
            words=_WORDS,
            most=_MOST_NAMES,
        )
        columns = scope.arrays(
            f"""SELECT theme, sign AS side, turned, coalesce(code, 0)::INTEGER AS named
            FROM {opinions} LEFT JOIN {names} USING (key) ORDER BY place, opinion"""
        )
        listed = scope.rows(f"SELECT name FROM {names} ORDER BY code")
        return ["", *(name for (name,) in listed)], columns
