"""The rating scale: -2 for one star, +2 for five, and `other` within 0.3 of zero."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from opinionkit_corpora import Document, Polarity

Floats: TypeAlias = NDArray[np.float64]
"""A NumPy array of float64."""
Numbers: TypeAlias = NDArray[np.intp]

MAX_RATING = 2.0
BOUNDARY = 0.3
"""b+ and -b- of section 4.3."""

TYPICAL_RATING = 1.5
"""What a polarity stands for where a rating is needed: halfway from four stars to five."""

SIGNS = {Polarity.NEGATIVE: -1, Polarity.OTHER: 0, Polarity.POSITIVE: 1}
POLARITIES = {sign: polarity for polarity, sign in SIGNS.items()}


def polarity_of(rating: float, boundary: float = BOUNDARY) -> Polarity:
    """The polarity of a rating: `other` unless it is further than `boundary` from zero."""
    return POLARITIES[int(rating > boundary) - int(rating < -boundary)]


def document_rating(document: Document) -> float | None:
    """A document's stars, or failing that its polarity, on the rating scale."""
    if document.rating is not None:
        return document.rating - 3.0
    return None if document.polarity is None else TYPICAL_RATING * SIGNS[document.polarity]


def document_polarity(document: Document) -> Polarity | None:
    """Negative for one or two stars, `other` for three and positive for four or five."""
    rating = document_rating(document)
    return None if rating is None else polarity_of(rating, boundary=0.5)
