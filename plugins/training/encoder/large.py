"""The `large` network: an adapter on the first layers of RoBERTa."""

import random
from pathlib import Path

import torch

from opinionkit_plugins.experts.pretrained import ROBERTA
from training.encoder.adapter import Adapter
from training.encoder.graph import Graph
from training.encoder.lessons import lessons
from training.encoder.outputs import Reader
from training.encoder.teaching import teach
from training.examples import labelled, training_sheets, written

_DEPTH = 9
"""Of 12. The last layers are particular to filling in masks, and a quarter of the time."""
_RATE = 1e-3
_LABELLED, _WRITTEN = 11_000, 3_000
"""What two cores get through in twenty minutes."""


def build(checkpoint: Path, path: Path) -> None:
    torch.manual_seed(0)
    adapter = Adapter(ROBERTA, _DEPTH, adapted=6, rank=8)
    network = Reader(adapter.body, adapter.body.config.hidden_size)
    draw = random.Random(0).sample
    examples = [*draw(labelled(training_sheets("grades")), _LABELLED), *draw(written(), _WRITTEN)]
    taught = lessons([it._replace(opinions=None) for it in examples], adapter.tokenizer)
    rates = [(adapter.factors, _RATE), (network.sentence, _RATE)]
    teach(network, rates, [lambda: taught], checkpoint, batch_size=16)

    adapter.merge()
    graph = Graph(network.eval(), taught[:200])
    graph.save(adapter.states(graph, "roberta."), network, path, tokens=False)
