"""A Hugging Face sentiment classifier as an expert."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import NonNegativeFloat

from opinionkit import Corpus, Floats, Phrase, PluginError, Polarity, Sentence
from opinionkit_plugins.experts.budget import BudgetedExpert, BudgetOptions
from opinionkit_plugins.experts.pretrained import NLPTOWN, SST2, Rows, model_file, require_extra
from opinionkit_plugins.experts.squashing import squash

_MAX_TOKENS = 128
_BATCH_SIZE = 32
_LOG_ODDS_PER_STAR = 2.5
_HIDDEN_LENGTH = 5.0
"""The longer the vector, the less the correction's penalty holds its weights back."""

_NAMED_RATINGS = {
    "very negative": -2.0,
    "negative": -1.5,
    "neutral": 0.0,
    "positive": 1.5,
    "very positive": 2.0,
}


class Transformer(BudgetedExpert):
    """Rates sentences with a Hugging Face sentiment classifier. Needs the `neural` extra."""

    name = "transformer"
    judges_by = "its words"

    class Options(BudgetOptions):
        model: str = NLPTOWN
        """A classifier's name on the Hugging Face Hub, or its folder."""
        ratings: dict[str, float] = {}  # noqa: RUF012 (pydantic copies it)
        """The rating, from -2 to +2, of each of its labels. Not needed for labels such as
        "4 stars" or "negative"."""
        typical_log_odds: NonNegativeFloat = 2.0
        """How sure of its polarity the classifier is on an ordinary sentence. A sentence of which
        it is surer counts as more subjective."""
        precision: Literal["float32", "bfloat16"] = "float32"
        """bfloat16 is about twice as fast on processors that have it, and slower on others."""
        hidden_state: bool = False
        """Whether to give its last layer as features, at 6 kB a sentence. They serve the
        correction that annotated sentences teach, so set `features = false` too."""

    options: Options
    _restored = False

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        require_extra("neural", ["torch", "transformers"])

    def title(self) -> str:
        return f"The expert with the model '{self.options.model}'"

    def fit(self, corpus: Corpus) -> None:
        self.label_ratings()  # A wrong name is then reported before the long work, not during it.
        super().fit(corpus)

    def restore(self, state: Mapping[str, Any]) -> None:
        self._restored = True

    def rate(self, sentences: Sequence[Sentence]) -> Iterator[Phrase]:
        values = self.label_ratings()
        outputs = self._outputs([sentence.plain for sentence in sentences])
        ratings, log_odds = _scores(outputs[:, : len(values)], values)
        hidden = _HIDDEN_LENGTH * outputs[:, len(values) :]
        names = [f"unit={number}" for number in range(hidden.shape[1])]
        for sentence, rating, odds, units in zip(sentences, ratings, log_odds, hidden, strict=True):
            yield Phrase(
                sentence,
                rating=rating,
                prior=Polarity.OTHER,
                features=dict(zip(names, units.tolist(), strict=True)),
                subjectivity=squash(abs(odds) - self.options.typical_log_odds, limit=4),
            )

    def scores(self, texts: Sequence[str]) -> tuple[list[float], list[float]]:
        return _scores(self.probabilities(texts), self.label_ratings())

    def probabilities(self, texts: Sequence[str]) -> Rows:
        return self._outputs(texts)[:, : len(self.label_ratings())]

    def classify(self, texts: list[str]) -> Rows:
        """The probability of each label, and then any hidden state, without the cache."""
        import torch

        tokenizer, network = _load(
            self.options.model, self._revision(), self.options.precision, self._may_download
        )
        batches = []
        # Texts of like length share a batch, so that little of it is padding.
        order = np.argsort([len(text) for text in texts], kind="stable")
        for start in range(0, len(texts), _BATCH_SIZE):
            inputs = tokenizer(
                [texts[i] for i in order[start : start + _BATCH_SIZE]],
                padding=True,
                truncation=True,
                max_length=_MAX_TOKENS,
                return_tensors="pt",
            )
            with torch.inference_mode():
                output = network(**inputs, output_hidden_states=self.options.hidden_state)
            columns = [output.logits.float().softmax(-1)]
            if self.options.hidden_state:
                tokens = output.hidden_states[-1].float() * inputs["attention_mask"][..., None]
                columns.append(torch.nn.functional.normalize(tokens.sum(1)))
            batches.append(torch.cat(columns, 1).numpy())
        rows: Rows = np.concatenate(batches)[np.argsort(order)]
        return rows

    def label_ratings(self) -> Floats:
        config = json.loads(self._config_file().read_bytes())
        numbered = config.get("id2label", {"0": "LABEL_0", "1": "LABEL_1"})
        labels = [numbered[number] for number in sorted(numbered, key=int)]
        ratings = [self.options.ratings.get(label, _rating_by_name(label)) for label in labels]
        if None in ratings:
            raise PluginError(
                f"The labels of '{self.options.model}' are {', '.join(labels)}. Say what each "
                f'means, from -2 to 2, in the option `ratings`: {{ "{labels[0]}" = -2, ... }}'
            )
        return np.array(ratings)

    @property
    def _may_download(self) -> bool:
        """A saved model may fetch only what the presets would."""
        return not self._restored or self.options.model in (NLPTOWN, SST2)

    def _outputs(self, texts: Sequence[str]) -> Rows:
        options, folder = self.options, Path(self.options.model)
        # The budget and the meaning of the labels do not change what the network says.
        variant = f"{options.model} {self._revision()} {options.precision} {options.hidden_state}"
        files = sorted(filter(Path.is_file, folder.iterdir())) if folder.is_dir() else []
        return np.array(self.output_cache.get(texts, self.classify, files=files, variant=variant))

    def _revision(self) -> str:
        """The Hub's cache names a folder after it. A model that is a folder ignores it."""
        return self._config_file().parent.name

    def _config_file(self) -> Path:
        return model_file(self.options.model, "config.json", self._may_download)


def _scores(probabilities: Rows, values: Floats) -> tuple[list[float], list[float]]:
    """Each text's rating, and its log odds of being positive rather than negative."""
    # Doubt between one star and five moves the expected rating, but not the odds, far from
    # zero. The expected rating in turn tells four stars from five, so both count.
    positive, negative = (probabilities @ (side * values > 0) + 1e-4 for side in (1, -1))
    log_odds = np.log(positive / negative)
    blend = (probabilities @ values + 2 * log_odds / _LOG_ODDS_PER_STAR) / 3
    return blend.clip(-2, 2).tolist(), log_odds.tolist()


def _rating_by_name(label: str) -> float | None:
    if stars := re.fullmatch(r"([1-5]) stars?", label.lower()):
        return int(stars[1]) - 3.0
    return _NAMED_RATINGS.get(label.lower().replace("_", " "))


@lru_cache(maxsize=2)
def _load(model: str, revision: str, precision: str, may_download: bool) -> tuple[Any, Any]:
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer
    from transformers.utils import logging

    logging.disable_progress_bar()
    source = {
        "revision": revision,
        "local_files_only": not may_download,
        "trust_remote_code": False,
    }
    network = AutoModelForSequenceClassification.from_pretrained(model, **source)
    return AutoTokenizer.from_pretrained(model, **source), network.to(getattr(torch, precision))
