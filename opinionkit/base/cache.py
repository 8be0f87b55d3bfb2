"""Where pipelines, parses and plugins' outputs are kept between runs."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """Where spaCy pipelines and parses are kept: `OPINIONKIT_CACHE`, or the user's cache folder.

    `opinionkit cache` also shows and clears the files in `outputs/` there whose names begin with
    32 hexadecimal digits, such as those of a plugin's `output_cache`.
    """
    return Path(os.environ.get("OPINIONKIT_CACHE") or platformdirs.user_cache_dir("opinionkit"))


def pipeline_folder() -> Path:
    return cache_folder() / "pipelines"


def shard_folder() -> Path:
    return cache_folder() / "shards"


def output_folder() -> Path:
    return cache_folder() / "outputs"
