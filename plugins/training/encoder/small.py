"""The `small` network: MiniLM, fine-tuned on the labels."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import torch

from opinionkit_plugins.experts.encoder.meanings import Meanings
from training.encoder.graph import Graph
from training.encoder.lessons import Lesson, lessons
from training.encoder.outputs import Reader
from training.encoder.teaching import teach
from training.encoder.vocabulary import pretrained
from training.examples import Example, labelled, mams, training_sheets, written

_TOP_RATE, _OUTPUT_RATE = 2e-4, 2e-3
_RATE_DECAY = 0.85
"""From each layer to the one below it."""


def graded() -> list[Example]:
    return labelled(training_sheets("grades"))


def with_opinions() -> list[Example]:
    return [*labelled(training_sheets("opinions")), *written(), *mams()]


def fine_tune(
    checkpoint: Path,
    word_vectors: Path,
    passes: Sequence[Callable[[], Sequence[Example]]] = (graded, with_opinions, with_opinions),
) -> tuple[Reader, Any]:
    """The word table stays as it is, so that words which no label has keep their sense."""
    torch.manual_seed(0)
    body, tokenizer = pretrained()
    network = Reader(body, body.config.hidden_size)
    layers = reversed(body.encoder.layer)
    rates = [(layer, _TOP_RATE * _RATE_DECAY**depth) for depth, layer in enumerate(layers)]
    rates += [(network.sentence, _OUTPUT_RATE), (network.tokens, _OUTPUT_RATE)]
    meanings = cache(partial(Meanings, word_vectors))
    meaning_of = cache(lambda name: meanings().of(name))

    def prepared(examples: Callable[[], Sequence[Example]]) -> list[Lesson]:
        return lessons(examples(), tokenizer, meaning_of)

    teach(network, rates, [partial(prepared, examples) for examples in passes], checkpoint)
    return network.eval(), tokenizer


def build(checkpoint: Path, word_vectors: Path, path: Path) -> None:
    network, tokenizer = fine_tune(checkpoint, word_vectors)
    graph = Graph(network, lessons(graded()[::100], tokenizer))
    words = graph.look_up(network.body.embeddings.word_embeddings.weight)
    graph.save(graph.transformer(words, network.body), network, path)
    tokenizer.save(str(path.with_name("tokenizer.json")), pretty=False)
