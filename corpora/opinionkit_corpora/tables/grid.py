"""Finding the header in rows of unnamed cells, as CSV files and worksheets have them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from opinionkit_corpora.errors import BadRecordError
from opinionkit_corpora.limits import MAX_COLUMNS
from opinionkit_corpora.source import Source
from opinionkit_corpora.tables.captions import captions, further_headers, is_figure
from opinionkit_corpora.tables.names import (
    Fit,
    Given,
    found_columns,
    is_request,
    named_columns,
    no_text,
)
from opinionkit_corpora.tables.survey import Row
from opinionkit_corpora.values.ratings import is_missing

Cells = Sequence[object]
HEADER_ROWS = 30
"""How far down a header may stand, below titles and notes."""
_FENCE = re.compile(r"```\w*")
_TOTAL = re.compile(r"(?:(?:grand |sub)?totals?|sum|average|mean):?", re.IGNORECASE)


def header_merit(cells: Cells, given: Given) -> tuple[int, int]:
    """Rank a row as a header: by the roles that it names, and then by its width."""
    names = [str(cell or "").strip() for cell in cells]
    named = {role: name for role, name in given.items() if not _is_number(name)}
    roles = header_roles(names, named)
    # One plain name makes no header: "Good review" may open a table that has none.
    is_header = len(roles) > 1 or found_columns(roles.values(), named, Fit.USUAL)
    return len(roles) if is_header else 0, sum(map(bool, names))


def header_roles(names: list[str], given: Given) -> dict[str, str]:
    """Match the roles of a row that may be no header at all."""
    wanted = set(chain.from_iterable(named_columns(names, given).values()))
    short = {name: None for name in names if name in wanted or _may_be_a_name(name)}
    return found_columns(islice(short, 1000), given)


def _may_be_a_name(cell: str) -> bool:
    return len(cell) < 60 and not cell.endswith((".", "!")) and any(map(str.isalpha, cell))


def _is_number(name: str | tuple[str, ...]) -> bool:
    return "".join(name).isdecimal()


def named_rows(
    source: Source, grid: Iterable[tuple[int, Cells]], *, ragged: bool = False
) -> Iterator[Row]:
    """Name the cells by the header, passing over titles, empty rows and repeated headers.

    A `ragged` grid leaves out the empty cells at the end of a row.
    """
    rows = _filled(source, grid)
    top = list(islice(rows, HEADER_ROWS))
    if not top:
        return
    given = source.options.columns
    header, names, position = _header(source, top)
    columns = found_columns(names, given, Fit.USUAL)
    text = columns.get("text") or found_columns(names, given, Fit.LOOSE).get("text")
    text_at = names.index(text) if text else 0
    title_at = names.index(columns["title"]) if "title" in columns else None
    width = max(names.index(name) + 1 for name in columns.values()) if columns else 0
    for line, cells in chain(top[position:], rows):
        padded = cells + [None] * (len(names) - len(cells))
        if cells in header or (padded[text_at] is None and all(map(is_missing, cells))):
            continue
        if len(cells) != len(names):
            if fault := _fault(padded if ragged else cells, len(names), text_at):
                source.reject(line, fault)
                continue
            if not ragged and len(cells) < width:
                message = "a row is shorter than the header; its last cells count as empty."
                source.warn(line, message)
        if _is_total(padded, text_at, title_at):
            source.reject(line, "the row is a total, not a review.")
            continue
        yield line, dict(zip(names, padded, strict=False))


def _filled(
    source: Source, grid: Iterable[tuple[int, Cells]]
) -> Iterator[tuple[int, list[object]]]:
    """Tidy the cells, and leave out empty rows and the fence of a table copied from Markdown."""
    for line, written in grid:
        if len(written) > MAX_COLUMNS:
            raise source.too_wide(line)
        cells = [(cell.strip() or None) if isinstance(cell, str) else cell for cell in written]
        is_fence = len(cells) == 1 and _FENCE.fullmatch(str(cells[0]))
        if not is_fence and cells.count(None) < len(cells):
            yield line, cells


def _header(
    source: Source, top: list[tuple[int, list[object]]]
) -> tuple[list[list[object]], list[str], int]:
    """Return the rows of the header, the columns' names, and where in `top` the data starts."""
    given, rows = source.options.columns, [cells for _, cells in top]
    merits = [header_merit(cells, given) for cells in rows]
    position = _header_position(merits)
    if not merits[position][0]:
        if _is_number(given.get("text", "")):
            return [], [str(number + 1) for number in range(max(map(len, rows)))], 0
        if "text" not in given and any(map(_is_answer, filter(None, rows[position]))):
            raise source.error(
                top[position][0], str(no_text([str(cell) for cell in rows[position] if cell]))
            )
    # The questions of a survey may name more roles than the codes above them.
    if position and merits[position - 1][1] >= merits[position][1]:
        position -= bool(further_headers(rows[position - 1 :]))
    line, end = top[position][0], position + 1 + further_headers(rows[position:])
    names = _unique_names(source, line, rows[position])
    try:
        named_columns(names, given, insist=True)
    except BadRecordError as error:
        raise source.error(line, str(error)) from None
    if position:
        source.warn(line, "this is the header; the lines above it are passed over.")
    if end > position + 1:
        source.summary.captions = captions(names, rows[position], rows[position + 1])
        source.warn(line, f"the header has {end - position} rows.")
    return rows[position:end], names, end


def _is_answer(cell: object) -> bool:
    text = str(cell)
    is_statement = text.endswith((".", "!")) or len(text.split()) > 5
    return is_figure(text) or (is_statement and not is_request(text))


def _fault(cells: Cells, width: int, text_at: int) -> str | None:
    counts = f"the header has {width} cells and this row has {len(cells)}"
    if any(cell is not None for cell in cells[width:]):
        return f"{counts}; a text with a separator in it needs quotes."
    if len(cells) <= text_at:
        return f"{counts}; it is cut short, or a text with a line break in it needs quotes."
    return None


def _is_total(cells: Cells, text_at: int, title_at: int | None) -> bool:
    at = 0
    while cells[at] is None:
        at += 1
    if not _TOTAL.fullmatch(first := str(cells[at])):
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
    for field, name in found_columns(names, given, Fit.USUAL).items():
        if names.count(name) > 1 and not _is_number(given.get(field, "")):
            raise source.error(
                line, f"two columns are called {name!r}. Choose with --column {field}=NUMBER."
            )
    unique: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        unique[f"{name} #{number}" if name in unique else name] = None
    return list(unique)
