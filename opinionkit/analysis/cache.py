"""Shards on disk, so that text is parsed once."""

import json
import logging
import os
import tempfile
from pathlib import Path

import numpy as np
import platformdirs

from opinionkit.analysis.shard import Shard

log = logging.getLogger(__name__)


def cache_folder() -> Path:
    """Where downloads and parses are kept: `OPINIONKIT_CACHE`, or the user's cache folder.

    A plugin may keep what it can compute again in `outputs/` there, under names that begin with
    a hash of 32 or more hexadecimal digits. `opinionkit cache` shows and clears those too.
    """
    return Path(os.environ.get("OPINIONKIT_CACHE") or platformdirs.user_cache_dir("opinionkit"))


def pipeline_folder() -> Path:
    return cache_folder() / "pipelines"


def shard_folder() -> Path:
    return cache_folder() / "shards"


def output_folder() -> Path:
    return cache_folder() / "outputs"


def _path(key: str) -> Path:
    return shard_folder() / f"{key}.npz"


def read_shard(key: str) -> Shard | None:
    """The shard, or None if it is missing or fails its checksums."""
    try:
        with _path(key).open("rb") as file, np.load(file) as stored:
            arrays = dict(stored)
        return Shard(json.loads(arrays.pop("strings").tobytes()), **arrays)
    except Exception:
        # Damage to the headers comes out of zipfile and NumPy as a dozen kinds of error.
        return None


def write_shard(key: str, shard: Shard) -> bool:
    """Store the shard whole or not at all, so that runs can share the cache. False on failure."""
    path = _path(key)
    strings = np.frombuffer(json.dumps(shard.strings).encode(), np.uint8)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=f"{key}-", dir=path.parent) as scratch:
            draft = Path(scratch) / path.name
            np.savez(draft, allow_pickle=False, **vars(shard) | {"strings": strings})
            draft.replace(path)
    except OSError as error:
        log.warning("Going on without caching parses in %s: %s", path.parent, error.strerror)
        return False
    return True
