"""Low-rank adapters (Hu et al. 2021) on a model that the user's machine downloads."""

from typing import Any

import torch
from onnx import TensorProto
from tokenizers import Tokenizer
from transformers import AutoModel

from opinionkit_plugins.experts.pretrained import model_file
from training.encoder.graph import Graph


class _Adapted(torch.nn.Module):
    def __init__(self, layer: Any, rank: int) -> None:
        super().__init__()
        self.layer = layer
        self.factors = torch.nn.Sequential(
            torch.nn.Linear(layer.in_features, rank, bias=False),
            torch.nn.Linear(rank, layer.out_features, bias=False),
        )
        torch.nn.init.zeros_(self.factors[1].weight)

    def forward(self, states: Any) -> Any:
        return self.layer(states) + self.factors(states)


class Adapter:
    """The first `depth` layers of a pretrained model, of which the last `adapted` can learn."""

    def __init__(self, model: str, depth: int, adapted: int, rank: int) -> None:
        model_file(model, "config.json", True)
        folder = model_file(model, "model.safetensors", True).parent
        self.tokenizer = Tokenizer.from_file(str(model_file(model, "tokenizer.json", True)))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        plain = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
        self.body = AutoModel.from_pretrained(
            folder, num_hidden_layers=depth, add_pooling_layer=False, **plain
        )
        modules = self.body.named_modules()
        self._names = {it: name for name, it in modules if isinstance(it, torch.nn.Linear)}
        self._adapted = {
            layer: _Adapted(layer, rank)
            for layer, name in self._names.items()
            if int(name.split(".")[2]) >= depth - adapted
        }
        for layer, wrapped in self._adapted.items():
            self.body.set_submodule(self._names[layer], wrapped)
        self.factors = torch.nn.ModuleList(it.factors for it in self._adapted.values())

    def merge(self) -> None:
        """Add the factors to the body's weights, at the precision that they ship in."""
        for layer, wrapped in self._adapted.items():
            down, up = (it.weight.detach().half().float() for it in wrapped.factors)
            layer.weight.data += up @ down
            self.body.set_submodule(self._names[layer], layer)

    def states(self, graph: Graph, prefix: str = "") -> str:
        """The merged body as a graph. `prefix` starts the weights' names in the model's file."""

        def weight_of(layer: Any) -> str:
            weight = graph.borrowed(f"{prefix}{self._names[layer]}.weight", layer.weight.shape)
            if layer not in self._adapted:
                return weight
            factors = (it.weight.half() for it in self._adapted[layer].factors)
            down, up = (graph.node("Cast", it, to=TensorProto.FLOAT) for it in factors)
            return graph.node("Add", weight, graph.node("MatMul", up, down))

        shape = self.body.embeddings.word_embeddings.weight.shape
        table = graph.supplied(f"{prefix}embeddings.word_embeddings.weight", shape)
        return graph.transformer(graph.node("Gather", table, "ids"), self.body, weight_of)
