"""What `run.json` says of the tables. A file that it does not list is no part of the run."""

import zlib
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

from opinionkit.base.layouts import PART_NAME, TABLE_NAMES, TABLES, Table
from opinionkit.config.themes import Theme

MAX_COLUMNS = 200
"""Of the users' own. Further ones stay in each review's metadata, but cannot be filtered by."""
_SEALED_BYTES = {".parquet": 1 << 16, ".jsonl": 1 << 23}


class Seal(NamedTuple):
    """Enough to notice that a file was edited or cut, in a time that does not grow with it."""

    size: int
    checksum: int
    """Of its beginning, whichever line ends that has."""

    @classmethod
    def of(cls, path: Path) -> "Seal":
        sealed = _SEALED_BYTES[path.suffix]
        with path.open("rb") as file:
            beginning = file.read(sealed + sealed // 16).replace(b"\r", b"")[:sealed]
        return cls(path.stat().st_size, zlib.crc32(beginning))


class Part(BaseModel):
    """Successive reviews, with a file in each table. It never changes once it is written."""

    model_config = ConfigDict(frozen=True)

    name: str = Field(pattern=f"^{PART_NAME}$")
    batch: NonNegativeInt
    rows: dict[Table, NonNegativeInt] = Field(min_length=len(TABLE_NAMES))
    seals: dict[Table, Seal] = Field(min_length=len(TABLE_NAMES))

    def path(self, table: Table) -> Path:
        """Within the run's folder."""
        return Path(TABLES, table, f"{self.name}.parquet")


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True)

    themes: tuple[Theme, ...]
    nouns: bool = False
    """Whether the run began in version 0.1.0, whose nouns stand for themes."""
    meanings: bool = False
    """Whether the opinions have any."""
    columns: tuple[str, ...] = Field(default=(), max_length=MAX_COLUMNS)
    """The users' own, which the files name `c0`, `c1` and so on."""
    parts: tuple[Part, ...] = ()

    def count(self, table: Table) -> int:
        return sum(part.rows[table] for part in self.parts)

    def files(self) -> dict[Path, Seal]:
        return {part.path(it): part.seals[it] for part in self.parts for it in TABLE_NAMES}
