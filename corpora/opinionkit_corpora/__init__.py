"""Readers and writers for opinion corpora."""

from importlib import import_module
from typing import TYPE_CHECKING

from opinionkit_corpora.discovery import InstalledPlugin, hookimpl, installed_plugins
from opinionkit_corpora.errors import CorpusError
from opinionkit_corpora.inputs import refuse_overwrite
from opinionkit_corpora.native import to_native
from opinionkit_corpora.output import atomic_output, spreadsheet_safe
from opinionkit_corpora.reader import Reader, installed_readers
from opinionkit_corpora.reading import read_documents, read_judgements, read_records, read_topics
from opinionkit_corpora.records import (
    Aspect,
    Assessment,
    Document,
    Judgement,
    OpinionSpan,
    OpinionTag,
    Polarity,
    SentenceSpan,
    Topic,
)
from opinionkit_corpora.report import Problem, ReadReport
from opinionkit_corpora.source import Source
from opinionkit_corpora.writing import write_documents

if TYPE_CHECKING:
    from opinionkit_corpora.agreement.gold import gold_standard
    from opinionkit_corpora.agreement.measures import Agreement, measure_agreement
    from opinionkit_corpora.ku.validation import validate_tags
    from opinionkit_corpora.options import ReadOptions

__all__ = [
    "Agreement",
    "Aspect",
    "Assessment",
    "CorpusError",
    "Document",
    "InstalledPlugin",
    "Judgement",
    "OpinionSpan",
    "OpinionTag",
    "Polarity",
    "Problem",
    "ReadOptions",
    "ReadReport",
    "Reader",
    "SentenceSpan",
    "Source",
    "Topic",
    "atomic_output",
    "gold_standard",
    "hookimpl",
    "installed_plugins",
    "installed_readers",
    "measure_agreement",
    "read_documents",
    "read_judgements",
    "read_records",
    "read_topics",
    "refuse_overwrite",
    "spreadsheet_safe",
    "to_native",
    "validate_tags",
    "write_documents",
]

# Loaded on first use: pydantic and lxml would double the time that it takes to import the package.
_MODULE_OF_NAME = {
    "Agreement": "agreement.measures",
    "ReadOptions": "options",
    "gold_standard": "agreement.gold",
    "measure_agreement": "agreement.measures",
    "validate_tags": "ku.validation",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF_NAME:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULE_OF_NAME[name]}"), name)
