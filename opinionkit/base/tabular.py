"""Results that turn into a pandas frame, and show as a table in a notebook."""

from collections.abc import Callable, Iterable, Sequence
from html import escape
from importlib import import_module
from itertools import islice
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

from opinionkit.base.errors import OpinionKitError

SHOWN_ROWS = 60
_Item = TypeVar("_Item")


class Grid(NamedTuple):
    columns: Sequence[str]
    rows: Iterable[Sequence[object]]

    @classmethod
    def of(cls, items: Iterable[object], columns: Sequence[str]) -> "Grid":
        """Each column is an attribute of the items."""
        return cls(columns, ([getattr(item, it) for it in columns] for item in items))

    def to_html(self, caption: str = "") -> str:
        """Of the first rows. The classes keep a notebook from reading "$5 or $6" as a formula."""
        rows = list(islice(self.rows, SHOWN_ROWS + 1))
        lines = [_line("th", self.columns), *(_line("td", row) for row in rows[:SHOWN_ROWS])]
        if len(rows) > SHOWN_ROWS:
            lines.append(_line("td", "…" * len(self.columns)))
        return (
            '<table class="tex2jax_ignore mathjax_ignore">'
            f"<caption>{escape(caption)}</caption>{''.join(lines)}</table>"
        )


class Tabular:
    def to_frame(self) -> Any:
        """As a pandas frame."""
        columns, rows = self._grid()
        return pandas().DataFrame(list(rows), columns=columns)

    def _repr_html_(self) -> str:
        return self._grid().to_html(" ".join(getattr(self, "notes", ())))

    def _grid(self) -> Grid:
        raise NotImplementedError


class Records(list[_Item], Tabular):
    """A list that also has `to_frame`."""

    def __init__(self, items: Iterable[_Item], grid: Callable[[Sequence[_Item]], Grid]) -> None:
        super().__init__(items)
        self._make_grid = grid

    def _grid(self) -> Grid:
        return self._make_grid(self)


def stacked(column: str, values: Sequence[str], answers: Sequence[Tabular]) -> Grid:
    """One under the other, with a first column that tells them apart."""
    grids = [answer._grid() for answer in answers]  # noqa: SLF001
    rows = ([value, *row] for value, grid in zip(values, grids, strict=False) for row in grid.rows)
    return Grid([column, *(grids[0].columns if grids else ())], rows)


def pandas() -> ModuleType:
    try:
        return import_module("pandas")
    except ModuleNotFoundError:
        raise OpinionKitError("A frame needs pandas. Install it: pip install pandas") from None


def _line(tag: str, cells: Iterable[object]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(_text(cell))}</{tag}>' for cell in cells)}</tr>"


def _text(cell: object) -> str:
    if isinstance(cell, list):
        return ", ".join(map(_text, cell))
    return "" if cell is None else f"{cell:.4g}" if isinstance(cell, float) else str(cell)
