"""The bag-of-opinions rating predictor of Qu, Ifrim and Weikum (2010), as used in section 3.3."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from opinionkit import Corpus, Phrase, Review, Sentence
from opinionkit_plugins.experts.lexical import LexicalExpert, LexiconOptions, on_scale
from opinionkit_plugins.experts.lexicon_files import DATA
from opinionkit_plugins.experts.opinions import OpinionWord
from opinionkit_plugins.experts.ridge import bounded_ridge

_NEGATOR_WEIGHT = -1.5
"""Before any training: enough to turn a word of middling strength."""

_BOUNDS = {
    "positive": (0.0, np.inf),
    "negative": (0.0, np.inf),
    "intensifier": (-np.inf, np.inf),
    "negator": (-np.inf, 0.0),
}


class _Rows(NamedTuple):
    """Some reviews as rows of the regression, with columns numbered in the order of `starts`."""

    starts: dict[str, float]
    columns: NDArray[np.int32]
    values: NDArray[np.float64]
    lengths: list[int]
    ratings: list[float]
    weights: list[float]


class BagOfOpinions(LexicalExpert):
    """Rates an opinion by learned weights for its word, its intensifiers and its negator."""

    name = "boo"
    judges_by = "its words"

    class Options(LexiconOptions):
        train: bool = True
        """Whether to adapt the weights to the corpus."""
        generic: bool = True
        """Whether to start from the shipped weights, where the language has them, and not from
        the lexicon's scores."""
        shrinkage: float = Field(1.0, gt=0)
        """The ridge penalty, which holds each weight near its start."""

    _learned: Mapping[str, float] = {}

    def phrases(self, sentence: Sentence) -> Iterator[Phrase]:
        tokens, learned = sentence.tokens, self._learned
        for opinion in self._finder.find(tokens):
            score = 0.0
            for key, start in self._terms(opinion):
                score += learned.get(key, start)
            if opinion.match.rating < 0:
                score = -score
            negator = opinion.clause.negator
            features = {"score": score}
            for marker in opinion.clause.irrealis:
                features[f"irrealis={marker.norm}"] = 1.0
            yield Phrase(
                opinion.span(tokens),
                rating=on_scale(score),
                prior=opinion.prior,
                features=features,
                negators=(negator,) if negator else (),
                intensifiers=sorted([token for it in opinion.intensifiers for token in it.tokens]),
            )

    def fit(self, corpus: Corpus) -> None:
        """Make the mean score of each review's opinions approach its rating."""
        super().fit(corpus)
        self._learned = {}
        if self.options.train:
            self._learned = self._regress(list(corpus.map(self._rows, "Learning opinion weights")))

    def state(self) -> Mapping[str, Any]:
        return {**super().state(), "weights": dict(self._learned)}

    def restore(self, state: Mapping[str, Any]) -> None:
        super().restore(state)
        self._learned = dict(state["weights"])

    def word_ratings(self) -> Mapping[str, float]:
        ratings = {}
        for word, rating in self._finder.ratings().items():
            weight = self._learned.get(*self._root_term(word, rating))
            if weight:
                ratings[word] = on_scale(weight if rating > 0 else -weight)
        return ratings

    def learned(self) -> Mapping[str, float]:
        return {
            word: on_scale(self._learned[key] if rating > 0 else -self._learned[key])
            for word, rating in self._finder.ratings().items()
            if (key := self._root_term(word, rating)[0]) in self._learned
        }

    @cached_property
    def _generic(self) -> Mapping[str, float]:
        """The shipped weights, but for the words that the user has rated."""
        weights = _shipped_weights(self.language.code) if self.options.generic else {}
        if overlay := self._own_files.get("overlay"):
            rated = {entry.term for entry in overlay.entries} | overlay.intensifiers.keys()
            return {key: w for key, w in weights.items() if key.partition("=")[2] not in rated}
        return weights

    def _root_term(self, word: str, rating: float) -> tuple[str, float]:
        key = f"positive={word}" if rating > 0 else f"negative={word}"
        return key, self._generic.get(key, abs(rating))

    def _terms(self, opinion: OpinionWord) -> list[tuple[str, float]]:
        """The entries of the vector b that are set, each with its weight before training."""
        terms = [self._root_term(opinion.match.term, opinion.match.rating)]
        for intensifier in opinion.intensifiers:
            key = f"intensifier={intensifier.name}"
            terms.append((key, self._generic.get(key, intensifier.share)))
        if negator := opinion.clause.negator:
            key = f"negator={negator.norm}"
            terms.append((key, self._generic.get(key, _NEGATOR_WEIGHT)))
        return terms

    def _rows(self, reviews: Sequence[Review]) -> _Rows:
        starts: dict[str, float] = {}
        numbers: defaultdict[str, int] = defaultdict(lambda: len(numbers))
        columns, values, lengths, ratings, weights = [], [], [], [], []
        for review in reviews:
            if review.rating is None:
                continue
            opinions = [it for s in review.sentences for it in self._finder.find(s.tokens)]
            if not opinions:
                continue
            row: defaultdict[int, float] = defaultdict(float)
            for opinion in opinions:
                share = (1 if opinion.match.rating > 0 else -1) / len(opinions)
                for key, start in self._terms(opinion):
                    starts.setdefault(key, start)
                    row[numbers[key]] += share
            columns += list(row)
            values += list(row.values())
            lengths.append(len(row))
            ratings.append(review.rating)
            weights.append(review.weight)
        return _Rows(
            starts, np.array(columns, np.int32), np.array(values, float), lengths, ratings, weights
        )

    def _regress(self, parts: Sequence[_Rows]) -> dict[str, float]:
        from scipy.sparse import csr_array

        ratings = np.array([rating for part in parts for rating in part.ratings])
        # One star value says nothing of which words matter.
        if len(np.unique(ratings)) < 2:
            return {}
        starts = dict(sorted(item for part in parts for item in part.starts.items()))
        numbers = {key: number for number, key in enumerate(starts)}
        columns = [np.array([numbers[key] for key in p.starts], int)[p.columns] for p in parts]
        design = csr_array(
            (
                np.concatenate([part.values for part in parts]),
                np.concatenate(columns),
                np.cumsum([0, *(length for part in parts for length in part.lengths)]),
            ),
            shape=(len(ratings), len(starts)),
        )
        weights = bounded_ridge(
            design,
            ratings,
            np.array([weight for part in parts for weight in part.weights]),
            start=np.array(list(starts.values())),
            bounds=np.array([_BOUNDS[key.partition("=")[0]] for key in starts]),
            penalty=self.options.shrinkage,
        )
        return dict(zip(starts, weights.round(3).tolist(), strict=True))


@cache
def _shipped_weights(language_code: str) -> dict[str, float]:
    path = DATA / language_code / "boo.json"
    return json.loads(path.read_text("utf-8")) if path.is_file() else {}
