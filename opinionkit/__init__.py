"""Sentence-level opinion mining from star ratings. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from opinionkit.analysis.cache import cache_folder
    from opinionkit.analysis.corpus import Corpus, analyse
    from opinionkit.analysis.text import Review, Sentence, Token
    from opinionkit.errors import ConfigError, OpinionKitError, PluginError
    from opinionkit.interfaces.expert import Expert, Phrase
    from opinionkit.interfaces.label import Label, Loss
    from opinionkit.interfaces.plugin import Options
    from opinionkit.interfaces.similarity import Similarity
    from opinionkit.language import Language
    from opinionkit.progress import show_progress
    from opinionkit.scale import polarity_of
    from opinionkit_corpora import Document, Polarity, hookimpl

__all__ = [
    "ConfigError",
    "Corpus",
    "Document",
    "Expert",
    "Label",
    "Language",
    "Loss",
    "OpinionKitError",
    "Options",
    "Phrase",
    "PluginError",
    "Polarity",
    "Review",
    "Sentence",
    "Similarity",
    "Token",
    "analyse",
    "cache_folder",
    "hookimpl",
    "polarity_of",
    "show_progress",
]

# Imported on first use, so that the command line starts without NumPy, SciPy or pydantic.
_HOMES = {
    "opinionkit.analysis.cache": ["cache_folder"],
    "opinionkit.analysis.corpus": ["Corpus", "analyse"],
    "opinionkit.analysis.text": ["Review", "Sentence", "Token"],
    "opinionkit.errors": ["ConfigError", "OpinionKitError", "PluginError"],
    "opinionkit.interfaces.expert": ["Expert", "Phrase"],
    "opinionkit.interfaces.label": ["Label", "Loss"],
    "opinionkit.interfaces.plugin": ["Options"],
    "opinionkit.interfaces.similarity": ["Similarity"],
    "opinionkit.language": ["Language"],
    "opinionkit.progress": ["show_progress"],
    "opinionkit.scale": ["polarity_of"],
    "opinionkit_corpora": ["Document", "Polarity", "hookimpl"],
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(home), name)
        raise AttributeError(f"module 'opinionkit' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return __all__
