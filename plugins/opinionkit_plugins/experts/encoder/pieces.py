"""Which of a tokenizer's pieces continue a word, so that no term ends inside one."""

import re
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

_CONTRACTIONS = ("t", "ve", "re", "ll", "m", "d")
"""After an apostrophe, these continue a word."""
_SPACE = "▁"
"""With which SentencePiece starts a word. WordPiece marks the later pieces instead."""
_LETTER = re.compile(
    r"(?![\u0e00-\u109f\u1780-\u17ff\u2e80-\u9fff])[^\W_]|[\u0300-\u036f\u0900-\u0963\u0980-\u0dff]"
)
"""Or a vowel sign, of a script with spaces. In any other, each piece may begin a word."""


class Pieces:
    def __init__(self, numbers: Mapping[str, int]) -> None:
        self._later, self._open, self._contractions = np.zeros((3, max(numbers.values()) + 1), bool)
        self._space, self._apostrophe = numbers.get(_SPACE), numbers.get("'")
        self._contractions[[numbers[it] for it in _CONTRACTIONS if it in numbers]] = True
        if self._space is None:
            self._later[[n for piece, n in numbers.items() if piece.startswith("##")]] = True
            self._open[:] = True
        else:
            self._later[[n for piece, n in numbers.items() if _LETTER.match(piece)]] = True
            self._open[[n for piece, n in numbers.items() if _LETTER.match(piece[-1])]] = True

    def continuing(self, ids: NDArray[np.int64]) -> NDArray[np.bool_]:
        before, own = ids[:, :-1], ids[:, 1:]
        contracted = (before == self._apostrophe) & self._contractions[own]
        continues = np.zeros(ids.shape, bool)
        continues[:, 1:] = (self._open[before] & self._later[own]) | (before == self._space)
        continues[:, 1:] |= contracted
        continues[:, :-1] |= contracted
        return continues
