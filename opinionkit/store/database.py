"""DuckDB over a run's Parquet files, and over nothing else."""

import glob
import os
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
from numpy.typing import NDArray

from opinionkit.base.errors import OpinionKitError
from opinionkit.base.folders import Scratch
from opinionkit.base.layouts import TABLE_NAMES
from opinionkit.store.manifest import Manifest

_MEMORY, _THREADS = "256MB", 4
"""A query that needs more memory spills to the temporary folder. Each thread needs its share."""
_BLOCK = 8192


class Database:
    """Has the views `run.documents`, `run.sentences` and `run.opinions`."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self._spill = folder, Scratch()
        paths = [str(folder / it) for it in manifest.files()]
        with self.reading():
            self._connection = connection = duckdb.connect(
                config={
                    "memory_limit": _MEMORY,
                    "threads": min(_THREADS, os.cpu_count() or 1),
                    "temp_directory": str(self._spill.path),
                    "autoinstall_known_extensions": False,
                    "autoload_known_extensions": False,
                    "python_enable_replacements": False,
                }
            )
            connection.execute("SET allowed_paths = ?", [[*paths, *map(_pattern, paths)]])
            connection.execute(
                """SET GLOBAL parquet_metadata_cache = true; SET enable_external_file_cache = false;
                SET enable_external_access = false; CREATE SCHEMA run; USE run"""
            )
            for table in TABLE_NAMES:
                files = [_pattern(str(folder / it.path(table))) for it in manifest.parts]
                # Only the users' own columns differ between parts.
                connection.read_parquet(
                    files, hive_partitioning=False, union_by_name=table == "documents"
                ).create_view(table)

    def cursor(self, schema: str) -> duckdb.DuckDBPyConnection:
        cursor = self._connection.cursor()
        return cursor.execute(
            f"SET enable_progress_bar = false; CREATE SCHEMA IF NOT EXISTS {schema}; USE {schema}"
        )

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except duckdb.OutOfMemoryException as error:
            raise OpinionKitError(
                f"A question needs more room than {self._spill.path.parent} has. Free some, or "
                "name another folder in TMPDIR."
            ) from error
        except duckdb.Error as error:
            raise OpinionKitError(
                f"The run in {self.folder} is damaged or was edited, or was replaced since it was "
                f"opened ({str(error).splitlines()[0]}). Open it again, or repeat the run."
            ) from error


class Session:
    """Queries, with a schema for what they keep. Values go in only as `$name` parameters."""

    def __init__(self, database: Database) -> None:
        self._database, self._schema = database, f"session_{os.urandom(8).hex()}"
        self._cursor, self._kept = database.cursor(self._schema), 0
        drop = weakref.finalize(self, self._cursor.execute, f"DROP SCHEMA {self._schema} CASCADE")
        drop.atexit = False

    def rows(self, sql: str, /, **parameters: object) -> list[tuple[Any, ...]]:
        with self._database.reading():
            return self._cursor.execute(sql, parameters).fetchall()

    def arrays(self, sql: str, /, **parameters: object) -> dict[str, NDArray[Any]]:
        with self._database.reading():
            return self._cursor.execute(sql, parameters).fetchnumpy()

    def blocks(self, sql: str, /, **parameters: object) -> Iterator[list[tuple[Any, ...]]]:
        """The rows, a few thousand at a time. Other queries may run meanwhile."""
        with self._database.reading(), self._database.cursor(self._schema) as cursor:
            cursor.execute(sql, parameters)
            while block := cursor.fetchmany(_BLOCK):
                yield block

    def batches(self, sql: str) -> pa.RecordBatchReader:
        """As `blocks`, for Arrow."""
        with self._database.reading():
            cursor = self._database.cursor(self._schema)
            reader: pa.RecordBatchReader = cursor.sql(sql).to_arrow_reader(_BLOCK)

        def read() -> Iterator[pa.RecordBatch]:
            with self._database.reading():
                yield from reader

        return pa.RecordBatchReader.from_batches(reader.schema, read())

    def keep(self, sql: str, /, **parameters: object) -> str:
        """Keep the result as a table, and give its name."""
        self._kept += 1
        self.rows(f"CREATE TABLE kept_{self._kept} AS {sql}", **parameters)
        return f"kept_{self._kept}"


def _pattern(path: str) -> str:
    """DuckDB cuts a pattern at a backslash too. One that matches nothing is a plain name."""
    return path if "\\" in Path(path).as_posix() else glob.escape(path)
