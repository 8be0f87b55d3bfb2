"""The `multilingual` network: an adapter on the multilingual MiniLM."""

import random
from functools import cache, partial
from pathlib import Path
from typing import Any

import torch
from sklearn.linear_model import Ridge

from opinionkit_plugins.experts.encoder.meanings import Meanings
from opinionkit_plugins.experts.pretrained import MULTILINGUAL
from training.encoder.adapter import Adapter
from training.encoder.graph import Graph
from training.encoder.lessons import Lesson, batches, inputs, lessons
from training.encoder.outputs import Reader
from training.encoder.small import graded
from training.encoder.teaching import teach
from training.examples import Example, labelled, mams, training_sheets, written

_RATE, _OUTPUT_RATE = 1.2e-3, 2e-3
_PENALTY = 100.0


def foreign() -> list[Example]:
    return [*labelled(training_sheets("??")), *written("foreign")]


def _examples(number: int) -> list[Example]:
    """For one of three passes. English comes once, and first. The other languages come twice."""
    grades, opinions = (
        random.Random(0).sample(it, len(it))
        for it in (graded(), labelled(training_sheets("opinions")))
    )
    if number == 0:
        return [*grades[:14_000], *opinions[:19_000], *mams()[::2]]
    if number == 1:
        return [*grades[14_000:20_000], *opinions[19_000:27_000], *written(), *foreign()]
    return [*grades[20_000:29_000], *opinions[27_000:], *foreign()]


def _add_translation(network: Reader, tokenizer: Any, meanings: Meanings) -> None:
    """Widen the sentence's output by a ridge regression from the mean state to the word vectors.

    It is fitted on English alone. The body gives a word the same state in every language.
    """
    terms = {
        it.text[slice(*span)].lower()
        for it in labelled(training_sheets("opinions")[:8])
        for opinion in it.opinions or ()
        for span in (opinion.term, opinion.phrase)
        if span
    }
    texts = sorted(filter(meanings.knows, {*meanings.words[:6000], *meanings.names, *terms}))
    short = lessons([Example(text, None, None, None) for text in texts], tokenizer)
    text_of = {id(lesson): text for lesson, text in zip(short, texts, strict=True)}
    states, wanted = [], []
    with torch.no_grad():
        for batch in batches(short, 128, seed=0):
            states.append(network.states(*inputs(batch))[0])
            wanted += [meanings.of(text_of[id(lesson)]) for lesson in batch]
    ridge = Ridge(_PENALTY).fit(torch.cat(states), wanted)
    for name, more in (("weight", ridge.coef_), ("bias", ridge.intercept_)):
        own = getattr(network.sentence, name)
        own.data = torch.cat([own.data, torch.tensor(more, dtype=torch.float)])


def build(checkpoint: Path, word_vectors: Path, path: Path) -> None:
    torch.manual_seed(0)
    adapter = Adapter(MULTILINGUAL, 12, adapted=9, rank=32)
    network = Reader(adapter.body, adapter.body.config.hidden_size)
    meaning_of = cache(Meanings(word_vectors).of)

    def taught(number: int) -> list[Lesson]:
        return lessons(_examples(number), adapter.tokenizer, meaning_of)

    outputs = [(it, _OUTPUT_RATE) for it in (network.sentence, network.tokens)]
    passes = [partial(taught, number) for number in range(3)]
    teach(network, [(adapter.factors, _RATE), *outputs], passes, checkpoint)

    adapter.merge()
    _add_translation(network.eval(), adapter.tokenizer, Meanings(word_vectors))
    graph = Graph(network, taught(2)[::50])
    graph.save(adapter.states(graph), network, path)
