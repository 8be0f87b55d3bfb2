"""Sentence vectors from MiniLM, through ONNX Runtime."""

from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from opinionkit_plugins.experts.pretrained import MINILM, Rows, model_file

_MAX_TOKENS = 128


def encode(texts: Sequence[str], model: str = MINILM) -> Rows:
    """A vector of length one for each text."""
    session, tokenizer = _load(*model_files(model))
    vectors = []
    # The network quantises a whole batch at once, so a text's vector would depend on its company.
    for text in texts:
        ids = np.array([tokenizer.encode(text).ids])
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        mean = session.run(None, inputs)[0][0].mean(axis=0)
        vectors.append(mean / np.linalg.norm(mean))
    return np.array(vectors, np.float32)


def model_files(model: str) -> tuple[Path, Path]:
    find = partial(model_file, model, may_download=model == MINILM)
    return find("onnx/model_quantized.onnx"), find("tokenizer.json")


@lru_cache(maxsize=1)
def _load(network: Path, vocabulary: Path) -> tuple[Any, Any]:
    import onnxruntime
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(vocabulary))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MAX_TOKENS)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # The workers already use every core.
    return onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"]), tokenizer
