"""Adding reviews to a run."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from opinionkit.api.streaming import Task, rated
from opinionkit.config.themes import OVERALL, Theme
from opinionkit.engine.model import FittedModel
from opinionkit.store.appending import append
from opinionkit.store.cells import encodable
from opinionkit.store.identity import fingerprint, made_up_id
from opinionkit.store.scope import Scope
from opinionkit.store.tables import Tables
from opinionkit.store.writer import TableWriter
from opinionkit.text.corpus import batches
from opinionkit_corpora import Document

_LOOKED_UP = 10_000
"""Reviews at a time."""
_WATCHED = "rating", "recommendation", "date", "product"
_REDRAWN, _REDRAWN_PER_NEW = 20_000, 4
"""The report is drawn anew for a run of so many reviews in all, or for each new one."""


@dataclass(frozen=True)
class Added:
    """What `Run.add` did."""

    added: int
    skipped: int
    """The reviews that the run already had."""
    batch: int | None
    """The new reviews' value in the column `batch`."""
    redrawn: bool
    """Whether the report was drawn anew.

    That of a large run is not, since the time to draw it grows with all the reviews.
    """
    notes: list[str]
    """On new reviews that do not count in answers, or lack what earlier ones have."""


class Newcomers:
    """The reviews that a run does not have yet."""

    def __init__(self, tables: Tables, documents: Iterable[Document]) -> None:
        self._tables, self._documents, self.skipped = tables, iter(documents), 0
        self._held: Counter[int] = Counter()
        self._in_file: Counter[int] = Counter()
        self._place = ("", 0)

    def __iter__(self) -> Iterator[Document]:
        session = self._tables.session()
        while block := list(islice(self._documents, _LOOKED_UP)):
            prints = [*map(fingerprint, block)]
            sql = "SELECT fingerprint, count(*) FROM run.documents WHERE fingerprint IN $these"
            self._held |= Counter(dict(session.rows(f"{sql} GROUP BY 1", these=prints)))
            new = [it for it, own in zip(block, prints, strict=True) if self._admit(it, own)]
            self.skipped += len(block) - len(new)
            # Next week's file has the same name and the same rows' numbers.
            made_up = [encodable(it.id) for it in new if made_up_id(it)]
            sql = "SELECT id FROM run.documents WHERE id IN $these"
            taken = {it for (it,) in session.rows(sql, these=made_up)}
            suffix = f" ({self._tables.batch + 1})"
            yield from (replace(it, id=it.id + suffix) if it.id in taken else it for it in new)

    def _admit(self, document: Document, own: int) -> bool:
        """With no ids, two people's "Great!" look alike, so a file may hold one more than once."""
        times = 1
        if place := made_up_id(document):
            if place[0] != self._place[0] or place[1] <= self._place[1]:
                self._in_file.clear()
            self._in_file[own] += 1
            times, self._place = self._in_file[own], place
        if is_new := times > self._held[own]:
            self._held[own] = times
        return is_new


def add(
    folder: Path,
    tables: Tables,
    documents: Iterable[Document],
    model: Callable[[], FittedModel],
    draw: Callable[[Scope], str] | None,
) -> tuple[Tables, Added]:
    """Only a saved run has a report to `draw`."""
    newcomers = Newcomers(tables, documents)

    def fill(writer: TableWriter) -> None:
        tasks = (Task(it, nouns=tables.nouns) for it in batches(newcomers))
        for first in islice(tasks, 1):  # With nothing new, the model is not even loaded.
            for rows in rated(replace(model(), themes=_themes(tables)), chain([first], tasks)):
                writer.append(rows)

    def redraws(grown: Tables) -> bool:
        new = grown.reviews - tables.reviews
        return bool(draw) and new > 0 and grown.reviews <= max(_REDRAWN, _REDRAWN_PER_NEW * new)

    grown = append(
        folder, tables, fill, lambda it: draw(Scope(it)) if draw and redraws(it) else None
    )
    if grown is tables:
        return tables, Added(0, newcomers.skipped, None, False, [])
    notes = Scope(grown).narrowed("review >= $first", first=tables.reviews).notes
    notes += _lost_fields(grown, tables.reviews)
    new = grown.reviews - tables.reviews
    return grown, Added(new, newcomers.skipped, grown.batch, redraws(grown), notes)


def _lost_fields(grown: Tables, first: int) -> Iterator[str]:
    """A column was renamed, or a few rows did not show its role or scale as the first file did."""
    counts = ", ".join(f"count({it})" for it in _WATCHED)
    sql = f"SELECT {counts} FROM run.documents WHERE review >= $first AND review < $stop"
    session, start = grown.session(), max(first - _LOOKED_UP, 0)
    [old] = session.rows(sql, first=start, stop=first)
    [new] = session.rows(sql, first=first, stop=grown.reviews)
    for field, before, now in zip(_WATCHED, old, new, strict=True):
        if not now and 2 * before > first - start:
            yield (
                f"No new review has a {field}, though most before them do. If their file has one, "
                f"it was misread: next time give --column {field}=NAME."
            )


def _themes(tables: Tables) -> tuple[Theme, ...]:
    """Version 0.1.0 marked the names of the thing reviewed in its rows, and not in its themes."""
    if not tables.nouns:
        return tables.themes
    sql = "SELECT theme_number FROM run.opinions WHERE noun GROUP BY 1 HAVING avg(whole::INT) > 0.5"
    wholes = {number for (number,) in tables.session().rows(sql)}
    return tuple(
        theme._replace(examples=(*theme.examples, OVERALL)) if number in wholes else theme
        for number, theme in enumerate(tables.themes)
    )
