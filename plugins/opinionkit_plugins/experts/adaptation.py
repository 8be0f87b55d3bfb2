"""Learning what a corpus's words mean there, beyond what they mean in general."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import count
from typing import NamedTuple

import numpy as np

_MIN_REVIEWS = 3
_NEGLIGIBLE = 0.01


class Lesson(NamedTuple):
    """One rated review."""

    words: Mapping[str, float]
    rating: float
    expected: float
    """The rating that the general weights give it."""
    weight: float


def word_corrections(lessons: Iterable[Lesson], prior_variance: float) -> dict[str, float]:
    """Ridge regression, with an intercept, of what the general weights leave unexplained."""
    from scipy.sparse import csr_array
    from sklearn.linear_model import Ridge

    column_of: defaultdict[str, int] = defaultdict(count().__next__)
    values, columns, starts, reviews = array("f"), array("i"), array("i", [0]), []
    for words, *review in lessons:
        values.extend(words.values())
        columns.extend(map(column_of.__getitem__, words))
        starts.append(len(values))
        reviews.append(review)
    ratings, expected, weights = np.array(reviews).reshape(-1, 3).T
    common = np.flatnonzero(np.bincount(columns) >= _MIN_REVIEWS)
    # Stars that never differ would teach that no word means anything.
    if len(set(ratings)) < 2 or not len(common):
        return {}
    matrix = csr_array((values, columns, starts))[:, common].astype(np.float64)
    model = Ridge(1 / prior_variance, solver="sparse_cg").fit(matrix, ratings - expected, weights)
    names = list(column_of)
    return {
        names[column]: correction
        for column, correction in zip(common, model.coef_.round(3).tolist(), strict=True)
        if abs(correction) >= _NEGLIGIBLE
    }
