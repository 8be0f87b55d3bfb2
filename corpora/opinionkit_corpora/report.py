"""What a read did besides yielding records."""

import logging
from dataclasses import dataclass, field

from opinionkit_corpora.errors import excerpt

log = logging.getLogger("opinionkit_corpora")
_LISTED = 40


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
    """The column of each role. Several columns of text are joined by ` + `."""
    scale: tuple[float, float] | None = None
    records: int = 0
    metadata: list[str] = field(default_factory=list)
    """The columns that have no role."""
    captions: dict[str, str] = field(default_factory=dict)
    """What a second header row says of each column, such as the question of a survey."""

    def choices(self) -> str:
        """Say in one line which column took which role, and which became metadata."""
        roles = [
            role if name == role else f"{role} from {excerpt(name, 200)}"
            for role, name in self.columns.items()
        ]
        if self.scale not in (None, (1, 5)):
            roles.append("ratings from {:g} to {:g}".format(*self.scale or ()))
        others = [excerpt(name, 40) for name in self.metadata[:_LISTED]]
        if more := self.metadata[_LISTED:]:
            others.append(f"and {len(more):,} more")
        return ", ".join(roles) + (f"; metadata: {', '.join(others)}" if others else "")


@dataclass(slots=True)
class ReadReport:
    """Pass one as `report=` to a reading function, which fills it in as it goes."""

    files: list[FileReport] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)
    """The faulty records that `skip_bad` passed over."""
    ignored: list[str] = field(default_factory=list)
    """Files in a folder or a glob that held no records of the kind asked for."""
