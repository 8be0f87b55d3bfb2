"""Asking an expert, and refusing answers that the model cannot use."""

from collections.abc import Mapping, Sequence
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np

from opinionkit.analysis.text import Sentence
from opinionkit.errors import OpinionKitError
from opinionkit.guards.blame import BadResultError, blame, failure
from opinionkit.interfaces.expert import MAX_MAGNITUDE, Expert, Phrase, as_number, as_polarity
from opinionkit.mem.features import Features, pooled_features
from opinionkit_corpora import CorpusError, Polarity


def find_phrases(name: str, expert: Expert, sentences: Sequence[Sentence]) -> list[list[Phrase]]:
    """The expert's phrases in each sentence."""
    sentences = tuple(sentences)
    try:
        return _batch(expert, sentences)
    except (OpinionKitError, CorpusError):
        raise
    except (Exception, SystemExit) as error:
        sentence, cause = _narrow(expert, sentences, error)
        occasion = "in batch" if sentence is None else ""
        raise failure(f"expert '{name}'", occasion, cause, sentence) from cause


def find_verdicts(
    name: str, expert: Expert, sentences: Sequence[Sentence], found: Sequence[Sequence[Phrase]]
) -> list[float | Polarity | None]:
    verdicts: list[float | Polarity | None] = []
    try:
        for phrases in found:
            verdict = expert.verdict(phrases) if phrases else None
            if isinstance(verdict, str):
                verdict = as_polarity(verdict)
            elif verdict is not None:
                verdict = as_number("verdict", verdict)
            verdicts.append(verdict)
    except (OpinionKitError, CorpusError):
        raise
    except (Exception, SystemExit) as error:
        raise failure(f"expert '{name}'", "in verdict", error, sentences[len(verdicts)]) from error
    return verdicts


def pool_features(
    name: str, sentences: Sequence[Sentence], found: Sequence[Sequence[Phrase]]
) -> Features:
    """Features are many, so they are checked as one array, and singly only to find a fault."""
    with blame(f"expert '{name}'", "in its features"):
        try:
            features = Features.of(map(pooled_features, found))
            if not (np.abs(features.values) <= MAX_MAGNITUDE).all():
                raise BadResultError("a value is not finite.")
        except (BadResultError, TypeError, ValueError, AttributeError, OverflowError):
            for sentence, phrases in zip(sentences, found, strict=True):
                for phrase in phrases:
                    if fault := _feature_fault(phrase.features):
                        raise failure(f"expert '{name}'", "", fault, sentence) from None
            raise
    return features


def _batch(expert: Expert, sentences: Sequence[Sentence]) -> list[list[Phrase]]:
    found = [_listed(phrases) for phrases in expert.batch(sentences)]
    if len(found) != len(sentences):
        raise BadResultError(
            f"batch gave {len(found)} results for {len(sentences)} sentences. Give one for each, "
            "with an empty list where the expert abstains."
        )
    for kind in set(map(type, chain.from_iterable(found))):
        if not issubclass(kind, Phrase):
            raise _not_a_phrase(kind)
    return found


def _listed(phrases: Any) -> list[Phrase]:
    try:
        each = iter(phrases)
    except TypeError:
        # A method that returns its one phrase, or nothing, is clear enough.
        return [] if phrases is None else [phrases]
    return list(each)


def _not_a_phrase(kind: type) -> BadResultError:
    return BadResultError(
        f"it gave a value of type {kind.__name__} where a Phrase belongs. "
        "Yield Phrase(token, rating=...) or Phrase(sentence, polarity=...), or nothing to abstain."
    )


def _narrow(
    expert: Expert, sentences: Sequence[Sentence], error: BaseException
) -> tuple[Sentence | None, BaseException]:
    """Halve a failing batch down to one sentence, if it is one sentence that makes it fail."""
    while len(sentences) > 1:
        middle = len(sentences) // 2
        for half in (sentences[:middle], sentences[middle:]):
            try:
                _batch(expert, half)
            except (Exception, SystemExit) as narrower:
                sentences, error = half, narrower
                break
        else:
            return None, error
    return next(iter(sentences), None), error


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
