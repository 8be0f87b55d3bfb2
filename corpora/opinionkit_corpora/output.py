"""Writing files safely."""

import bz2
import errno
import gzip
import io
import lzma
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO, TypeVar

from opinionkit_corpora.errors import CorpusError

DRAFT_PREFIX = ".opinionkit-"
_COMPRESSORS: dict[str, Callable[[BinaryIO], Any]] = {
    # With no name or time inside, the same text gives the same bytes.
    ".gz": lambda file: gzip.GzipFile("", "wb", 6, file, mtime=0),
    ".bz2": lambda file: bz2.BZ2File(file, "wb"),
    ".xz": lambda file: lzma.LZMAFile(file, "wb"),  # noqa: SIM115 (closed with the text)
}
_Cell = TypeVar("_Cell")
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def spreadsheet_safe(cell: _Cell) -> _Cell | str:
    """Put an apostrophe before text that a spreadsheet would run. Numbers pass unchanged."""
    if isinstance(cell, str) and (
        cell.lstrip("'").startswith(("\t", "\r"))
        or cell.lstrip("' \t\r\n").startswith(_FORMULA_STARTS)
    ):
        return f"'{cell}"
    return cell


def without_apostrophe(cell: str) -> str:
    """Undo `spreadsheet_safe`."""
    return cell[1:] if cell.startswith("'") and spreadsheet_safe(cell[1:]) == cell else cell


def format_suffix(path: str | os.PathLike[str]) -> str:
    """The suffix of a name in lower case, looking past one that stands for compression."""
    name = Path(os.fspath(path).lower())
    return (name.with_suffix("") if name.suffix in _COMPRESSORS else name).suffix


@contextmanager
def atomic_output(path: str | os.PathLike[str]) -> Iterator[TextIO]:
    """Open a UTF-8 text file that appears whole, or not at all if the block raises.

    A name that ends in `.gz`, `.bz2` or `.xz` is compressed. Line ends are written as given.
    """
    compressor = _COMPRESSORS.get(Path(path).suffix.lower())
    with atomic_bytes(path) as file:
        packed = compressor(file) if compressor else file
        with io.TextIOWrapper(packed, "utf-8", "backslashreplace", newline="") as text:
            yield text


@contextmanager
def atomic_bytes(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """As `atomic_output`, for bytes and with no compression."""
    given = Path(path)
    try:
        if given.exists() and not given.is_file():  # A pipe or a device cannot be replaced.
            with given.open("wb") as file:
                yield file
            return
        target = Path(os.path.realpath(given))
        with drafted(target) as draft:
            with draft.open("wb") as file:
                yield file
            if target.exists():
                shutil.copymode(target, draft)
    except BrokenPipeError:
        raise
    except OSError as error:
        reason = error.strerror or error
        raise CorpusError(f"{given}: cannot be written: {reason}. Choose another path.") from None


@contextmanager
def drafted(path: Path, outdated: Iterable[Path] = ()) -> Iterator[Path]:
    """Yield a place for a file or a folder, which moves to `path` only if the block ends well.

    Where both are folders, the draft's files move in and the `outdated` ones go. No other file
    there is touched, even for a moment.
    """
    home = path if path.is_dir() else path.parent
    home.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=DRAFT_PREFIX, dir=home) as spare:
        draft = Path(spare, "draft")
        yield draft
        if home != path or not draft.is_dir():
            draft.replace(path)
            return
        with ExitStack() as undo:
            for number, file in enumerate(outdated):
                _move(file, Path(spare, str(number)), undo)
            for file in sorted(filter(Path.is_file, draft.rglob("*"))):
                _move(file, path / file.relative_to(draft), undo)
            undo.pop_all()


def _move(source: Path, target: Path, undo: ExitStack) -> None:
    if os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, f"{target} is in the way")
    target.parent.mkdir(parents=True, exist_ok=True)
    # Noted first, since Ctrl-C may come between the two lines.
    undo.callback(lambda: source.exists() or target.rename(source))
    source.rename(target)
