"""What the shipped linear models learn from: stars, titles and a transformer, but no annotation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import Ridge

from opinionkit import Document, Floats, Language, Sentence, analyse
from opinionkit_corpora import SentenceSpan, read_documents
from opinionkit_plugins.experts.budget import draw
from opinionkit_plugins.experts.socal import SoCal
from opinionkit_plugins.experts.transformer import Transformer

_TAUGHT = 30_000


@dataclass(frozen=True)
class Lessons:
    language: Language
    sentences: Sequence[Sentence]
    stars: Floats
    """Of each sentence's review, from -2 to +2."""
    reviews: NDArray[np.intp]
    """The number of each sentence's review."""
    taught: Floats
    """The transformer's rating, or NaN outside its sample."""
    ruled: Floats
    """The rating by the lexicon's rules, or NaN for a sentence with no opinion word."""
    titles: Sequence[Sentence]
    title_stars: Floats

    @classmethod
    def read(cls, files: Sequence[str]) -> "Lessons":
        corpus = analyse(read_documents(sorted(files)), cache=True)
        reviews = [review for review in corpus if review.rating is not None and review.sentences]
        sentences = [sentence for review in reviews for sentence in review.sentences]
        numbers = np.array([n for n, review in enumerate(reviews) for _ in review.sentences])
        texts = [sentence.plain for sentence in sentences]
        sample = sorted(set(texts), key=draw)[:_TAUGHT]
        said = dict(zip(sample, Transformer(precision="bfloat16").scores(sample)[0], strict=True))
        titled = [(review.title, review.rating) for review in reviews if review.title]
        whole = [Document("", text, sentences=(SentenceSpan(0, len(text)),)) for text, _ in titled]
        lexicon = SoCal()
        return cls(
            corpus.language,
            sentences,
            np.array([review.rating for review in reviews])[numbers],
            numbers,
            np.array([said.get(text, np.nan) for text in texts]),
            np.array([lexicon.verdict(list(lexicon.phrases(it))) for it in sentences], float),
            list(analyse(whole, cache=True).sentences()),
            np.array([stars for _, stars in titled]),
        )


def subjectivity_weights(
    stars: Floats, ruled: Floats, features: Any, ratings: Floats, penalty: float
) -> Floats:
    """Weights for how well a sentence's wording tends to echo its review's stars.

    Plot summaries and plain facts lean one way as often as the other, whatever their words.
    The result has a spread of one over the sentences.
    """
    echo = np.tanh(ratings / ratings.std() + 0.4 * np.nan_to_num(ruled)) * np.sign(stars)
    polar = np.flatnonzero(stars)
    weights = ridge(features[polar], echo[polar] - echo[polar].mean(), penalty)
    spread: float = (features @ weights).std()
    return weights / spread


def ridge(matrix: Any, targets: Floats, penalty: float, weights: Floats | None = None) -> Floats:
    model = Ridge(penalty, fit_intercept=False, solver="sparse_cg", tol=1e-3)
    coefficients: Floats = model.fit(matrix, targets, weights).coef_
    return coefficients
