"""Folders that appear whole or not at all, and say which format they are in."""

import json
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from opinionkit.base.errors import OpinionKitError


@dataclass(frozen=True)
class FolderFormat:
    kind: str
    number: int

    def marker(self, folder: Path) -> Path:
        return folder / f"{self.kind}.json"

    def check_destination(self, folder: Path, overwrite: bool, inputs: Iterable[Path] = ()) -> None:
        """Refuse to write where something would be lost. Call it before any long work, too."""
        if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
            return
        if not self.marker(folder).is_file():
            raise OpinionKitError(
                f"{folder} exists and is not a {self.kind}, so it is never replaced. "
                "Choose a new folder."
            )
        if not overwrite:
            raise OpinionKitError(
                f"{folder} holds an earlier {self.kind}. Choose a new folder, "
                "or replace it with --overwrite (overwrite=True in Python)."
            )
        for path in inputs:
            if path.resolve().is_relative_to(folder.resolve()):
                raise OpinionKitError(
                    f"Replacing {folder} would delete the input {path}. Choose another folder."
                )

    @contextmanager
    def writing(self, folder: Path, overwrite: bool, header: dict[str, Any]) -> Iterator[Path]:
        """Yield a draft to fill, which takes the folder's place if nothing goes wrong."""
        self.check_destination(folder, overwrite)
        folder = folder.resolve()
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=f".{folder.name}-", dir=folder.parent) as spare:
                draft, earlier = Path(spare, "draft"), Path(spare, "earlier")
                draft.mkdir()
                write_json(self.marker(draft), {"format": self.number, **header}, indent=1)
                yield draft
                try:
                    if folder.exists():
                        folder.rename(earlier)
                    draft.rename(folder)
                finally:
                    if earlier.exists() and not folder.exists():
                        earlier.rename(folder)
        except OSError as error:
            raise OpinionKitError(
                f"Could not write {folder}: {error.strerror}. Nothing there was changed."
            ) from error

    @contextmanager
    def reading(self, folder: Path) -> Iterator[dict[str, Any]]:
        """Yield the folder's header, and report any damage that the block runs into."""
        if not self.marker(folder).is_file():
            raise OpinionKitError(
                f"{folder} is not a {self.kind}: it has no {self.kind}.json. "
                "Name a folder that `opinionkit run` wrote."
            )
        try:
            header = read_json(self.marker(folder))
            if header["format"] > self.number:
                raise OpinionKitError(
                    f"{folder} is in {self.kind} format {header['format']}, and this version "
                    f"reads up to {self.number}. Upgrade opinionkit."
                )
            yield header
        except (
            OSError,
            EOFError,
            LookupError,
            TypeError,
            ValueError,
            zipfile.BadZipFile,
            zlib.error,
        ) as error:
            raise OpinionKitError(
                f"The {self.kind} in {folder} is damaged ({type(error).__name__}: {error}). "
                "Copy it again, or repeat the run."
            ) from error


def write_json(path: Path, value: Any, indent: int | None = None) -> None:
    separators = None if indent else (",", ":")
    path.write_text(json.dumps(value, indent=indent, separators=separators, allow_nan=False) + "\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())
