"""A model, which rates new text."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeAlias

from opinionkit.answers.explanation.explain import Explanation, explain_scores
from opinionkit.answers.explanation.learned import LearnedPhrase, learned_phrases
from opinionkit.answers.tagging.tagger import tag_documents
from opinionkit.base.errors import OpinionKitError
from opinionkit.base.tabular import Grid, Records
from opinionkit.config.presets import DEFAULT_PRESET
from opinionkit.config.schema import Config
from opinionkit.config.themes import read_themes
from opinionkit.engine.general_model import general_model
from opinionkit.engine.model import FittedModel
from opinionkit.engine.model_folder import GENERAL, load_model, save_model
from opinionkit.engine.results import SentenceResult
from opinionkit.text.corpus import as_documents
from opinionkit_corpora import Document

Texts: TypeAlias = Iterable[str | Document] | str | Document


class Model:
    """Get one from `load`, or from the run that `fit` returns."""

    def __init__(self, fitted: FittedModel) -> None:
        self._fitted = fitted

    @property
    def config(self) -> Config:
        """The filled config that it was fitted with."""
        return self._fitted.config

    def predict(self, texts: Texts) -> Records[SentenceResult]:
        """Rate every sentence.

        A document's stars are used if it has them; gold labels never.

        `texts` may also be a pandas frame of reviews, or a series of texts. The list that
        it returns has `to_frame`.
        """
        return Records(self.stream(texts), _grid_of)

    def stream(self, texts: Texts) -> Iterator[SentenceResult]:
        """As `predict`, in constant memory."""
        for scores in self._fitted.map(self._fitted.score, as_documents(texts)):
            yield from scores.sentences()

    def explain(self, texts: Texts) -> list[Explanation]:
        """As `predict`, with the reasons for each rating."""
        fitted = self._fitted
        return [
            explanation
            for reading in map(fitted.read, fitted.in_batches(as_documents(texts)))
            for explanation in explain_scores(fitted, reading, fitted.rate(reading))
        ]

    def learned(self) -> list[LearnedPhrase]:
        """The words and phrases that the model learned from its corpus."""
        return learned_phrases(self._fitted.experts, self._fitted.combiner.weights)

    def save(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the model as JSON and plain arrays, for `load`."""
        save_model(self._fitted, Path(folder), overwrite)


def _grid_of(sentences: Iterable[SentenceResult]) -> Grid:
    rows = ((it.to_dict() | {"polarity": it.polarity.value}).values() for it in sentences)
    return Grid([*SentenceResult._fields, "language", "request", "opinions"], map(list, rows))


def engine_of(model: Model) -> FittedModel:
    """For the core's own use, so that a model's parts need not be public."""
    return model._fitted  # noqa: SLF001


def load(
    folder: str | os.PathLike[str] | None = None,
    *,
    preset: str = "",
    plugins: Iterable[object] = (),
    workers: int = 0,
    scheduler: str = "",
    pipeline: str = "",
    themes: str | os.PathLike[str] | None = None,
) -> Model:
    """Open a model or the model of a run; with no folder, the general model of a `preset`.

    `plugins` supplies those that are not installed, as objects or the paths of Python files: no
    other local file is run. `workers` and `scheduler` are as in a config's `compute`,
    and `pipeline` as in its `analysis`. `themes` is a themes file, in place of the model's own.
    """
    if folder is None or folder == GENERAL:
        fitted = general_model(preset or DEFAULT_PRESET, workers, scheduler, pipeline)
    elif preset:
        raise OpinionKitError("Give a model or a preset, not both. A model keeps its own config.")
    else:
        fitted = load_model(folder, plugins, workers, scheduler, pipeline)
    return Model(replace(fitted, themes=read_themes(themes)) if themes else fitted)


def tag(texts: Texts, model: Model | None = None) -> Iterator[Document]:
    """Yield each document with Ku's six tags as its `opinions`, by default from the general model.

    Stars are used where a document has them. Its old tags and polarities are replaced unseen, so
    that the result can be compared with them.
    """
    fitted = engine_of(model or load())
    for tagged in fitted.map(partial(tag_documents, fitted), as_documents(texts)):
        yield from tagged
