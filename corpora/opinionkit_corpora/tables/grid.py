"""Finding the header in rows of unnamed cells, as CSV files and worksheets have them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice

from opinionkit_corpora.errors import BadRecordError
from opinionkit_corpora.source import Source
from opinionkit_corpora.tables.columns import chosen_columns, found_columns
from opinionkit_corpora.tables.survey import Row
from opinionkit_corpora.values.ratings import is_missing

Cells = Sequence[object]
HEADER_ROWS = 30
"""How far down a header may stand, below titles and notes."""
_FENCE = re.compile(r"```\w*")
_TOTAL = re.compile(r"(?:(?:grand |sub)?totals?|sum|average|mean):?", re.IGNORECASE)


def header_merit(cells: Cells, given: Mapping[str, str]) -> tuple[int, int]:
    """Rank a row as a header: by the fields that it names, and then by its width."""
    names = [str(cell or "").strip() for cell in cells]
    named = {field: name for field, name in given.items() if not name.isdecimal()}
    short = [name for name in names if len(name) < 200]
    return len(found_columns(short, named)), sum(map(bool, names))


def named_rows(
    source: Source, grid: Iterable[tuple[int, Cells]], *, ragged: bool = False
) -> Iterator[Row]:
    """Name the cells by the header, passing over titles, empty rows and repeated headers.

    A `ragged` grid leaves out the empty cells at the end of a row.
    """
    tidied = ((line, [_tidy(cell) for cell in cells]) for line, cells in grid)
    rows = ((line, cells) for line, cells in tidied if not _is_layout(cells))
    top = list(islice(rows, HEADER_ROWS))
    if not top:
        return
    given = source.options.columns
    merits = [header_merit(cells, given) for _, cells in top]
    position = _header_position(merits)
    header: list[object] = top[position][1]
    if given.get("text", "").isdecimal() and not merits[position][0]:
        position, header = -1, [None] * max(len(cells) for _, cells in top)
    header_line = top[max(position, 0)][0]
    names = _unique_names(source, header_line, header)
    try:
        columns = chosen_columns(names, given)
    except BadRecordError as error:
        raise source.error(header_line, str(error)) from None
    if position > 0:
        source.warn(header_line, "this is the header; the lines above it are passed over.")
    text_at = names.index(columns["text"]) if "text" in columns else 0
    title_at = names.index(columns["title"]) if "title" in columns else None
    width = max(names.index(name) + 1 for name in columns.values()) if columns else 0
    for line, cells in chain(top[position + 1 :], rows):
        padded = cells + [None] * (len(names) - len(cells))
        if cells == header or (padded[text_at] is None and all(map(is_missing, cells))):
            continue
        if fault := _fault(padded if ragged else cells, len(names), text_at):
            source.reject(line, fault)
            continue
        if _is_total(padded, text_at, title_at):
            source.reject(line, "the row is a total, not a review.")
            continue
        if not ragged and len(cells) < width:
            source.warn(line, "a row is shorter than the header; its last cells count as empty.")
        yield line, dict(zip(names, padded, strict=False))


def _is_layout(cells: Cells) -> bool:
    """Say whether a row is empty, or the fence around a table that was copied from Markdown."""
    is_fence = len(cells) == 1 and bool(_FENCE.fullmatch(str(cells[0])))
    return is_fence or all(cell is None for cell in cells)


def _fault(cells: Cells, width: int, text_at: int) -> str | None:
    counts = f"the header has {width} cells and this row has {len(cells)}"
    if any(cell is not None for cell in cells[width:]):
        return f"{counts}; a text with a separator in it needs quotes."
    if len(cells) <= text_at:
        return f"{counts}; it is cut short, or a text with a line break in it needs quotes."
    return None


def _is_total(cells: Cells, text_at: int, title_at: int | None) -> bool:
    at, first = next((at, str(cell)) for at, cell in enumerate(cells) if cell is not None)
    if not _TOTAL.fullmatch(first):
        return False
    # "Average" can be a whole review or its title, and "Total" can name the product of one.
    if at in (text_at, title_at) and "total" not in first.lower():
        return False
    return at == text_at or not any(map(str.isalpha, str(cells[text_at] or "")))


def _header_position(merits: list[tuple[int, int]]) -> int:
    most = max(fields for fields, _ in merits)
    widest = max(width for _, width in merits)
    best = [position for position, (fields, _) in enumerate(merits) if fields == most]
    # A title such as "Reviews" names a field too, but is narrower than the table.
    position = next((position for position in best if merits[position][1] > widest / 2), best[0])
    # Below other full rows, one usual name is more likely a cell that happens to say "Review".
    full = [above for above in range(position) if merits[above][1] >= merits[position][1] > 1]
    return full[0] if full and most == 1 else position


def _unique_names(source: Source, line: int, header: Cells) -> list[str]:
    names = [str(number if cell is None else cell) for number, cell in enumerate(header, 1)]
    given = source.options.columns
    for field, name in found_columns(names, given).items():
        if names.count(name) > 1 and not given.get(field, "").isdecimal():
            raise source.error(
                line, f"two columns are called {name!r}. Choose with --column {field}=NUMBER."
            )
    unique: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        unique[f"{name} #{number}" if name in unique else name] = None
    return list(unique)


def _tidy(cell: object) -> object:
    return (cell.strip() or None) if isinstance(cell, str) else cell
