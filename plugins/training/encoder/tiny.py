"""The `tiny` network: a bidirectional LSTM, taught by the labels and by the `small` network."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import torch

import opinionkit
from opinionkit.base.output_cache import OutputCache
from opinionkit_corpora import read_documents
from opinionkit_plugins.experts.encoder import Encoder, decoding, layout
from opinionkit_plugins.experts.encoder.meanings import Meanings
from training.encoder.graph import Graph
from training.encoder.lessons import lessons
from training.encoder.outputs import Reader
from training.encoder.small import graded, with_opinions
from training.encoder.teaching import teach
from training.encoder.vocabulary import pretrained
from training.examples import HELD_OUT, MIXED, Example, LabelledOpinion, data_folder, labelled
from training.gold import gold_sentences, letters

_WIDTH = 64
_RATE = 6e-3
_ONNX_GATES = [0, 3, 1, 2]


class Recurrent(torch.nn.Module):
    def __init__(self, table: Any) -> None:
        """Its word vectors start as the principal components of the table's."""
        super().__init__()
        components = torch.pca_lowrank(table, _WIDTH, niter=4)[0]
        self.words = torch.nn.Embedding.from_pretrained(0.5 * components / components.std())
        self.lstm = torch.nn.LSTM(_WIDTH, _WIDTH, batch_first=True, bidirectional=True)

    def forward(self, ids: Any, mask: Any) -> Any:
        return self.lstm(self.words(ids))


def build(checkpoint: Path, word_vectors: Path, path: Path) -> None:
    torch.manual_seed(0)
    teacher, tokenizer = pretrained()
    body = Recurrent(teacher.embeddings.word_embeddings.weight)
    network = Reader(body, 2 * _WIDTH)
    meaning_of = cache(Meanings(word_vectors).of)
    known = lessons([*graded(), *with_opinions()], tokenizer, meaning_of)
    read = [lesson for part in _read_by_teacher() for lesson in lessons(part, tokenizer)]
    teach(network, [(network, _RATE)], [lambda: read + known] * 2, checkpoint, batch_size=128)

    graph = Graph(network.eval(), known[::200])

    def of_both_ways(name: str) -> Any:
        both = torch.stack([getattr(body.lstm, f"{name}_l0{way}") for way in ("", "_reverse")])
        return both.unflatten(1, (4, _WIDTH))[:, _ONNX_GATES].flatten(1, 2)

    biases = torch.cat([of_both_ways("bias_ih"), of_both_ways("bias_hh")], 1)
    states = graph.node(
        "LSTM",
        graph.node("Transpose", graph.look_up(body.words.weight), perm=[1, 0, 2]),
        *(of_both_ways("weight_ih"), of_both_ways("weight_hh"), biases),
        direction="bidirectional",
        hidden_size=_WIDTH,
    )
    states = graph.node("Reshape", graph.node("Transpose", states, perm=[2, 0, 1, 3]), [0, 0, -1])
    graph.save(states, network, path)


def _read_by_teacher() -> Iterator[list[Example]]:
    """The sentences of the standard corpus, with what the `small` network makes of them."""
    teacher = Encoder()
    teacher.output_cache = OutputCache(f"encoder opinionkit {version('opinionkit')}")
    withheld = gold_sentences() | {letters(example.text) for example in labelled(HELD_OUT)}

    def read(reviews: Sequence[opinionkit.Review]) -> list[Example]:
        plain = dict.fromkeys(sentence.plain for it in reviews for sentence in it.sentences)
        texts = [text for text in plain if letters(text) not in withheld]
        return [*map(_example, texts, teacher.read(texts))]

    documents = read_documents(data_folder() / "reviews")
    return opinionkit.analyse(documents, needs="sentences").map(read)


def _example(text: str, reading: decoding.Reading) -> Example:
    values = reading.astype(np.float32) / decoding.SCALE
    grade: int | str = (*layout.GRADES, MIXED)[int(values[0, layout.GRADE].argmax())]
    opinions = [
        LabelledOpinion(
            tuple(row[decoding.TERM].tolist()),
            tuple(row[decoding.PHRASE].tolist()),
            round(own[decoding.RATING] / decoding.RATING_PER_GRADE),
            own[decoding.THEME],
        )
        for row, own in zip(reading[1:], values[1:], strict=True)
    ]
    return Example(text, grade, bool(values[0, layout.REQUEST] > 0), opinions if grade != 0 else [])
