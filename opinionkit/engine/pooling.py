"""From an expert's phrases to the features of its sentences (section 4.4)."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Real

import numpy as np

from opinionkit.base.scale import polarity_of
from opinionkit.mem.features import Features
from opinionkit.plugin.calling.blame import BadResultError, blame, failure
from opinionkit.plugin.interfaces.phrase import MAX_MAGNITUDE, Phrase
from opinionkit.text.sentence import Sentence
from opinionkit_corpora import Polarity


def pool_features(
    name: str, sentences: Sequence[Sentence], found: Sequence[Sequence[Phrase]]
) -> Features:
    """Features are many, so they are checked as one array, and singly only to find a fault."""
    with blame(f"expert '{name}'", "in its features"):
        try:
            features = Features.of(map(_pooled, found))
            if not (np.abs(features.values) <= MAX_MAGNITUDE).all():
                raise BadResultError("a value is not finite.")
        except (BadResultError, TypeError, ValueError, AttributeError, OverflowError):
            for sentence, phrases in zip(sentences, found, strict=True):
                for phrase in phrases:
                    if fault := _feature_fault(phrase.features):
                        raise failure(f"expert '{name}'", "", fault, sentence) from None
            raise
    return features


def _pooled(phrases: Iterable[Phrase]) -> dict[str, float]:
    """Average the features of the phrases of each prior polarity apart."""
    pools: dict[Polarity, list[Mapping[str, float]]] = {}
    for phrase in phrases:
        pools.setdefault(_prior(phrase), []).append(_features(phrase))
    pooled: dict[str, float] = {}
    for prior, members in pools.items():
        prefix, size = f"{prior}:", len(members)
        for features in members:
            for name, value in features.items():
                name = prefix + name
                pooled[name] = pooled.get(name, 0.0) + value / size
    return pooled


def _prior(phrase: Phrase) -> Polarity:
    return phrase.prior or phrase.polarity or polarity_of(phrase.rating or 0.0, boundary=0.0)


def _features(phrase: Phrase) -> Mapping[str, float]:
    if phrase.features is not None:
        return phrase.features
    if phrase.rating is not None:
        return {"rating": phrase.rating}
    return {} if phrase.polarity is None else {f"polarity={phrase.polarity}": 1.0}


def _feature_fault(features: object) -> BadResultError | None:
    if features is None:
        return None
    if not isinstance(features, Mapping):
        return BadResultError(f"features must be a dict of numbers by name, not {features!r:.60}.")
    for key, value in features.items():
        if not isinstance(key, str):
            return BadResultError(f"the feature name {key!r} is not a string.")
        if not isinstance(value, Real | np.bool_):
            return BadResultError(
                f"the feature '{key}' is {value!r:.60}, not a number. "
                f'Put a category into the name, as {{"{key}=...": 1.0}}.'
            )
        if not value <= MAX_MAGNITUDE or value < -MAX_MAGNITUDE:
            return BadResultError(
                f"the feature '{key}' is {value}. Keep it finite and near 1, or leave it out."
            )
    return None
