"""The statistical polarity predictor of section 3.1."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

import opinionkit
from opinionkit import Corpus, Expert, Phrase, Polarity, Review, Sentence, Token
from opinionkit_plugins.experts.clauses import Clause, Grammar

_POLARITIES = (Polarity.OTHER, Polarity.POSITIVE, Polarity.NEGATIVE)
"""The order of a pair's counts. A tie goes to the first."""

_NEGATED = (Polarity.OTHER, Polarity.NEGATIVE, Polarity.POSITIVE)
_COUNT_FEATURES = tuple(f"log count {polarity}" for polarity in _POLARITIES)
_NEGATED_FEATURES = tuple(f"negated {name}" for name in _COUNT_FEATURES)
_OTHER_WEIGHT = 0.5
_RARITY = 10
_NOUNS = frozenset({"NOUN", "PROPN"})
_OPINION_POS = frozenset({"ADJ", "VERB"})


class _Counts(NamedTuple):
    reviews: Counter[str]
    """In how many reviews each pair occurs."""
    weights: tuple[dict[str, float], ...]
    """#(y, z), for each of `_POLARITIES`."""


class Statistical(Expert):
    """Learns the polarity of pairs such as "short battery" from the reviews that they occur in."""

    name = "statistical"
    judges_by = "its words"

    class Options(opinionkit.Options):
        min_reviews: int = Field(5, ge=1)
        """In how many rated reviews a pair must occur to be kept."""
        max_pairs: int = Field(20_000, ge=1)
        """How many pairs to keep at most, commonest first."""

    _counts: Mapping[str, Sequence[float]] = {}

    def phrases(self, sentence: Sentence) -> Iterator[Phrase]:
        tokens = sentence.tokens
        for word, target in self._pairs(tokens):
            if (counts := self._counts.get(_key(word, target))) is None:
                continue
            clause = self._clause(tokens, word, target)
            negator = clause.negator
            names = _NEGATED_FEATURES if negator else _COUNT_FEATURES
            features = dict(zip(names, map(math.log1p, counts), strict=True))
            log_total = math.log1p(sum(counts))
            for context_word in clause.context:
                features[f"context={context_word}"] = log_total
            likeliest = counts.index(max(counts))
            yield Phrase(
                (word, target) if word.i < target.i else (target, word),
                polarity=(_NEGATED if negator else _POLARITIES)[likeliest],
                prior=_POLARITIES[likeliest],
                features=features,
                negators=(negator,) if negator else (),
            )

    def verdict(self, phrases: Sequence[Phrase]) -> Polarity | None:
        """The polarity with the highest count over all pairs: their Bayesian average."""
        totals = dict.fromkeys(_POLARITIES, 0.0)
        for phrase in phrases:
            features = phrase.features or {}
            names = _NEGATED_FEATURES if phrase.negators else _COUNT_FEATURES
            for polarity, name in zip(
                _NEGATED if phrase.negators else _POLARITIES, names, strict=True
            ):
                totals[polarity] += math.expm1(features.get(name, 0.0))
        return max(totals, key=totals.__getitem__) if phrases else None

    def fit(self, corpus: Corpus) -> None:
        reviews: Counter[str] = Counter()
        weights: list[Counter[str]] = [Counter() for _ in _POLARITIES]
        for part in corpus.map(self._count, "Counting opinion pairs"):
            reviews.update(part.reviews)
            for total, found in zip(weights, part.weights, strict=True):
                total.update(found)
        frequent = sorted((-n, key) for key, n in reviews.items() if n >= self.options.min_reviews)
        self._counts = {
            key: [round(total[key], 2) for total in weights]
            for _, key in frequent[: self.options.max_pairs]
        }

    def state(self) -> Mapping[str, Any]:
        counts = np.array(list(self._counts.values()), float).reshape(-1, len(_POLARITIES))
        return {"pairs": list(self._counts), "counts": counts}

    def restore(self, state: Mapping[str, Any]) -> None:
        self._counts = dict(zip(state["pairs"], state["counts"].tolist(), strict=True))

    def learned(self) -> Mapping[str, float]:
        # The added count keeps a rare pair from outranking a common one that is as one-sided.
        return {
            pair: 2 * (positive - negative) / (other + positive + negative + _RARITY)
            for pair, (other, positive, negative) in self._counts.items()
        }

    @cached_property
    def _grammar(self) -> Grammar:
        return Grammar(self.language)

    @cached_property
    def _roles(self) -> dict[str, str]:
        """The part that each dependency label plays in the four paths."""
        roles = ("subject", "object", "modifier", "predicate")
        return {label: role for role in roles for label in self.language.words(f"{role}_labels")}

    def _pairs(self, tokens: Sequence[Token]) -> list[tuple[Token, Token]]:
        """Each opinion word with its target, along the four dependency paths."""
        roles = self._roles
        pairs = []
        subjects = {}
        predicates = []
        for token in [token for token in tokens if token.dep in roles]:
            role, head = roles[token.dep], tokens[token.head]
            if role == "modifier":
                if token.pos in _OPINION_POS and head.pos in _NOUNS:
                    pairs.append((token, head))
            elif role == "predicate":
                if token.pos == "ADJ":
                    predicates.append(token)
            elif token.pos in _NOUNS:
                if role == "subject":
                    subjects[token.head] = token
                if head.pos in _OPINION_POS:
                    pairs.append((head, token))
        for token in predicates:
            if token.head in subjects:
                pairs.append((token, subjects[token.head]))
        return pairs

    def _clause(self, tokens: Sequence[Token], word: Token, target: Token) -> Clause:
        clause = self._grammar.clause(tokens, word, word.i)
        if clause.negator is None and target.head == word.i < target.i:
            # "Has no zoom".
            before = tokens[max(word.i + 1, target.i - 3) : target.i]
            for token in before:
                if token.head == target.i and token.norm in self._grammar.negators:
                    return clause._replace(negator=token)
        return clause

    def _count(self, reviews: Sequence[Review]) -> _Counts:
        counts = _Counts(Counter(), tuple(defaultdict(float) for _ in _POLARITIES))
        negators = self._grammar.negators
        for review in reviews:
            if review.polarity is None:
                continue
            weight = review.weight * (_OTHER_WEIGHT if review.polarity is Polarity.OTHER else 1)
            plain = counts.weights[_POLARITIES.index(review.polarity)]
            opposite = counts.weights[_NEGATED.index(review.polarity)]
            seen = set()
            for sentence in review.sentences:
                tokens = sentence.tokens
                has_negator = not negators.isdisjoint([token.norm for token in tokens])
                for word, target in self._pairs(tokens):
                    negated = has_negator and self._clause(tokens, word, target).negator
                    key = _key(word, target)
                    (opposite if negated else plain)[key] += weight
                    seen.add(key)
            counts.reviews.update(seen)
        return counts


def _key(word: Token, target: Token) -> str:
    # An adjective keeps its degree, since "better book" and "best book" are far apart.
    return f"{word.norm if word.pos == 'ADJ' else word.lemma} {target.lemma}"
