"""The expert and its options."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from math import log
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

import opinionkit
from opinionkit import Corpus, Expert, Phrase, PluginError, Polarity, Sentence
from opinionkit_plugins.experts.encoder import decoding, layout
from opinionkit_plugins.experts.encoder.decoding import SCALE, Reading
from opinionkit_plugins.experts.encoder.meanings import load_meanings
from opinionkit_plugins.experts.encoder.network import load_network
from opinionkit_plugins.experts.pretrained import MULTILINGUAL, ROBERTA, model_file

FOLDER = Path(__file__).parents[2] / "data" / "en" / "encoder"

_WORDS = FOLDER / "words.npz"
_ADAPTED = {"large": ROBERTA, "multilingual": MULTILINGUAL}
_FLOOR = 2e-3
"""Added to each probability, since the labels are never surer than this."""
_SURE = 6.0
"""A second feature grows faster up to this lean, so that no context overturns a sure reading."""
_NO_OPINION = layout.GRADES.index(0)


class Encoder(Expert):
    """Reads a sentence with a fine-tuned network, and finds the words of its opinions."""

    name = "encoder"
    needs = "sentences"
    judges_by = "its words"

    class Options(opinionkit.Options):
        network: Literal["tiny", "small", "large", "multilingual"] = "small"
        """`tiny` is the fastest. The last two adapt a model that they download. `large` finds no
        words, and only `multilingual` reads more than English."""
        mild_share: float = Field(0.7, ge=0, le=1)
        """Where `other` ends: how far mild remarks, wishes and telling facts count as opinions."""
        request_threshold: float = Field(0.15, gt=0, lt=1)
        """From what probability a sentence counts as a request."""
        pretrained: Path | None = None
        """The folder of a copy of the adapted model, in place of the download."""

    options: Options

    def fit(self, corpus: Corpus) -> None:
        if self.language.code != "en" and self.options.network != "multilingual":
            raise PluginError(
                f"The network '{self.options.network}' knows English only. For "
                f"{self.language.name}, start from the preset `multilingual`, `classic` or `paper`."
            )
        self._files  # noqa: B018 (fetched once here, and not by every worker)

    def state(self) -> Mapping[str, Any]:
        return {}

    def batch(self, sentences: Sequence[Sentence]) -> Iterator[list[Phrase]]:
        # `large` is too slow for the reviews that are only learned from.
        slow = self.options.network == "large"
        texts = [it.plain if it.requested or not slow else "" for it in sentences]
        readings = self.read(texts)
        logits = np.array([reading[0, layout.GRADE] for reading in readings]) / SCALE
        shares = decoding.softmax(logits.reshape(len(texts), layout.GRADE.stop))
        threshold = self.options.request_threshold
        least_logit = SCALE * log(threshold / (1 - threshold))
        for sentence, text, reading, silent, (rating, lean, subjectivity) in zip(
            sentences,
            texts,
            readings,
            shares[:, _NO_OPINION] > 0.5,
            self._judge(shares),
            strict=True,
        ):
            request = bool(reading[0, layout.REQUEST] > least_logit)
            whole = Phrase(
                sentence,
                rating=rating,
                prior=Polarity.OTHER,
                features={"lean": lean, "sure": lean**3 / _SURE**2},
                subjectivity=subjectivity,
                request=request,
            )
            opinions = () if silent and not request else _opinions(sentence, text, reading)
            yield [whole, *opinions] if text.strip() else []

    def verdict(self, phrases: Sequence[Phrase]) -> float | None:
        """The rating of the whole sentence, which the network gives apart from its opinions'."""
        return phrases[0].rating if phrases else None

    def theme_vectors(self, texts: Sequence[str]) -> ArrayLike:
        words = load_meanings(_WORDS)
        vectors = np.reshape([*map(words.of, texts)], (-1, layout.MEANING_WIDTH))
        if self.options.network == "multilingual":
            foreign = [row for row, text in enumerate(texts) if not words.knows(text)]
            translated = self._run(decoding.translate, [texts[row] for row in foreign])
            vectors[foreign] = np.reshape(translated, (-1, layout.MEANING_WIDTH))
        return words.distinctive(vectors)

    def theme_names(self) -> Sequence[str]:
        return load_meanings(_WORDS).names

    def read(self, texts: Sequence[str]) -> list[Reading]:
        return self._run(decoding.read, texts)

    def _run(self, decode: Callable[..., list[Any]], texts: Sequence[str]) -> list[Any]:
        def compute(texts: Sequence[str]) -> list[Any]:
            return decode(load_network(*self._files), texts)

        if self.options.network == "tiny":  # It answers sooner than the cache would.
            return compute(texts)
        return self.output_cache.get(texts, compute, files=self._files, variant=decode.__name__)

    def _judge(self, shares: Any) -> list[list[float]]:
        """For each sentence: its mean rating, its log odds for praise, and those for an opinion."""
        grades = np.array([*layout.GRADES, 0])
        counted = np.where(abs(grades) == 1, self.options.mild_share, 1) * shares
        negative, positive = (counted @ (side * grades > 0) for side in (-1, 1))
        polar = negative + positive
        columns = (
            decoding.RATING_PER_GRADE * shares @ grades,
            np.log((positive + _FLOOR) / (negative + _FLOOR)),
            np.log((polar + _FLOOR) / (1 - polar + _FLOOR)),
        )
        return list(np.column_stack(columns).tolist())

    @cached_property
    def _files(self) -> tuple[Path, ...]:
        graph = FOLDER / f"{self.options.network}.onnx"
        if self.options.network not in _ADAPTED:
            return graph, FOLDER / "tokenizer.json"
        copy = self.options.pretrained
        if copy and not copy.is_dir():
            raise PluginError(f"`pretrained` must be a folder, and {copy} is none.")
        find = partial(model_file, str(copy or _ADAPTED[self.options.network]), may_download=True)
        return graph, find("tokenizer.json"), find("model.safetensors")


def _opinions(sentence: Sentence, text: str, reading: Reading) -> Iterator[Phrase]:
    locate = slice if text == sentence.text else sentence.locate
    meanings = load_meanings(_WORDS).distinctive(reading[1:, decoding.THEME])
    for row, meaning in zip(reading[1:, : decoding.THEME.start].tolist(), meanings, strict=True):
        start, end = row[decoding.TERM]
        yield Phrase(
            locate(*row[decoding.PHRASE]),
            rating=row[decoding.RATING] / SCALE,
            features={},
            target=locate(start, end) if start < end else "",
            meaning=meaning,
        )
