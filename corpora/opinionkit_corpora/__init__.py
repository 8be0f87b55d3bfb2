"""Readers and writers for opinion corpora."""

from opinionkit_corpora.discovery import InstalledPlugin, hookimpl, installed_plugins
from opinionkit_corpora.errors import CorpusError
from opinionkit_corpora.records import Document, Polarity, SentenceSpan

__all__ = [
    "CorpusError",
    "Document",
    "InstalledPlugin",
    "Polarity",
    "SentenceSpan",
    "hookimpl",
    "installed_plugins",
]
