"""Running one of the shipped networks with ONNX Runtime."""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

MAX_TOKENS = 256
"""The rest of a longer sentence is not read."""
_MAX_CHARACTERS = 4000
_BATCH_TOKENS = 1024
"""More would fall out of the processor's cache."""
_CONTRACTIONS = ("t", "ve", "re", "ll", "m", "d")
"""After an apostrophe, these continue a word."""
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
        pieces = self._tokenizer.get_vocab()
        self._later_pieces, self._contractions = np.zeros((2, max(pieces.values()) + 1), bool)
        self._later_pieces[[n for piece, n in pieces.items() if piece.startswith("##")]] = True
        self._contractions[[pieces[it] for it in _CONTRACTIONS if it in pieces]] = True
        self._apostrophe = pieces.get("'")

        options = onnxruntime.SessionOptions()
        # A worker process has one core, and says so there. Zero takes them all.
        options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS") == "1")
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_mem_pattern = False  # It would keep a plan for every length.
        if pretrained:
            from safetensors.numpy import load_file

            described = graph.read_bytes()
            weights = {k: v for k, v in load_file(pretrained).items() if k.encode() in described}
            values = [onnxruntime.OrtValue.ortvalue_from_numpy(it) for it in weights.values()]
            options.add_external_initializers(list(weights), values)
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
                yield Batch(rows, own, self._continuing(ids), self._session.run(None, {"ids": ids}))

    def _continuing(self, ids: NDArray[np.int64]) -> NDArray[np.bool_]:
        continues: NDArray[np.bool_] = self._later_pieces[ids]
        contracted = (ids[:, :-1] == self._apostrophe) & self._contractions[ids[:, 1:]]
        continues[:, :-1] |= contracted
        continues[:, 1:] |= contracted
        return continues


load_network = cache(Network)
