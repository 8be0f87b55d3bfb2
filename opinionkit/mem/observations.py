"""Everything that is known of a run of sentences before their ratings are."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from opinionkit.config.schema import ANNOTATIONS, DOCUMENT
from opinionkit.mem.evidence import Evidence, Verdicts


@dataclass(frozen=True)
class Observations:
    sentence_counts: NDArray[np.int32]
    """How many sentences each document has."""
    document: Verdicts
    """For each sentence, its document's stars."""
    annotations: Verdicts
    evidence: Mapping[str, Evidence]

    def __len__(self) -> int:
        return len(self.document.ratings)

    def source(self, name: str) -> Verdicts:
        if name == DOCUMENT:
            return self.document
        return self.annotations if name == ANNOTATIONS else self.evidence[name].verdicts
