"""Finding, downloading and loading a spaCy pipeline."""

import asyncio
import logging
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points, version
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from opinionkit.base.cache import pipeline_folder
from opinionkit.base.errors import OpinionKitError
from opinionkit.text.language import Download, Language

if TYPE_CHECKING:
    from opinionkit.text.annotator import Annotator

log = logging.getLogger(__name__)

_MAX_VOCABULARY = 200_000
"""spaCy keeps every word that it has met, so past this many a pipeline is loaded afresh."""


@dataclass(frozen=True)
class Pipeline:
    """A spaCy pipeline by name. Each machine that works with it finds its own copy."""

    name: str
    download: Download | None

    @classmethod
    def of(cls, language: Language, name: str) -> "Pipeline":
        name = name or language.pipeline
        return cls(name, language.download if name == language.pipeline else None)

    def prepare(self) -> str:
        """Download it if need be, and return what identifies its parses."""
        source = _locate(self)
        if isinstance(source, str):
            return f"{source} {version(source)} spacy {version('spacy')}"
        return f"{(source / 'meta.json').read_text('utf-8')} spacy {version('spacy')}"

    def load(self) -> "Annotator":
        if len(_load(self).nlp.vocab) > _MAX_VOCABULARY:
            _load.cache_clear()
        return _load(self)


@cache
def _load(pipeline: Pipeline) -> "Annotator":
    import spacy

    from opinionkit.text.annotator import Annotator

    try:
        nlp = spacy.load(_locate(pipeline), exclude=["ner", "senter"])
    except (ImportError, OSError, ValueError) as error:
        raise OpinionKitError(
            f"The spaCy pipeline '{pipeline.name}' does not load: {error}"
        ) from error
    return Annotator(nlp)


def _locate(pipeline: Pipeline) -> str | Path:
    name, download = pipeline.name, pipeline.download
    if download and download.needs and not find_spec(download.needs):
        raise OpinionKitError(
            f"The spaCy pipeline {name} needs {download.needs}, which is not installed. "
            f'In a clone of opinionkit, run: pip install ".[{download.extra}]"'
        )
    # spacy.load would import any package of that name, so only real pipelines are passed on.
    if entry_points(group="spacy_models", name=name):
        return name
    if download is not None:
        folder = pipeline_folder() / f"{name}-{download.version}"
        if not folder.exists():
            _download(name, download, folder)
        return folder
    if (Path(name) / "meta.json").is_file():
        return Path(name)
    raise OpinionKitError(
        f"The spaCy pipeline '{name}' is neither installed nor a folder. "
        f"Install it with: python -m spacy download {name}"
    )


def _download(name: str, download: Download, folder: Path) -> None:
    log.warning("Downloading the spaCy pipeline %s, once, into %s", name, folder.parent)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        # In a thread of its own, since a notebook already has an event loop running.
        try:
            with ThreadPoolExecutor(1) as thread:
                thread.submit(asyncio.run, _fetch(name, download, Path(scratch))).result()
        except Exception as error:
            raise OpinionKitError(
                f"Could not download the spaCy pipeline {name} ({str(error).splitlines()[0]}). "
                "Run this once with a network connection, or install the pipeline from a copy of "
                "its wheel, or name its folder with --set analysis.pipeline=FOLDER."
            ) from error
        try:
            (Path(scratch) / "site-packages" / name / folder.name).rename(folder)
        except OSError:
            # Another run may have finished the same download first.
            if not folder.exists():
                raise


async def _fetch(name: str, download: Download, destination: Path) -> None:
    import rattler
    from rattler.package_streaming import download_and_extract

    wanted = [f"spacy-model-{name} =={download.version}"]
    found = await rattler.Gateway().query(["conda-forge"], ["noarch"], wanted, recursive=False)
    digest = bytes.fromhex(download.sha256)
    urls = [record.url for records in found for record in records if record.sha256 == digest]
    if not urls:
        raise LookupError("conda-forge has no build with the expected hash")
    await download_and_extract(rattler.Client(), urls[0], destination, digest)
