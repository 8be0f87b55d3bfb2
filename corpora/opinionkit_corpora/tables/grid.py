"""Finding the header in rows of unnamed cells, as CSV files and worksheets have them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice

from opinionkit_corpora.source import Source
from opinionkit_corpora.tables.columns import found_columns
from opinionkit_corpora.tables.survey import Row

Cells = Sequence[object]
HEADER_ROWS = 30
"""How far down a header may stand, below titles and notes."""


def header_merit(cells: Cells, given: Mapping[str, str]) -> tuple[int, int]:
    """Rank a row as a header: by the fields that it names, and then by its width."""
    names = [str(cell or "").strip() for cell in cells]
    named = {field: name for field, name in given.items() if not name.isdecimal()}
    short = [name for name in names if len(name) < 200]
    return len(found_columns(short, named)), sum(map(bool, names))


def named_rows(source: Source, grid: Iterable[tuple[int, Cells]]) -> Iterator[Row]:
    """Name the cells by the header, passing over titles, empty rows and repeated headers."""
    tidied = ((line, [_tidy(cell) for cell in cells]) for line, cells in grid)
    rows = ((line, cells) for line, cells in tidied if any(cell is not None for cell in cells))
    top = list(islice(rows, HEADER_ROWS))
    if not top:
        return
    given = source.options.columns
    merits = [header_merit(cells, given) for _, cells in top]
    position = _header_position(merits)
    header: list[object] = top[position][1]
    if given.get("text", "").isdecimal() and (position or not merits[position][0]):
        position, header = -1, [None] * len(top[0][1])
    names = _unique_names(source, top[position][0], header)
    for line, cells in chain(top[position + 1 :], rows):
        if cells == header:
            continue
        if any(cell is not None for cell in cells[len(names) :]):
            source.reject(
                line,
                f"the row has {len(cells)} cells but the header has {len(names)}; "
                "a text with a separator in it needs quotes.",
            )
        else:
            yield line, dict(zip(names, cells + [None] * len(names), strict=False))


def _header_position(merits: list[tuple[int, int]]) -> int:
    most = max(fields for fields, _ in merits)
    widest = max(width for _, width in merits)
    best = [position for position, (fields, _) in enumerate(merits) if fields == most]
    # A title such as "Reviews" names a field too, but is narrower than the table.
    return next((position for position in best if merits[position][1] > widest / 2), best[0])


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
