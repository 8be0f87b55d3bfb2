"""Finding gold text in the training data."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from opinionkit.evaluation.gold import Gold, fingerprint
from opinionkit.text.corpus import Part

log = logging.getLogger(__name__)

LONG_SENTENCE = 60
"""Shorter sentences, such as "Highly recommended.", recur by chance."""


@dataclass(frozen=True)
class Overlap:
    reviews: list[str]
    """The ids of the gold reviews that are also training reviews."""
    sentences: int
    """How many long gold sentences are also training sentences."""


def find_overlap(gold: Gold, training: Sequence[Part], what: str = "gold") -> Overlap:
    """Compare the texts, and warn if they have anything in common."""
    reviews, sentences = set(), set()
    for part in training:
        spans = iter(part.shard.spans.tolist())
        for document, count in zip(part.documents, part.shard.sentence_counts, strict=True):
            # Hashes spare a second copy of the corpus.
            reviews.add(hash(fingerprint(document.text)))
            for _ in range(count):
                start, end = next(spans)
                sentences.add(hash(fingerprint(document.text[start:end])))
    overlap = Overlap(
        [document.id for document in gold.documents if hash(fingerprint(document.text)) in reviews],
        sum(
            len(text) > LONG_SENTENCE and hash(fingerprint(text)) in sentences
            for text in gold.texts
        ),
    )
    if overlap.reviews or overlap.sentences:
        log.warning(
            "The %s and the training data overlap in %d whole reviews and %d long sentences. "
            "Remove them from the training data for a clean test.",
            what,
            len(overlap.reviews),
            overlap.sentences,
        )
    return overlap
