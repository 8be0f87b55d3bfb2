"""Writing files safely."""

import bz2
import gzip
import io
import lzma
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO, TypeVar

from opinionkit_corpora.errors import CorpusError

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


def without_formula_guard(cell: str) -> str:
    """Undo `spreadsheet_safe`."""
    return cell[1:] if cell.startswith("'") and spreadsheet_safe(cell[1:]) == cell else cell


@contextmanager
def atomic_output(path: str | os.PathLike[str]) -> Iterator[TextIO]:
    """Open a UTF-8 text file that appears whole, or not at all if the block raises.

    A name that ends in `.gz`, `.bz2` or `.xz` is compressed. Line ends are written as given.
    """
    given = Path(path)
    try:
        if given.exists() and not given.is_file():  # A pipe or a device cannot be replaced.
            with _open_text(given, given.suffix) as stream:
                yield stream
            return
        target = given.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".opinionkit-{secrets.token_hex(6)}.tmp")
        try:
            with _open_text(draft, given.suffix) as stream:
                yield stream
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        reason = error.strerror or error
        raise CorpusError(f"{given}: cannot be written: {reason}. Choose another path.") from None


@contextmanager
def _open_text(path: Path, suffix: str) -> Iterator[TextIO]:
    with path.open("wb") as file:
        packed: Any = file
        match suffix.lower():
            case ".gz":  # With no name or time inside, the same text gives the same bytes.
                packed = gzip.GzipFile("", "wb", 6, file, mtime=0)
            case ".bz2":
                packed = bz2.BZ2File(file, "wb")
            case ".xz":
                packed = lzma.LZMAFile(file, "wb")  # noqa: SIM115 (closed with the text)
        with io.TextIOWrapper(packed, "utf-8", "backslashreplace", newline="") as text:
            yield text
