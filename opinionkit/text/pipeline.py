"""Finding and loading a spaCy pipeline."""

import os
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
    from opinionkit.text.annotator import Annotator, load_nlp

    try:
        nlp = load_nlp(_locate(pipeline))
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
        if not os.path.exists(folder):  # noqa: PTH110 (Path's version may raise)
            from opinionkit.text.downloading import download_pipeline

            download_pipeline(name, download, folder)
        return folder
    if (Path(name) / "meta.json").is_file():
        return Path(name)
    raise OpinionKitError(
        f"The spaCy pipeline '{name}' is neither installed nor a folder. "
        f"Install it with: python -m spacy download {name}"
    )
