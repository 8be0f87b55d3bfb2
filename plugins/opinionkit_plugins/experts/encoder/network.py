"""Running one of the shipped networks with ONNX Runtime."""

import json
import os
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from opinionkit_plugins.experts.encoder.pieces import Pieces

MAX_TOKENS = 256
"""The rest of a longer sentence is not read."""
_MAX_CHARACTERS = 4000
_BATCH_TOKENS = 1024
"""More would fall out of the processor's cache."""
_WORD_TABLE = "word_embeddings.weight"
_PROVIDERS = ("CUDAExecutionProvider", "ROCMExecutionProvider", "CPUExecutionProvider")


class Batch(NamedTuple):
    """Some texts with the same number of tokens, and the network's outputs for them."""

    rows: list[int]
    """Their places among the texts that were given."""
    encodings: list[Any]
    continues_word: NDArray[np.bool_]
    outputs: list[NDArray[np.float32]]


class Network:
    def __init__(self, graph: Path, vocabulary: Path, pretrained: Path | None = None) -> None:
        """`pretrained` holds the weights of a graph that only adapts them."""
        import onnxruntime
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(vocabulary))
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._tokenizer.no_padding()
        self._pieces = Pieces(self._tokenizer.get_vocab())

        options = onnxruntime.SessionOptions()
        # A worker process has one core, and says so there. Zero takes them all.
        options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS") == "1")
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_mem_pattern = False  # It would keep a plan for every length.
        weights = _mapped(pretrained) if pretrained else {}
        # Most of a model is its word table. As an input it stays on disk, shared by all workers.
        self._table = {it: weights.pop(it) for it in [*weights] if it.endswith(_WORD_TABLE)}
        if pretrained:
            described = graph.read_bytes()
            names = [name for name in weights if name.encode() in described]
            values = [onnxruntime.OrtValue.ortvalue_from_numpy(weights[name]) for name in names]
            options.add_external_initializers(names, values)
        providers = [it for it in _PROVIDERS if it in onnxruntime.get_available_providers()]
        self._session = onnxruntime.InferenceSession(graph, options, providers)

    def run(self, texts: Sequence[str]) -> Iterator[Batch]:
        """Only texts of one length share a batch, so no padding costs time or moves a result."""
        encodings = self._tokenizer.encode_batch([text[:_MAX_CHARACTERS] for text in texts])
        lengths = [*map(len, encodings)]
        by_length = sorted(range(len(texts)), key=lengths.__getitem__)
        for length, group in groupby(by_length, key=lengths.__getitem__):
            alike, size = list(group), max(_BATCH_TOKENS // length, 1)
            for start in range(0, len(alike), size):
                rows = alike[start : start + size]
                own = [encodings[row] for row in rows]
                ids = np.array([encoding.ids for encoding in own], np.int64)
                outputs = self._session.run(None, {"ids": ids, **self._table})
                yield Batch(rows, own, self._pieces.continuing(ids), outputs)


def _mapped(path: Path) -> dict[str, NDArray[np.float32]]:
    """The matrices of a safetensors file. Its own library would read them all into memory."""
    content = np.memmap(path, np.uint8, "r")
    start = 8 + int(content[:8].view("<u8")[0])
    return {
        name: content[start:][slice(*it["data_offsets"])].view("<f4").reshape(it["shape"])
        for name, it in json.loads(content[8:start].tobytes()).items()
        if it.get("dtype") == "F32"
    }


load_network = cache(Network)
