"""Fetching a spaCy pipeline from conda-forge, or from a mirror of it."""

import hashlib
import logging
import os
import sys
import zipfile
from pathlib import Path, PurePosixPath

import requests

from opinionkit.base.errors import OpinionKitError
from opinionkit.text.language import Download
from opinionkit_corpora.output import drafted

if sys.version_info >= (3, 14):
    import tarfile
else:
    from backports.zstd import tarfile

log = logging.getLogger(__name__)

_TIMEOUT = 30
"""Seconds of silence from the server."""
_MAX_BYTES = 2**30


def download_pipeline(name: str, download: Download, folder: Path) -> None:
    """Make `folder`, whole or not at all. Nothing is written outside its parent."""
    log.warning("Downloading the spaCy pipeline %s, once, into %s", name, folder.parent)
    stem = f"spacy-model-{name}-{download.version}-{download.build}"
    try:
        with drafted(folder) as draft:
            package = draft.with_name("package")
            _fetch(f"{_channel()}/noarch/{stem}.conda", download.sha256, package)
            _unpack(package, stem, PurePosixPath("site-packages", name, folder.name), draft)
    except (requests.RequestException, ValueError) as error:
        raise OpinionKitError(
            f"Could not download {stem}.conda: {_cause(error)}. Run this once with a network "
            "connection, or set OPINIONKIT_MIRROR to a mirror of conda-forge, or install the "
            "pipeline from its wheel, or name its folder with --set analysis.pipeline=FOLDER."
        ) from error
    except OSError as error:
        # Another run may have finished the same download first.
        if not os.path.exists(folder):  # noqa: PTH110 (Path's version may raise)
            raise OpinionKitError(
                f"Could not keep the spaCy pipeline {name} in {folder.parent}: {error.strerror}. "
                "Set OPINIONKIT_CACHE to a folder that can be written, or install the pipeline."
            ) from error


def _channel() -> str:
    alias = os.environ.get("CONDA_CHANNEL_ALIAS") or "https://conda.anaconda.org"
    return os.environ.get("OPINIONKIT_MIRROR", "").rstrip("/") or f"{alias.rstrip('/')}/conda-forge"


def _fetch(url: str, sha256: str, path: Path) -> None:
    digest = hashlib.sha256()
    with requests.get(url, stream=True, timeout=_TIMEOUT) as response, path.open("wb") as file:
        if not response.ok:
            raise ValueError(f"the server answered {response.status_code} {response.reason}")
        for block in response.iter_content(1 << 16):
            digest.update(block)
            file.write(block)
            if file.tell() > _MAX_BYTES:
                raise ValueError("the file is larger than any pipeline")
    if digest.hexdigest() != sha256.lower():
        raise ValueError("the file does not have the expected hash")


def _unpack(package: Path, stem: str, wanted: PurePosixPath, folder: Path) -> None:
    with (
        zipfile.ZipFile(package) as outer,
        outer.open(f"pkg-{stem}.tar.zst") as packed,
        tarfile.open(fileobj=packed, mode="r|zst") as archive,
    ):
        for member in archive:
            if (path := PurePosixPath(member.name)).is_relative_to(wanted):
                member.name = str(path.relative_to(wanted))
                archive.extract(member, folder, filter="data")


def _cause(error: Exception) -> str:
    """The library's own messages quote the address, which may hold a mirror's password."""
    if isinstance(error, requests.RequestException):
        return f"the server gave no whole answer ({type(error).__name__})"
    return str(error)
