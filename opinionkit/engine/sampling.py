"""Choosing the reviews that a large run learns from."""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from opinionkit.base.scale import Numbers, document_rating
from opinionkit_corpora import Document

_STRATUM = np.dtype([("stars", np.int8), ("product", np.uint32)])
_UNRATED, _ANNOTATED = 0, 6
_LEAST_SHARE = 0.05
"""Of the sample, for each number of stars that has so many reviews. Complaints may be rare."""


def strata(documents: Sequence[Document]) -> NDArray[np.void]:
    """Five bytes for each, so that those of millions fit in memory."""
    return np.array(
        [(_stars(it), zlib.crc32(ascii(it.product).encode())) for it in documents], _STRATUM
    )


def stratified(strata: NDArray[np.void], size: int, seed: int) -> Numbers:
    """The numbers of about `size` reviews, spread over stars, products and the input's order."""
    random, chosen = np.random.default_rng(seed), []
    for stars in np.unique(strata["stars"]):
        own = np.flatnonzero(strata["stars"] == stars)
        own = own[np.argsort(strata["product"][own], kind="stable")]
        count = min(int(np.ceil(size * max(len(own) / len(strata), _LEAST_SHARE))), len(own))
        edges = np.arange(count + 1) * len(own) // count
        chosen.append(own[random.integers(edges[:-1], edges[1:])])
    return np.sort(np.concatenate(chosen))


def _stars(document: Document) -> int:
    if any(sentence.polarity for sentence in document.sentences or ()):
        return _ANNOTATED
    rating = document_rating(document)
    return _UNRATED if rating is None else round(rating) + 3
