"""Distilling MiniLM into one small vector for each common word, in which themes are named."""

import gzip
import json
from collections import Counter
from pathlib import Path

import numpy as np
import torch

from opinionkit_plugins.experts.encoder.layout import MEANING_WIDTH
from opinionkit_plugins.experts.encoder.meanings import words_of
from training.encoder.vocabulary import pretrained
from training.examples import data_folder, labelled, training_sheets

_WORDS = 24_000
_SAMPLE_STEP = 3
_LEAST_USES_OF_A_NAME = 8
_FREQUENT = 1e-3
"""A word with this share of all uses counts half in a phrase (Arora et al. 2017)."""


def build(path: Path) -> None:
    counts: Counter[str] = Counter()
    for folder in ("reviews", "domains"):
        for file in sorted((data_folder() / folder).glob("*.jsonl.gz")):
            for line in gzip.decompress(file.read_bytes()).splitlines()[::_SAMPLE_STEP]:
                counts.update(words_of(json.loads(line)["text"] or ""))
    examples = labelled(training_sheets("opinions"))
    themes = Counter(opinion.theme for it in examples for opinion in it.opinions or ())
    common = [word for word, count in counts.most_common(_WORDS) if count > 2 and word.isascii()]
    words = list(dict.fromkeys([*common, *(word for name in themes for word in words_of(name))]))

    vectors = _embed(words)
    vectors -= vectors.mean(axis=0)
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -MEANING_WIDTH:]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    shares = np.array([counts[word] for word in words]) / counts.total()
    np.savez_compressed(
        path,
        words=np.array("\n".join(words).encode()),
        vectors=np.round(127 * vectors / np.abs(vectors).max()).astype(np.int8),
        weights=(_FREQUENT / (_FREQUENT + shares)).astype(np.float16),
        names=np.array([name for name, n in themes.most_common() if n >= _LEAST_USES_OF_A_NAME]),
    )


def _embed(words: list[str]) -> np.ndarray:
    body, tokenizer = pretrained()
    ids = [encoding.ids for encoding in tokenizer.encode_batch(words)]
    lengths, vectors = np.array([*map(len, ids)]), np.zeros((len(words), body.config.hidden_size))
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        for rows in np.array_split(alike, len(alike) // 256 + 1):
            with torch.inference_mode():
                means = body(torch.tensor([ids[row] for row in rows]))[0].mean(1)
            vectors[rows] = torch.nn.functional.normalize(means).numpy()
    return vectors
