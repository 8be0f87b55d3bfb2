"""Writing a network as an ONNX graph whose large products are in 8-bit integers.

Each product's input is quantised with a scale that is fixed here. One taken from the batch, as is
usual, would make a sentence's result depend on its company.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from training.encoder.lessons import Lesson, batches, inputs

_WEIGHT_LEVELS = 63
"""Seven bits, since processors without VNNI saturate on eight."""
_SPECIAL = "com.microsoft"


class Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, network: Any, calibration: Sequence[Lesson]) -> None:
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._inputs = [helper.make_tensor_value_info("ids", TensorProto.INT64, ["rows", "tokens"])]
        self._ranges = _input_ranges(network, calibration)

    def node(self, kind: str, *sources: Any, **attributes: Any) -> str:
        names = [it if isinstance(it, str) else self.constant(it) for it in sources]
        result = attributes.pop("result", f"{kind}{len(self._nodes)}")
        self._nodes.append(helper.make_node(kind, names, [result], **attributes))
        return str(result)

    def constant(self, value: Any) -> str:
        array = value.detach().numpy() if isinstance(value, torch.Tensor) else np.asarray(value)
        self._constants.append(numpy_helper.from_array(array, f"constant{len(self._constants)}"))
        return str(self._constants[-1].name)

    def borrowed(self, name: str, shape: Iterable[int]) -> str:
        """A weight of the pretrained model, which the expert supplies when it loads the graph."""
        tensor = TensorProto(name=name, data_type=TensorProto.FLOAT, dims=list(shape))
        tensor.data_location = TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="model.safetensors")
        self._constants.append(tensor)
        return name

    def supplied(self, name: str, shape: Iterable[int]) -> str:
        """One that the expert supplies with each batch, so that it is never copied from disk."""
        self._inputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, list(shape)))
        return name

    def look_up(self, table: Any) -> str:
        scales = table.detach().abs().amax(1, keepdim=True).clamp(min=1e-6) / 127
        rows = self.node("Gather", (table / scales).round().to(torch.int8), "ids")
        rows = self.node("Cast", rows, to=TensorProto.FLOAT)
        return self.node("Mul", rows, self.node("Gather", scales, "ids"))

    def linear(self, source: str, layer: Any, **attributes: Any) -> str:
        return self.node(
            "Add", self.node("MatMul", source, layer.weight.T), layer.bias, **attributes
        )

    def quantised(
        self, source: str, layers: Sequence[Any], weights: Sequence[str] = ()
    ) -> list[str]:
        """Linear layers with one input. `weights` are values of the graph that equal theirs."""
        low, high = self._ranges[layers[0]]
        # A few inputs are far larger than the rest, and the weights take over half of that spread
        # (SmoothQuant, Xiao et al. 2023).
        largest = torch.cat([layer.weight.detach() for layer in layers]).abs().amax(0)
        spread = (torch.maximum(-low, high).clamp(min=1e-3) / largest.clamp(min=1e-3)).sqrt()
        low, high = (low / spread).min().clamp(max=0), (high / spread).max()
        step = (high - low) / 255
        scale = self.constant(step), self.constant((-low / step).round().to(torch.uint8))
        levels = self.node("QuantizeLinear", self.node("Mul", source, 1 / spread), *scale)
        results = []
        for layer, given in zip(layers, weights or [""] * len(layers), strict=True):
            matrix = (layer.weight.detach() * spread).T
            steps = matrix.abs().amax(0) / _WEIGHT_LEVELS
            zeros = np.zeros(len(steps), np.int8)
            if given:
                computed = self.node("Transpose", self.node("Mul", given, spread))
                stored = self.node("Round", self.node("Div", computed, steps))
                stored = self.node("Cast", stored, to=TensorProto.INT8)
            else:
                stored = self.constant((matrix / steps).round().to(torch.int8))
            product = self.node(
                "MatMul",
                self.node("DequantizeLinear", levels, *scale),
                self.node("DequantizeLinear", stored, steps, zeros, axis=1),
            )
            results.append(self.node("Add", product, layer.bias))
        return results

    def normalised(self, source: str, norm: Any) -> str:
        return self.node("LayerNormalization", source, norm.weight, norm.bias, epsilon=norm.eps)

    def transformer(self, words: str, body: Any, weight_of: Any = None) -> str:
        """The token states of a BERT or RoBERTa, from the vectors of its words."""
        embeddings = body.embeddings
        positions = embeddings.position_embeddings.weight
        positions = positions[getattr(embeddings, "padding_idx", -1) + 1 :][:256]
        positions = (positions + embeddings.token_type_embeddings.weight[0]).half()
        length = self.node("Shape", "ids", start=1)
        positions = self.node(
            "Slice", self.node("Cast", positions, to=TensorProto.FLOAT), [0], length
        )
        states = self.normalised(self.node("Add", words, positions), embeddings.LayerNorm)

        def through(source: str, *layers: Any) -> list[str]:
            return self.quantised(source, layers, [*map(weight_of, layers)] if weight_of else ())

        for layer in body.encoder.layer:
            own, heads = layer.attention.self, body.config.num_attention_heads
            parts = through(states, own.query, own.key, own.value)
            mixed = self.node("MultiHeadAttention", *parts, num_heads=heads, domain=_SPECIAL)
            states = self.node("Add", *through(mixed, layer.attention.output.dense), states)
            states = self.normalised(states, layer.attention.output.LayerNorm)
            inner = self.node("Gelu", *through(states, layer.intermediate.dense), domain=_SPECIAL)
            states = self.node("Add", *through(inner, layer.output.dense), states)
            states = self.normalised(states, layer.output.LayerNorm)
        return states

    def save(self, states: str, network: Any, path: Path, tokens: bool = True) -> None:
        mean = self.node("ReduceMean", states, axes=[1], keepdims=0)
        outputs = [self.linear(mean, network.sentence, result="sentence")]
        if tokens:
            outputs += [
                self.node("Identity", *self.quantised(states, [network.tokens]), result="tokens")
            ]
        graph = helper.make_graph(
            self._nodes,
            path.stem,
            self._inputs,
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_SPECIAL, 1)]
        onnx.save(helper.make_model(graph, opset_imports=versions, ir_version=8), path)


def _input_ranges(network: Any, calibration: Sequence[Lesson]) -> dict[Any, tuple[Any, Any]]:
    """For each linear layer, the least and the greatest value of each of its inputs."""
    ranges: dict[Any, tuple[Any, Any]] = {}

    def note(layer: Any, arguments: Any) -> None:
        low, high = arguments[0].flatten(0, -2).aminmax(dim=0)
        old_low, old_high = ranges.get(layer, (low, high))
        ranges[layer] = low.minimum(old_low), high.maximum(old_high)

    linear = (it for it in network.modules() if isinstance(it, torch.nn.Linear))
    hooks = [layer.register_forward_pre_hook(note) for layer in linear]
    with torch.no_grad():
        for batch in batches(calibration, 8, seed=0):
            network(*inputs(batch))
    for hook in hooks:
        hook.remove()
    return ranges
