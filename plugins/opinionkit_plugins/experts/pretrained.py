"""Finding pretrained models, and remembering what they said."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from opinionkit import PluginError, cache_folder

Rows = NDArray[np.float32]

_SAVE_EVERY = 1000
"""Texts, so that an interrupted run loses little."""


def require_extra(extra: str, modules: Iterable[str]) -> None:
    if missing := [module for module in modules if find_spec(module) is None]:
        # The neural preset meets the embeddings' plugins first.
        wider = "" if extra == "neural" else ' (or, for the neural preset: pip install ".[neural]")'
        raise PluginError(
            f"This needs the `{extra}` extra ({', '.join(missing)} not found). "
            f'In a clone of opinionkit, run: pip install ".[{extra}]"{wider}'
        )


def model_file(model: str, name: str, may_download: bool) -> Path:
    """A file of a model that is a folder, in the Hugging Face cache, or else on the Hub."""
    if Path(model).is_dir():
        if not (Path(model) / name).is_file():
            raise PluginError(f"The model folder {model} has no {name}.")
        return Path(model) / name
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        if isinstance(cached := try_to_load_from_cache(model, name), str):
            return Path(cached)
        if may_download:
            return Path(hf_hub_download(model, name))
    except Exception as error:
        raise PluginError(
            f"Could not get {name} of the model '{model}' ({str(error).splitlines()[0]}). "
            "Check the name and the network, or give a folder as the `model` option."
        ) from error
    raise PluginError(
        f"A saved model does not download what it names. If you trust it, run: hf download {model}"
    )


def remembered(
    source: Path, texts: Sequence[str], compute: Callable[[list[str]], Rows], variant: str = ""
) -> Rows:
    """A row for each text, computed only if this model has not seen the text before.

    `source` is a file of the model. In the Hub's cache its path holds the model's revision.
    `variant` tells apart ways of running it that give different rows.
    """
    in_hub_cache = source.is_symlink()
    identity = f"{source.absolute()} {'' if in_hub_cache else source.stat().st_mtime_ns}{variant}"
    path = cache_folder() / "outputs" / f"{_digest(identity).hex()}.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database:
            return _look_up(database, texts, compute)
    except sqlite3.DatabaseError as error:
        raise PluginError(f"The cache {path} cannot be used: {error}. Delete it.") from error


def _look_up(
    database: sqlite3.Connection, texts: Sequence[str], compute: Callable[[list[str]], Rows]
) -> Rows:
    database.execute("CREATE TABLE IF NOT EXISTS outputs (text BLOB PRIMARY KEY, row BLOB)")
    rows: dict[str, bytes] = {}
    for text in texts:
        for (row,) in database.execute("SELECT row FROM outputs WHERE text = ?", [_digest(text)]):
            rows[text] = row
    missing = [text for text in dict.fromkeys(texts) if text not in rows]
    for start in range(0, len(missing), _SAVE_EVERY):
        chunk = missing[start : start + _SAVE_EVERY]
        rows.update(zip(chunk, map(np.ndarray.tobytes, compute(chunk)), strict=True))
        with database:
            new = [(_digest(text), rows[text]) for text in chunk]
            database.executemany("INSERT OR REPLACE INTO outputs VALUES (?, ?)", new)
    return np.array([np.frombuffer(rows[text], np.float32) for text in texts])


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()[:16]
