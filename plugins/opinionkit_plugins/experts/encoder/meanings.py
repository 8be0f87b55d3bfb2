"""Vectors for words and short phrases, which lie close together where their meanings do."""

import re
import zlib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_WORD = re.compile(r"[^\W\d_]+")
_REMEMBERED = 50_000


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


class Meanings:
    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            self.words: list[str] = stored["words"].item().decode().split("\n")
            self._vectors, self._weights = stored["vectors"], stored["weights"].astype(np.float32)
            self.names: list[str] = stored["names"].tolist()
            """What the labels of the training data call their themes, the commonest first."""
        self._row_of = {word: row for row, word in enumerate(self.words)}
        self._word = lru_cache(_REMEMBERED)(self._weighted)
        common = np.mean([self.of(name) for name in self.names], axis=0)
        self._common = common / np.linalg.norm(common)

    def of(self, text: str) -> NDArray[np.float32]:
        """Of length one, or zero for a text with no word. Rare words count for more."""
        total = np.zeros(self._vectors.shape[1], np.float32)
        for word in words_of(text):
            total += self._word(word)
        total /= np.sqrt(total @ total) or 1
        return total

    def knows(self, text: str) -> bool:
        return all(word in self._row_of for word in words_of(text))

    def distinctive(self, vectors: NDArray[Any]) -> NDArray[np.float32]:
        """Without what all names have in common, which draws an unclear opinion to a vague name."""
        return np.asarray(vectors - (vectors @ self._common)[:, None] * self._common, np.float32)

    def _weighted(self, word: str) -> NDArray[np.float32]:
        if (row := self._row_of.get(word)) is None:
            # At random, so that an unknown word is close to itself and to nothing else.
            chance = np.random.default_rng(zlib.crc32(word.encode()))
            vector, weight = chance.normal(size=self._vectors.shape[1]), 1
        else:
            vector, weight = self._vectors[row], self._weights[row]
        return np.asarray(weight * vector / np.linalg.norm(vector), np.float32)


load_meanings = cache(Meanings)
