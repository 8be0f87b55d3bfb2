"""Vectors for words and short phrases, which lie close together where their meanings do."""

import re
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

_WORD = re.compile(r"[^\W\d_]+")


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


class Meanings:
    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            words = stored["words"].item().decode().split("\n")
            self._vectors, self._weights = stored["vectors"], stored["weights"].astype(np.float32)
            self.names: list[str] = stored["names"].tolist()
            """What the labels of the training data call their themes, the commonest first."""
        self._row_of = {word: row for row, word in enumerate(words)}

    def of(self, text: str) -> NDArray[np.float32]:
        """Of length one, or zero for a text with no word. Rare words count for more."""
        total = np.zeros(self._vectors.shape[1], np.float32)
        for word in words_of(text):
            if (row := self._row_of.get(word)) is None:
                # At random, so that an unknown word is close to itself and to nothing else.
                vector = np.random.default_rng(zlib.crc32(word.encode())).normal(size=len(total))
                total += vector / np.linalg.norm(vector)
            else:
                total += (
                    self._weights[row] * self._vectors[row] / np.linalg.norm(self._vectors[row])
                )
        return total / np.float32(np.linalg.norm(total) or 1)
