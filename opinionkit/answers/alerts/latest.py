"""Which reviews are the latest, and which earlier ones they are held against."""

import datetime
from dataclasses import dataclass

import numpy as np

from opinionkit.base.scale import Numbers
from opinionkit.store.filters import left_out_note, missing
from opinionkit.store.scope import SHUFFLED, Scope

_MOST_LATEST, _MOST_EARLIER = 5_000, 6_000
_FEWEST_LATEST, _FEWEST_EARLIER = 3, 20
_WINDOWS = 1, 2, 4, 8
_LONGEST_WINDOW, _WEEK = 400, datetime.timedelta(7)


@dataclass(frozen=True)
class Latest:
    reviews: Numbers
    """The latest, and then the earlier ones, each from the newest."""
    dates: list[datetime.date | None]
    windows: list[int]
    """How many of them may count as the latest, in rising order. Empty if nothing can be told."""
    added: bool
    notes: list[str]


def latest_in(scope: Scope, since: datetime.date | None) -> Latest:
    """Those since a day, or else those of the last `add`, or else the newest by their dates."""
    added = since is None and _has_last_batch(scope)
    if added:
        late, known, parameters = "batch = $start", "true", {"start": scope.tables.batch}
    else:
        late, known = "date >= $start", "date IS NOT NULL"
        parameters = {"start": since or _longest_start(scope)}  # type: ignore[dict-item]
    newest = f"""SELECT review, date FROM documents WHERE {known} AND ({late}) = $late
        ORDER BY date DESC NULLS LAST, batch DESC, {SHUFFLED} LIMIT $most"""
    recent = scope.rows(newest, **parameters, late=True, most=_MOST_LATEST + 1)
    earlier = scope.rows(newest, **parameters, late=False, most=_MOST_EARLIER)
    notes, rows = [], recent[:_MOST_LATEST] + earlier
    if len(recent) > _MOST_LATEST:
        notes.append(
            f"Only {_MOST_LATEST:,} of the latest reviews were searched. Narrow them with --where."
        )
    dates, count = [date for _, date in rows], len(rows) - len(earlier)
    undated = 0 if added else _undated(scope)
    if undated and not rows:
        notes.append(f"Nothing was added, and no date tells the latest reviews. {missing('date')}")
    elif undated:
        notes.append(left_out_note("date", undated))
    windows = [count] if added or since else _windows(dates[:count])
    if count < _FEWEST_LATEST or len(earlier) < _FEWEST_EARLIER:
        windows = []
    if not windows and (rows or not undated):
        notes.append(
            f"There are too few reviews to tell: {count:,} latest, and {len(earlier):,} earlier."
        )
    return Latest(np.array([it for it, _ in rows], np.intp), dates, windows, added, notes)


def _has_last_batch(scope: Scope) -> bool:
    """A filter may leave none of it."""
    batch = scope.tables.batch
    return bool(batch and scope.rows("FROM documents SELECT 1 WHERE batch = $it LIMIT 1", it=batch))


def _undated(scope: Scope) -> int:
    return int(scope.rows("SELECT count(*) FROM documents WHERE date IS NULL")[0][0])


def _longest_start(scope: Scope) -> datetime.date:
    """Back to a week or a few hundred reviews, whichever is longer, but not past half of all."""
    days = scope.rows(
        "SELECT date, count(*) FROM documents WHERE date IS NOT NULL GROUP BY 1 ORDER BY 1 DESC"
    )
    total, taken, start = sum(count for _, count in days), 0, datetime.date.max
    for day, count in days:
        enough = taken >= _LONGEST_WINDOW and days[0][0] - day >= _WEEK
        if taken >= _FEWEST_LATEST and (enough or taken + count > min(total / 2, _MOST_LATEST)):
            break
        taken, start = taken + count, day
    return start


def _windows(dates: list[datetime.date | None]) -> list[int]:
    """All of them, about half, a quarter and an eighth, in whole days."""
    ends = [n for n, day in enumerate(dates, 1) if dates[n : n + 1] != [day]]
    least = (max(len(dates) / it, _FEWEST_LATEST) for it in _WINDOWS)
    return sorted({next((end for end in ends if end >= it), len(dates)) for it in least})
