"""Named features of many sentences, kept sparse."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count, pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from opinionkit.analysis.text import Sentence
from opinionkit.interfaces.expert import Phrase
from opinionkit.interfaces.label import Floats
from opinionkit.scale import polarity_of
from opinionkit_corpora import Polarity

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True)
class Features:
    """Compressed sparse rows, one for each sentence, with a name for each column."""

    names: list[str]
    lengths: NDArray[np.int32]
    columns: NDArray[np.int32]
    values: NDArray[np.float32]

    @classmethod
    def of(cls, rows: Iterable[Mapping[str, float]]) -> "Features":
        column_of: defaultdict[str, int] = defaultdict(count().__next__)
        lengths, columns, values = array("i"), array("i"), array("f")
        for row in rows:
            lengths.append(len(row))
            columns.extend(map(column_of.__getitem__, row))
            values.extend(row.values())
        return cls(list(column_of), np.asarray(lengths), np.asarray(columns), np.asarray(values))

    @classmethod
    def dense(cls, columns: Mapping[str, Floats]) -> "Features":
        values = np.column_stack(list(columns.values())).astype(np.float32)
        size, width = values.shape
        numbers = np.tile(np.arange(width, dtype=np.int32), size)
        return cls(list(columns), np.full(size, width, np.int32), numbers, values.ravel())

    @classmethod
    def stack(cls, blocks: Iterable["Features"]) -> "Features":
        """The rows of all blocks, under one set of names."""
        column_of: defaultdict[str, int] = defaultdict(count().__next__)
        lengths, columns, values = array("i"), array("i"), array("f")
        for block in blocks:
            renumbered = np.fromiter(map(column_of.__getitem__, block.names), np.int32)
            lengths.frombytes(block.lengths.tobytes())
            columns.frombytes(renumbered[block.columns].tobytes())
            values.frombytes(block.values.tobytes())
        return cls(list(column_of), np.asarray(lengths), np.asarray(columns), np.asarray(values))

    def matrix(self) -> "csr_array":
        from scipy.sparse import csr_array

        starts = np.concatenate([[0], np.cumsum(self.lengths)]).astype(np.int32)
        return csr_array((self.values, self.columns, starts), (len(self.lengths), len(self.names)))

    def dot(self, weights: Mapping[str, float]) -> Floats:
        """Each sentence's weighted sum. A feature with no weight counts for nothing."""
        vector = np.array([weights.get(name, 0.0) for name in self.names])
        rows = np.repeat(np.arange(len(self.lengths)), self.lengths)
        sums = np.bincount(rows, vector[self.columns] * self.values, len(self.lengths))
        return sums.astype(np.float64)


def pooled_features(phrases: Iterable[Phrase]) -> dict[str, float]:
    """Average the features of the phrases of each prior polarity apart (section 4.4)."""
    pools: dict[Polarity, list[Mapping[str, float]]] = {}
    for phrase in phrases:
        pools.setdefault(_prior(phrase), []).append(_features(phrase))
    pooled: dict[str, float] = {}
    for prior, members in pools.items():
        prefix, size = f"{prior}:", len(members)
        for features in members:
            for name, value in features.items():
                name = prefix + name
                pooled[name] = pooled.get(name, 0.0) + value / size
    return pooled


def bigram_features(sentence: Sentence) -> dict[str, float]:
    pairs = dict.fromkeys(map(" ".join, pairwise([token.norm for token in sentence.tokens])))
    # Beyond the length of an ordinary sentence, more words must not mean a stronger rating.
    return dict.fromkeys(pairs, min(1.0, 30 / max(len(pairs), 1)))


def _prior(phrase: Phrase) -> Polarity:
    return phrase.prior or phrase.polarity or polarity_of(phrase.rating or 0.0, boundary=0.0)


def _features(phrase: Phrase) -> Mapping[str, float]:
    if phrase.features is not None:
        return phrase.features
    if phrase.rating is not None:
        return {"rating": phrase.rating}
    return {} if phrase.polarity is None else {f"polarity={phrase.polarity}": 1.0}
