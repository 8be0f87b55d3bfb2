"""A linear model over sentence vectors, which sees what a sentence means and not only its words."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from opinionkit import Corpus, Phrase, PluginError, Polarity, Sentence
from opinionkit_plugins.experts.budget import BudgetedExpert, BudgetOptions
from opinionkit_plugins.experts.lexicon_files import DATA
from opinionkit_plugins.experts.minilm import encode, model_files
from opinionkit_plugins.experts.pretrained import MINILM, Rows, require_extra
from opinionkit_plugins.experts.squashing import squash

HEAD_FILE = DATA / "en" / "embeddings.npz"


class Embeddings(BudgetedExpert):
    """Rates English sentences from their MiniLM vectors. Needs the `embeddings` extra."""

    name = "embeddings"
    judges_by = "its words"

    class Options(BudgetOptions):
        model: str = MINILM
        """The folder of a copy of this model, for a machine that cannot download it."""

    options: Options

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        require_extra("embeddings", ["huggingface_hub", "onnxruntime", "tokenizers", "usearch"])

    def fit(self, corpus: Corpus) -> None:
        if self.language.code != "en":
            raise PluginError("The expert 'embeddings' knows English only. Leave it out.")
        model_files(self.options.model)  # Fetched once here, and not by every worker.
        super().fit(corpus)

    def vectors(self, sentences: Sequence[Sentence]) -> Rows:
        model, texts = self.options.model, [sentence.plain for sentence in sentences]
        compute = partial(encode, model=model)
        return np.array(self.output_cache.get(texts, compute, files=model_files(model), variant=""))

    def rate(self, sentences: Sequence[Sentence]) -> Iterator[Phrase]:
        head = _head()
        for sentence, vector in zip(sentences, self.vectors(sentences), strict=True):
            rating, subjectivity, *themes = ((vector - head["mean"]) @ head["weights"]).tolist()
            yield Phrase(
                sentence,
                rating=squash(rating),
                prior=Polarity.OTHER,
                features={f"theme={number}": value for number, value in enumerate(themes)},
                subjectivity=squash(subjectivity, limit=4),
            )


@cache
def _head() -> dict[str, Rows]:
    with np.load(HEAD_FILE) as arrays:
        return dict(arrays)
