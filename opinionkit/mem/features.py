"""Named features of many sentences, kept sparse."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from opinionkit.base.scale import Floats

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
