"""The parse of a few hundred documents, as plain arrays."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from opinionkit.text.sentence import Token

STRING_COLUMNS = 6
"""The first columns of `Shard.tokens`, text to dep, are positions in `Shard.strings`."""

# Skips the Python-level constructor, which would double the cost of a pass over the corpus.
_make_token = partial(tuple.__new__, Token)


@dataclass(frozen=True)
class Shard:
    strings: list[str]
    tokens: NDArray[np.unsignedinteger]
    """A row for each token, and a column for each field of `Token` after `i`."""
    token_counts: NDArray[np.int32]
    """For each sentence."""
    spans: NDArray[np.int32]
    """The start and end of each sentence in its document."""
    sentence_counts: NDArray[np.int32]
    """For each document."""

    def sentence_tokens(self) -> Iterator[tuple[Token, ...]]:
        """The tokens of each sentence in turn."""
        strings = np.array(self.strings, dtype=object)
        columns = self.tokens.T
        sentence_starts = np.cumsum(self.token_counts) - self.token_counts
        positions = np.arange(len(self.tokens)) - np.repeat(sentence_starts, self.token_counts)
        rows = zip(
            positions.tolist(),
            *strings[columns[:STRING_COLUMNS]].tolist(),
            *columns[STRING_COLUMNS:].tolist(),
            strict=True,
        )
        tokens = tuple(map(_make_token, rows))
        for start, count in zip(sentence_starts.tolist(), self.token_counts.tolist(), strict=True):
            yield tokens[start : start + count]
