"""Writing rows to a folder, a part at a time."""

import logging
import zlib
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from opinionkit.base.layouts import RESULTS, TABLE_NAMES, TABLES, Table
from opinionkit.store.manifest import MAX_COLUMNS, Manifest, Part, Seal
from opinionkit.store.rows import Rows, with_columns

log = logging.getLogger(__name__)

PART_ROWS = 1 << 16
"""Sentences or reviews. So many wait in memory, and so many may be lost to an interruption."""
_GROUP_ROWS: dict[Table, int] = {"documents": 1 << 14, "sentences": 1 << 14, "opinions": 1 << 16}
"""To quote one sentence, a query unpacks the text of its whole group."""
_NUMBERS: dict[str, Table] = {"review": "documents", "sentence": "sentences", "opinion": "opinions"}


class TableWriter:
    """Goes on from the parts of a manifest, which need not lie in the same folder."""

    def __init__(self, folder: Path, manifest: Manifest, batch: int = 0) -> None:
        self._folder, self.manifest, self.batch = folder, manifest, batch
        self._counts = {table: manifest.count(table) for table in TABLE_NAMES}
        self._columns = {name: number for number, name in enumerate(manifest.columns)}
        self._waiting: dict[Table, list[pa.Table]] = {table: [] for table in TABLE_NAMES}
        self._lines: list[bytes] = []
        self._warned = False

    def append(self, rows: Rows) -> None:
        for name, table in rows.tables.items():
            placed = {
                column: table[column].to_numpy() + self._counts[counted]
                for column, counted in _NUMBERS.items()
                if column in table.column_names
            }
            if name == "documents":
                placed["batch"] = np.full(len(table), self.batch)
                table = self._with_own_columns(table, rows)
            self._waiting[name].append(with_columns(table, **placed))
        for name, table in rows.tables.items():
            self._counts[name] += len(table)
        self._lines.append(rows.lines)
        if max(sum(map(len, self._waiting[it])) for it in ("documents", "sentences")) >= PART_ROWS:
            self.flush()

    def flush(self) -> Manifest:
        """Write what waits as one part."""
        if not self._lines:
            return self.manifest
        tables = {
            name: pa.concat_tables(blocks, promote_options="default")
            for name, blocks in self._waiting.items()
        }
        part = self._written(tables)
        with (self._folder / RESULTS).open("ab") as file:
            file.writelines(self._lines)
        meanings = tables["opinions"]["meaning"]
        self.manifest = self.manifest.model_copy(
            update={
                "parts": (*self.manifest.parts, part),
                "columns": tuple(self._columns),
                "meanings": self.manifest.meanings or bool(meanings and meanings[0].as_py()),
            }
        )
        for waiting in (self._lines, *self._waiting.values()):
            waiting.clear()
        return self.manifest

    def _with_own_columns(self, table: pa.Table, rows: Rows) -> pa.Table:
        for name, cells in rows.own_columns.items():
            if name in self._columns or len(self._columns) < MAX_COLUMNS:
                number = self._columns.setdefault(name, len(self._columns))
                table = table.append_column(f"c{number}", cells)
            elif not self._warned:
                self._warned = True
                log.warning("Only the first %d other columns can be filtered by.", MAX_COLUMNS)
        return table

    def _written(self, tables: dict[Table, pa.Table]) -> Part:
        packed, checksum = {}, 0
        for name, table in tables.items():
            sink = pa.BufferOutputStream()
            pyarrow.parquet.write_table(table, sink, _GROUP_ROWS[name], store_schema=False)
            packed[name] = sink.getvalue()
            checksum = zlib.crc32(packed[name], checksum)
        # With its content in its name, a part is never taken for one of a run that it replaced.
        stem = f"{len(self.manifest.parts):06}-{checksum:08x}"
        seals = {}
        for name, content in packed.items():
            path = self._folder / TABLES / name / f"{stem}.parquet"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            seals[name] = Seal.of(path)
        rows = {name: len(table) for name, table in tables.items()}
        return Part(name=stem, batch=self.batch, rows=rows, seals=seals)
