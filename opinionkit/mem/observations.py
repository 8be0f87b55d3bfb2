"""Everything that is known of a run of sentences before their ratings are."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from opinionkit.analysis.corpus import Part, sentence_counts
from opinionkit.config.schema import ANNOTATIONS, DOCUMENT
from opinionkit.interfaces.label import Floats
from opinionkit.mem.evidence import Evidence, Verdicts
from opinionkit.scale import SIGNS, document_polarity, document_rating
from opinionkit_corpora import Polarity


@dataclass(frozen=True)
class Observations:
    sentence_counts: NDArray[np.int32]
    """How many sentences each document has."""
    document: Verdicts
    """For each sentence, its document's stars."""
    annotations: Verdicts
    evidence: Mapping[str, Evidence]

    @classmethod
    def of(
        cls,
        parts: Sequence[Part],
        evidence: Mapping[str, Evidence],
        annotations: Floats | None = None,
    ) -> "Observations":
        documents = [document for part in parts for document in part.documents]
        counts = sentence_counts(parts)
        ratings = np.array([document_rating(document) for document in documents], float)
        signs = np.array([_sign(document_polarity(document)) for document in documents], float)
        return cls(
            counts,
            Verdicts(np.repeat(ratings, counts), np.repeat(signs, counts)),
            Verdicts.of_signs(
                np.full(counts.sum(), np.nan) if annotations is None else annotations
            ),
            evidence,
        )

    def __len__(self) -> int:
        return len(self.document.ratings)

    def source(self, name: str) -> Verdicts:
        if name == DOCUMENT:
            return self.document
        return self.annotations if name == ANNOTATIONS else self.evidence[name].verdicts


def gold_signs(parts: Sequence[Part]) -> Floats:
    """The polarity that the corpus gives each sentence, as -1, 0 or +1, or else NaN."""
    signs: list[float] = []
    for part in parts:
        for document, count in zip(part.documents, part.shard.sentence_counts, strict=True):
            given = [_sign(sentence.polarity) for sentence in document.sentences or ()]
            signs += given or [math.nan] * count
    return np.array(signs, float)


def _sign(polarity: Polarity | None) -> float:
    return math.nan if polarity is None else SIGNS[polarity]
