"""Keeping what a slow plugin has computed."""

import hashlib
import io
import json
import logging
import os
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from opinionkit.base.cache import output_folder
from opinionkit.base.folders import DAMAGE

log = logging.getLogger(__name__)

_SAVE_EVERY = 4000
"""Texts, so that an interrupted run loses little."""


@dataclass(frozen=True)
class OutputCache:
    """A plugin's `output_cache`. It keeps nothing where the config's `compute.cache` is off."""

    plugin: str = ""
    """Its name and version. Empty where nothing is kept."""
    options: str = ""

    def get(
        self,
        texts: Sequence[str],
        compute: Callable[[list[str]], Iterable[Any]],
        *,
        files: Iterable[str | os.PathLike[str]] = (),
        variant: str | None = None,
    ) -> list[Any]:
        """An output for each text. `compute` gets only the texts that it has not seen before.

        An output is a NumPy array or a JSON value. All are computed again once the plugin's
        version, one of the `files` or the `variant` differs. By default that is its options.
        """
        stamps = [_content(Path(it), _stamp(Path(it))) for it in files if self.plugin]
        identity = repr((self.plugin, stamps, self.options if variant is None else variant))
        path = output_folder() / f"{_digest(identity).hex()}.sqlite" if self.plugin else None
        keys = {text: _digest(text) for text in texts}
        kept = _query(path, "SELECT * FROM outputs WHERE text = ?", zip(keys.values()))
        outputs = {}
        for text, key in keys.items():
            with suppress(*DAMAGE):  # What is missing or damaged is computed.
                outputs[text] = _unpack(kept[key])
        missing = [text for text in keys if text not in outputs]
        for start in range(0, len(missing), _SAVE_EVERY):
            chunk = missing[start : start + _SAVE_EVERY]
            outputs.update(zip(chunk, compute(chunk), strict=True))
            rows = ((keys[text], _pack(outputs[text])) for text in chunk)
            _query(path, "INSERT OR REPLACE INTO outputs VALUES (?, ?)", rows)
        return [outputs[text] for text in texts]


def _query(path: Path | None, statement: str, rows: Iterable[Sequence[Any]]) -> dict[bytes, Any]:
    if path is None:
        return {}
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=60)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS outputs (text BLOB PRIMARY KEY, output)")
            return dict(found for row in rows for found in database.execute(statement, row))
    except (OSError, sqlite3.OperationalError) as error:
        _warn_once(f"Going on without the cache {path}: {error}")
    except sqlite3.DatabaseError as error:
        _warn_once(f"Starting the cache {path} afresh: {error}")
        with suppress(OSError):
            path.unlink()
    return {}


@cache
def _warn_once(message: str) -> None:
    log.warning(message)


@cache
def _content(file: Path, stamp: object) -> str:
    """Read once for each stamp. By content, so that outputs outlive a new installation."""
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _stamp(file: Path) -> tuple[int, int, int]:
    status = file.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _pack(output: Any) -> bytes | str:
    if not isinstance(output, np.ndarray):
        return json.dumps(output)
    np.save(buffer := io.BytesIO(), output, allow_pickle=False)
    return buffer.getvalue()


def _unpack(packed: bytes | str) -> Any:
    return json.loads(packed) if isinstance(packed, str) else np.load(io.BytesIO(packed))


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()[:16]
