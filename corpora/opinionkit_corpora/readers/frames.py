"""Typed tables: Parquet files and pandas frames."""

from collections.abc import Iterator
from typing import Any

from opinionkit_corpora.limits import MAX_COLUMNS
from opinionkit_corpora.source import Source
from opinionkit_corpora.tables.documents import TableReader
from opinionkit_corpora.tables.nesting import flattened
from opinionkit_corpora.tables.survey import Row


class ParquetReader(TableReader):
    """A Parquet file, read in batches. Its rows count as lines, from 1."""

    name = "parquet"
    suffixes = (".parquet", ".pq")

    @classmethod
    def recognises(cls, source: Source) -> bool:
        return source.head_bytes.startswith(b"PAR1\x15")

    def rows(self, source: Source) -> Iterator[Row]:
        import pyarrow.parquet

        with source.open() as stream:
            try:
                batches = pyarrow.parquet.ParquetFile(stream).iter_batches(batch_size=1024)
                records = (record for batch in batches for record in batch.to_pylist())
                yield from enumerate(map(flattened, records), 1)
            except (pyarrow.ArrowException, ValueError, OverflowError) as error:
                message = f"the Parquet data is damaged or cut short ({error}). Copy it again."
                raise source.error(None, message) from None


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
        if len(names) > MAX_COLUMNS:
            raise source.too_wide(1)
        for line, cells in enumerate(self._frame.itertuples(index=False, name=None), 1):
            # A frame that came from Parquet holds its lists as arrays.
            plain = (cell.tolist() if getattr(cell, "ndim", 0) else cell for cell in cells)
            yield line, dict(zip(names, plain, strict=True))
