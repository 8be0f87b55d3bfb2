"""From what the user names (files, folders, globs, standard input) to files."""

import glob
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from opinionkit_corpora.errors import CorpusError

_DOCUMENTATION = re.compile(
    r"(\.|~\$|read[-_.]?me).*|__MACOSX|dtds?|.*\.(dtd|md|licen[cs]e)"
    r"|(licen[cs]e|copying|md5sums?)(\.txt)?",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class InputFile:
    """A file to read. One that is not `named` by the user came from a folder or a glob."""

    name: str
    path: Path
    named: bool

    def open(self) -> IO[bytes]:
        return self.path.open("rb")


def input_files(given: str | os.PathLike[str]) -> Iterator[InputFile]:
    """Yield the files that `given` stands for, in the order of their names."""
    name = os.fspath(given)
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's version raises on ~unknown)
    try:
        if name == "-":
            if sys.stdin is None or sys.stdin.isatty():
                raise CorpusError("Nothing is piped to standard input. Name a file instead of -.")
            with _spooled(sys.stdin.buffer) as copy:
                yield InputFile("stdin", copy, named=True)
        elif name and path.is_dir():
            yield from _folder(path, set())
        elif path.is_file():
            yield InputFile(name, path, named=True)
        elif name and path.exists():
            with path.open("rb") as pipe, _spooled(pipe) as copy:
                yield InputFile(name, copy, named=True)
        else:
            yield from _matches(name, path)
    except OSError as error:
        raise CorpusError(f"{error.filename or name}: cannot be read: {error.strerror}.") from None


def folder_entries(folder: Path) -> list[Path]:
    """Return the files and folders in `folder`, without documentation and hidden files."""
    return sorted(path for path in folder.iterdir() if not _DOCUMENTATION.fullmatch(path.name))


def refuse_overwrite(
    output: str | os.PathLike[str], inputs: Iterable[str | os.PathLike[str]]
) -> None:
    """Raise if `output` is a file that `inputs` (files, folders, globs or `-`) would read."""
    target = Path(output)
    if not target.is_file():
        return
    for given in inputs:
        if given == "-":
            with suppress(OSError, AttributeError):  # Standard input may not be a file at all.
                if os.path.samestat(os.fstat(sys.stdin.fileno()), target.stat()):
                    raise CorpusError(f"{target} is also the input. Choose another output.")
        elif not Path(given).is_fifo() and any(target.samefile(f.path) for f in input_files(given)):
            raise CorpusError(f"{target} is also an input. Choose another output.")


def _matches(name: str, pattern: Path) -> Iterator[InputFile]:
    matches = sorted(glob.glob(str(pattern), recursive=True)) if name else []  # noqa: PTH207
    if not matches:
        raise CorpusError(f"{name}: no such file or folder. Check the path.")
    seen: set[Path] = set()
    for match in map(Path, matches):
        if not _DOCUMENTATION.fullmatch(match.name):
            yield from _entry(match, seen)


def _folder(folder: Path, seen: set[Path]) -> Iterator[InputFile]:
    for path in folder_entries(folder):
        yield from _entry(path, seen)


def _entry(path: Path, seen: set[Path]) -> Iterator[InputFile]:
    if not path.exists():
        raise CorpusError(f"{path}: the link leads nowhere. Repair or remove it.")
    # Links may form a loop, or lead to one file twice.
    if (target := path.resolve()) in seen:
        return
    seen.add(target)
    if path.is_dir():
        yield from _folder(path, seen)
    elif path.is_file():
        yield InputFile(str(path), path, named=False)


@contextmanager
def _spooled(pipe: IO[bytes]) -> Iterator[Path]:
    """Copy a pipe to disk, as a table's scale and date order take a pass of their own."""
    with tempfile.TemporaryDirectory(prefix="opinionkit-") as folder:
        path = Path(folder, "input")
        with path.open("wb") as copy:
            shutil.copyfileobj(pipe, copy)
        yield path
