"""Shards on disk, so that text is parsed once."""

import json
import logging
from pathlib import Path

import numpy as np

from opinionkit.base.cache import shard_folder
from opinionkit.text.shard import Shard
from opinionkit_corpora.output import drafted

log = logging.getLogger(__name__)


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
        with drafted(path) as draft, draft.open("wb") as file:
            np.savez(file, allow_pickle=False, **vars(shard) | {"strings": strings})
    except OSError as error:
        log.warning("Going on without caching parses in %s: %s", path.parent, error.strerror)
        return False
    return True
