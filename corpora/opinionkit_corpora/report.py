"""What a read did besides yielding records."""

import logging
from dataclasses import dataclass, field

log = logging.getLogger("opinionkit_corpora")


@dataclass(frozen=True, slots=True)
class Problem:
    """A fault in a file."""

    file: str
    line: int | None
    message: str

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{place}: {self.message}"


@dataclass(slots=True)
class FileReport:
    """How one file was read."""

    name: str
    format: str | None = None
    encoding: str | None = None
    columns: dict[str, str] = field(default_factory=dict)
    scale: tuple[float, float] | None = None
    records: int = 0


@dataclass(slots=True)
class ReadReport:
    """Pass one as `report=` to a reading function, which fills it in as it goes."""

    files: list[FileReport] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)
    """The faulty records that `skip_bad` passed over."""
    ignored: list[str] = field(default_factory=list)
    """Files in a folder or a glob that held no records of the kind asked for."""
