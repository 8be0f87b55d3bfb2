"""The names of `opinionkit_corpora` that the core offers too."""

from opinionkit_corpora import Document, Polarity, hookimpl

__all__ = ["Document", "Polarity", "hookimpl"]
