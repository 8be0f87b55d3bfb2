"""The `large` network: a low-rank adapter (Hu et al. 2021) on the first layers of RoBERTa."""

import random
from pathlib import Path
from typing import Any

import torch
from onnx import TensorProto
from tokenizers import Tokenizer
from transformers import AutoModel

from opinionkit_plugins.experts.pretrained import ROBERTA, model_file
from training.encoder.graph import Graph
from training.encoder.lessons import lessons
from training.encoder.outputs import Reader
from training.encoder.teaching import teach
from training.examples import labelled, training_sheets, written

_LAYERS, _ADAPTED = 9, 6
"""Of 12. The last ones are particular to filling in masks, and a quarter of the time."""
_RANK, _RATE = 8, 1e-3
_LABELLED, _WRITTEN = 11_000, 3_000
"""What two cores get through in twenty minutes."""


class Adapted(torch.nn.Module):
    def __init__(self, layer: Any) -> None:
        super().__init__()
        self.layer = layer
        self.adapter = torch.nn.Sequential(
            torch.nn.Linear(layer.in_features, _RANK, bias=False),
            torch.nn.Linear(_RANK, layer.out_features, bias=False),
        )
        torch.nn.init.zeros_(self.adapter[1].weight)

    def forward(self, states: Any) -> Any:
        return self.layer(states) + self.adapter(states)


def build(checkpoint: Path, path: Path) -> None:
    torch.manual_seed(0)
    model_file(ROBERTA, "config.json", True)
    folder = model_file(ROBERTA, "model.safetensors", True).parent
    tokenizer = Tokenizer.from_file(str(model_file(ROBERTA, "tokenizer.json", True)))
    plain = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
    body = AutoModel.from_pretrained(
        folder, num_hidden_layers=_LAYERS, add_pooling_layer=False, **plain
    )
    layers = {name: it for name, it in body.named_modules() if isinstance(it, torch.nn.Linear)}
    adapted = {
        name: Adapted(layer)
        for name, layer in layers.items()
        if int(name.split(".")[2]) >= _LAYERS - _ADAPTED
    }
    for name, layer in adapted.items():
        body.set_submodule(name, layer)
    network = Reader(body, body.config.hidden_size)

    draw = random.Random(0).sample
    examples = [*draw(labelled(training_sheets("grades")), _LABELLED), *draw(written(), _WRITTEN)]
    taught = lessons([it._replace(opinions=None) for it in examples], tokenizer)
    rates = [(it, _RATE) for it in (*(it.adapter for it in adapted.values()), network.sentence)]
    teach(network, rates, [lambda: taught], checkpoint, batch_size=16)

    factors = {}
    for name, layer in adapted.items():
        down, up = factors[name] = [it.weight.detach().half() for it in layer.adapter]
        layers[name].weight.data += up.float() @ down.float()
        body.set_submodule(name, layers[name])
    graph, names = Graph(network.eval(), taught[:200]), {it: name for name, it in layers.items()}

    def weight_of(layer: Any) -> str:
        weight = graph.borrowed(f"roberta.{names[layer]}.weight", layer.weight.shape)
        if names[layer] not in factors:
            return weight
        down, up = (graph.node("Cast", it, to=TensorProto.FLOAT) for it in factors[names[layer]])
        return graph.node("Add", weight, graph.node("MatMul", up, down))

    shape = body.embeddings.word_embeddings.weight.shape
    words = graph.borrowed("roberta.embeddings.word_embeddings.weight", shape)
    states = graph.transformer(graph.node("Gather", words, "ids"), body, weight_of)
    graph.save(states, network, path, tokens=False)
