"""Learn the weights of the `ngrams` expert from rated reviews, a lexicon and a transformer.

Usage: python -m training.classic.ngrams FILE...
"""

import gzip
import sys
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from opinionkit import Floats, Sentence
from opinionkit_plugins.experts.ngrams import NEGATED, Terms, term_value, weights_file
from opinionkit_plugins.experts.socal import SoCal
from training.classic.lessons import Lessons, ridge, subjectivity_weights

_MIN_SENTENCES = 5
"""A rarer term is left out, which also keeps any one review's wording out of the weights."""

_NEGLIGIBLE = 0.02
_TASK_WEIGHTS = {"reviews": 1.0, "titles": 0.2, "teacher": 3.0, "sentences": 0.1, "facts": 2.0}
_FACTUAL = -0.3
"""A sentence with no opinion word and a lower subjectivity is taken to have the rating 0."""

_LEXICON_SHARE = {"": 1.0, NEGATED: -0.6}


def main() -> None:
    lessons = Lessons.read(sys.argv[1:])
    finder = Terms(lessons.language)

    def terms(sentence: Sentence) -> list[str]:
        return [term for kind in finder.of(sentence) for term in kind]

    priors = _lexicon_weights(lessons.sentences)
    counts = Counter(term for sentence in lessons.sentences for term in terms(sentence))
    names = sorted({term for term, count in counts.items() if count >= _MIN_SENTENCES} | {*priors})
    vectorizer = CountVectorizer(analyzer=terms, vocabulary=names, dtype=np.float32)

    def matrix(sentences: Sequence[Sentence]) -> sparse.csr_array:
        values = np.array([term_value(len(terms(it))) for it in sentences], np.float32)
        return sparse.diags_array(values) @ vectorizer.transform(sentences)

    features, titles = matrix(lessons.sentences), matrix(lessons.titles)
    prior = np.array([priors.get(name, 0.0) for name in names])
    rough = features @ _rating_weights(lessons, features, titles, np.zeros(0, np.intp), prior)
    subjectivity = subjectivity_weights(lessons.stars, lessons.ruled, features, rough, penalty=5.0)
    facts = np.flatnonzero(np.isnan(lessons.ruled) & (features @ subjectivity < _FACTUAL))
    rating = _rating_weights(lessons, features, titles, facts, prior)
    lines = [
        f"{term}\t{first:.2f}\t{second:.2f}\n"
        for term, first, second in zip(names, rating, subjectivity, strict=True)
        if max(abs(first), abs(second) / 4) >= _NEGLIGIBLE
    ]
    weights_file(lessons.language.code).write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


def _lexicon_weights(sentences: Sequence[Sentence]) -> dict[str, float]:
    """What the weights shrink towards, so that an opinion word that the corpus lacks has one."""
    listed = {word: rating for word, rating in SoCal().word_ratings().items() if word.isalpha()}
    forms = {token.norm: token.lemma for it in sentences for token in it if token.lemma in listed}
    ratings = {form: listed[lemma] for form, lemma in forms.items()} | listed
    return {
        mark + word: share * rating
        for word, rating in ratings.items()
        for mark, share in _LEXICON_SHARE.items()
    }


def _rating_weights(
    lessons: Lessons,
    features: sparse.csr_array,
    titles: sparse.csr_array,
    facts: NDArray[np.intp],
    prior: Floats,
) -> Floats:
    """Stars are plentiful but say little of one sentence, titles are short and nearly clean, and
    the teacher is accurate but slow. One regression learns from them all."""
    reviews, sizes = lessons.reviews, np.bincount(lessons.reviews)
    pooling = sparse.csr_array((sizes[reviews] ** -0.5, (reviews, np.arange(len(reviews)))))
    taught = np.flatnonzero(~np.isnan(lessons.taught))
    tasks = {
        "reviews": (pooling @ features, np.bincount(reviews, lessons.stars) / sizes),
        "titles": (titles, lessons.title_stars),
        "teacher": (features[taught], lessons.taught[taught]),
        "sentences": (features, lessons.stars),
        "facts": (features[facts], np.zeros(len(facts))),
    }
    matrix = sparse.vstack([rows for rows, _ in tasks.values()], "csr", np.float32)
    targets = np.concatenate([targets for _, targets in tasks.values()])
    weights = [np.full(len(targets), _TASK_WEIGHTS[name]) for name, (_, targets) in tasks.items()]
    return prior + ridge(matrix, targets - matrix @ prior, 2.0, np.concatenate(weights))


if __name__ == "__main__":
    main()
