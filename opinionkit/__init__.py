"""Sentence-level opinion mining from star ratings. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from opinionkit.analysis.cache import cache_folder
    from opinionkit.analysis.corpus import Corpus, analyse
    from opinionkit.analysis.text import Review, Sentence, Token
    from opinionkit.config.loading import load_config
    from opinionkit.config.schema import Config
    from opinionkit.errors import ConfigError, OpinionKitError, PluginError
    from opinionkit.evaluation.evaluating import evaluate, evaluate_model
    from opinionkit.evaluation.results import Evaluation
    from opinionkit.evaluation.scoring import score
    from opinionkit.evaluation.tuning import Tuning, tune
    from opinionkit.explanation.explain import Explanation
    from opinionkit.explanation.learned import LearnedPhrase
    from opinionkit.fitting import fit
    from opinionkit.interfaces.expert import Expert, Phrase
    from opinionkit.interfaces.label import Floats, Label, Loss
    from opinionkit.interfaces.plugin import Options
    from opinionkit.interfaces.similarity import Similarity
    from opinionkit.language import Language
    from opinionkit.model import Model
    from opinionkit.progress import show_progress
    from opinionkit.results import SentenceResult
    from opinionkit.run import Run
    from opinionkit.scale import polarity_of
    from opinionkit.storage.models import load
    from opinionkit.storage.runs import load_run
    from opinionkit.summary.quotes import Quote
    from opinionkit.summary.summarize import Answer, AspectOpinion, Summary
    from opinionkit.tagging.tagger import tag
    from opinionkit.tracking.trend import Trend
    from opinionkit_corpora import Document, Polarity, hookimpl

__all__ = [
    "Answer",
    "AspectOpinion",
    "Config",
    "ConfigError",
    "Corpus",
    "Document",
    "Evaluation",
    "Expert",
    "Explanation",
    "Floats",
    "Label",
    "Language",
    "LearnedPhrase",
    "Loss",
    "Model",
    "OpinionKitError",
    "Options",
    "Phrase",
    "PluginError",
    "Polarity",
    "Quote",
    "Review",
    "Run",
    "Sentence",
    "SentenceResult",
    "Similarity",
    "Summary",
    "Token",
    "Trend",
    "Tuning",
    "analyse",
    "cache_folder",
    "evaluate",
    "evaluate_model",
    "fit",
    "hookimpl",
    "load",
    "load_config",
    "load_run",
    "polarity_of",
    "score",
    "show_progress",
    "tag",
    "tune",
]

# Imported on first use, so that the command line starts without NumPy, SciPy or pydantic.
_HOMES = {
    "opinionkit.analysis.cache": ["cache_folder"],
    "opinionkit.analysis.corpus": ["Corpus", "analyse"],
    "opinionkit.analysis.text": ["Review", "Sentence", "Token"],
    "opinionkit.config.loading": ["load_config"],
    "opinionkit.config.schema": ["Config"],
    "opinionkit.errors": ["ConfigError", "OpinionKitError", "PluginError"],
    "opinionkit.evaluation.evaluating": ["evaluate", "evaluate_model"],
    "opinionkit.evaluation.results": ["Evaluation"],
    "opinionkit.evaluation.scoring": ["score"],
    "opinionkit.evaluation.tuning": ["Tuning", "tune"],
    "opinionkit.explanation.explain": ["Explanation"],
    "opinionkit.explanation.learned": ["LearnedPhrase"],
    "opinionkit.fitting": ["fit"],
    "opinionkit.interfaces.expert": ["Expert", "Phrase"],
    "opinionkit.interfaces.label": ["Floats", "Label", "Loss"],
    "opinionkit.interfaces.plugin": ["Options"],
    "opinionkit.interfaces.similarity": ["Similarity"],
    "opinionkit.language": ["Language"],
    "opinionkit.model": ["Model"],
    "opinionkit.progress": ["show_progress"],
    "opinionkit.results": ["SentenceResult"],
    "opinionkit.run": ["Run"],
    "opinionkit.scale": ["polarity_of"],
    "opinionkit.storage.models": ["load"],
    "opinionkit.storage.runs": ["load_run"],
    "opinionkit.summary.quotes": ["Quote"],
    "opinionkit.summary.summarize": ["Answer", "AspectOpinion", "Summary"],
    "opinionkit.tagging.tagger": ["tag"],
    "opinionkit.tracking.trend": ["Trend"],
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
