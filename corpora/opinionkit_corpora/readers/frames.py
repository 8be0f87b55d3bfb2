"""Typed tables: pandas frames."""

from collections.abc import Iterator
from typing import Any

from opinionkit_corpora.source import Source
from opinionkit_corpora.tables.documents import TableReader
from opinionkit_corpora.tables.survey import Row


class FrameReader(TableReader):
    """A pandas frame. Its rows count as lines, from 1."""

    name = "frame"

    def __init__(self, frame: Any) -> None:
        super().__init__()
        if any(name is not None and name not in frame.columns for name in frame.index.names):
            frame = frame.reset_index(allow_duplicates=True)
        self._frame = frame.astype(object).where(frame.notna(), None)

    def rows(self, source: Source) -> Iterator[Row]:
        names = [str(name) for name in self._frame.columns]
        for line, cells in enumerate(self._frame.itertuples(index=False, name=None), 1):
            # A frame that came from Parquet holds its lists as arrays.
            plain = (cell.tolist() if getattr(cell, "ndim", 0) else cell for cell in cells)
            yield line, dict(zip(names, plain, strict=True))
