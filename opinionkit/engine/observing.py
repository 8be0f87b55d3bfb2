"""What a corpus itself says of its sentences: its stars and its gold labels."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from opinionkit.base.scale import SIGNS, Floats, document_polarity, document_rating
from opinionkit.mem.evidence import Evidence, Verdicts
from opinionkit.mem.observations import Observations
from opinionkit.text.corpus import Part, sentence_counts
from opinionkit_corpora import Polarity


def observe(
    parts: Sequence[Part], evidence: Mapping[str, Evidence], annotations: Floats | None = None
) -> Observations:
    documents = [document for part in parts for document in part.documents]
    counts = sentence_counts(parts)
    ratings = np.array([document_rating(document) for document in documents], float)
    signs = np.array([_sign(document_polarity(document)) for document in documents], float)
    return Observations(
        counts,
        Verdicts(np.repeat(ratings, counts), np.repeat(signs, counts)),
        Verdicts.of_signs(np.full(counts.sum(), np.nan) if annotations is None else annotations),
        evidence,
    )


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
