"""Folders that appear whole or not at all, and say which format they are in.

One may come from a stranger, and may hold its owner's other files.
"""

import json
import logging
import shutil
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from opinionkit.base.errors import OpinionKitError
from opinionkit_corpora import refuse_overwrite
from opinionkit_corpora.output import DRAFT_PREFIX, drafted

log = logging.getLogger(__name__)

DAMAGE = (
    AttributeError,
    EOFError,
    LookupError,
    OSError,
    RecursionError,
    TypeError,
    ValueError,
    zipfile.BadZipFile,
    zlib.error,
)
"""What comes of reading a file that is not as it was written."""
_MAX_LISTED = 5


@dataclass(frozen=True)
class FolderFormat:
    kind: str
    number: int
    signature: str
    """A key of the header, which tells the marker from another program's file of that name."""
    names: tuple[str, ...]
    """What such a folder may hold beside its marker."""
    nested_files: Callable[[Path], Iterable[Path]]

    def marker(self, folder: Path) -> Path:
        return folder / f"{self.kind}.json"

    def is_at(self, folder: Path) -> bool:
        """Whether this version or an earlier one wrote the folder."""
        try:
            self._header(folder)
        except (OpinionKitError, *DAMAGE):
            return False
        return True

    def own_files(self, folder: Path) -> list[Path]:
        """All that may be read or replaced there. A link, pipe or device among them is refused."""
        named = [plain(folder, name) for name in (self.marker(folder).name, *self.names)]
        return [path for path in (*named, *self.nested_files(folder)) if path.is_file()]

    def check_destination(self, folder: Path, overwrite: bool, inputs: Iterable[str] = ()) -> None:
        """Refuse to write where something would be lost. Call it before any long work, too."""
        if not folder.exists() or (folder.is_dir() and not _other_entries(folder, [])):
            return
        if not self.is_at(folder):
            raise OpinionKitError(
                f"{folder} exists and is not a {self.kind} that this version can open, so it is "
                "never replaced. Choose a new folder."
            )
        if not overwrite:
            raise OpinionKitError(
                f"{folder} holds an earlier {self.kind}. Choose a new folder, "
                "or replace it with --overwrite (overwrite=True in Python)."
            )
        inputs = list(inputs)
        for file in self.own_files(folder):
            refuse_overwrite(file, inputs)

    @contextmanager
    def writing(self, folder: Path, overwrite: bool, header: dict[str, Any]) -> Iterator[Path]:
        """Yield a draft to fill, whose files replace the folder's own if nothing goes wrong.

        The header is written last, so the block may add to it.
        """
        self.check_destination(folder, overwrite)
        target = folder.resolve()
        try:
            outdated = self.own_files(target)
            kept = _other_entries(target, outdated) if outdated else []
            with drafted(target, outdated) as draft:
                draft.mkdir()
                yield draft
                self.write_header(draft, header)
        except OSError as error:
            raise OpinionKitError(
                f"Could not write {folder}: {error.strerror}. Nothing there was changed."
            ) from error
        if kept:
            more = f" and {len(kept) - _MAX_LISTED:,} more" * (len(kept) > _MAX_LISTED)
            listed = ", ".join(kept[:_MAX_LISTED]) + more
            log.warning("Kept what was no part of the earlier %s: %s", self.kind, listed)

    def write_header(self, folder: Path, header: dict[str, Any]) -> None:
        write_json(self.marker(folder), {"format": self.number, **header}, indent=1)

    @contextmanager
    def reading(self, folder: Path) -> Iterator[dict[str, Any]]:
        """Yield the folder's header, and report any damage that the block runs into."""
        with self.damage_reported(folder):
            header = self._header(folder)
            self.own_files(folder)
            yield header

    @contextmanager
    def damage_reported(self, folder: Path) -> Iterator[None]:
        try:
            yield
        except DAMAGE as error:
            cause = error if type(error) is ValueError else f"{type(error).__name__}: {error}"
            raise OpinionKitError(
                f"The {self.kind} in {folder} is damaged or was edited ({cause}). "
                "Copy it again, or repeat the run."
            ) from error

    def _header(self, folder: Path) -> dict[str, Any]:
        name = self.marker(folder).name
        if not plain(folder, name).is_file():
            raise OpinionKitError(
                f"{folder} is not a {self.kind}: it has no {name}. "
                "Name a folder that `opinionkit run` wrote."
            )
        header: dict[str, Any] = read_json(folder / name)
        if header["format"] > self.number:
            raise OpinionKitError(
                f"{folder} is in {self.kind} format {header['format']}, and this version "
                f"reads up to {self.number}. Upgrade opinionkit."
            )
        if header["format"] < 1 or self.signature not in header:
            raise ValueError(f"{name} is not as opinionkit writes it")
        return header


class Scratch:
    """A private temporary folder, which goes when nothing refers to it any more."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="opinionkit-")).resolve()
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)


def plain(folder: Path, name: str | Path) -> Path:
    """The path of `name` in the folder, if neither it nor the way to it can lead elsewhere."""
    path = folder
    for part in Path(name).parts:
        path /= part
        if path.is_symlink() or (path.exists() and not (path.is_file() or path.is_dir())):
            raise OpinionKitError(
                f"{path} is a link, a pipe or a device, which is never followed inside a run or a "
                "model. Remove it or, if you trust it, put a copy of its content in its place."
            )
    return path


def _other_entries(folder: Path, own: list[Path]) -> list[str]:
    folders = {folder, *(folder / it for file in own for it in file.relative_to(folder).parents)}
    others = {entry for each in folders for entry in each.iterdir()} - folders - set(own)
    return sorted(
        str(it.relative_to(folder)) for it in others if not it.name.startswith(DRAFT_PREFIX)
    )


def write_json(path: Path, value: Any, indent: int | None = None) -> None:
    separators = None if indent else (",", ":")
    path.write_text(json.dumps(value, indent=indent, separators=separators, allow_nan=False) + "\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())
