"""Readers and writers for opinion corpora."""

from typing import TYPE_CHECKING

from opinionkit_corpora.discovery import InstalledPlugin, hookimpl, installed_plugins
from opinionkit_corpora.errors import CorpusError
from opinionkit_corpora.native import to_native
from opinionkit_corpora.output import atomic_output, spreadsheet_safe
from opinionkit_corpora.reader import Reader, installed_readers
from opinionkit_corpora.reading import read_documents, read_judgements, read_records, read_topics
from opinionkit_corpora.records import (
    Aspect,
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
    from opinionkit_corpora.options import ReadOptions

__all__ = [
    "Aspect",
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
    "hookimpl",
    "installed_plugins",
    "installed_readers",
    "read_documents",
    "read_judgements",
    "read_records",
    "read_topics",
    "spreadsheet_safe",
    "to_native",
    "write_documents",
]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Loaded on first use, because pydantic alone would double the time to import the package.
        if name == "ReadOptions":
            from opinionkit_corpora.options import ReadOptions

            return ReadOptions
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
