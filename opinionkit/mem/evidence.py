"""Asking the experts about sentences, and keeping their answers as arrays."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from opinionkit.analysis.text import Review, Sentence
from opinionkit.config.schema import BIGRAMS
from opinionkit.guards.experts import find_phrases, find_verdicts, pool_features
from opinionkit.interfaces.expert import Expert, Phrase
from opinionkit.interfaces.label import Floats
from opinionkit.mem.features import Features, bigram_features
from opinionkit.scale import SIGNS, TYPICAL_RATING, polarity_of
from opinionkit_corpora import Polarity


@dataclass(frozen=True)
class Verdicts:
    """What one source says of each sentence, both ways. NaN where it says nothing."""

    ratings: Floats
    signs: Floats
    """-1, 0 or +1."""

    @classmethod
    def of(cls, verdicts: Iterable[float | Polarity | None]) -> "Verdicts":
        pairs = np.array([_both_ways(verdict) for verdict in verdicts], float).reshape(-1, 2)
        return cls(*pairs.T)

    @classmethod
    def of_signs(cls, signs: Floats) -> "Verdicts":
        return cls(TYPICAL_RATING * signs, signs)


@dataclass(frozen=True)
class Evidence:
    """All that one expert found."""

    features: Features
    verdicts: Verdicts
    subjectivity: Floats
    """The mean over its phrases that gave one, else zero."""

    @classmethod
    def stack(cls, blocks: Sequence["Evidence"]) -> "Evidence":
        return cls(
            Features.stack(block.features for block in blocks),
            Verdicts(
                np.concatenate([block.verdicts.ratings for block in blocks]),
                np.concatenate([block.verdicts.signs for block in blocks]),
            ),
            np.concatenate([block.subjectivity for block in blocks]),
        )


def gather(
    experts: Mapping[str, Expert], bigrams: bool, reviews: Sequence[Review]
) -> dict[str, Evidence]:
    """Each expert's evidence on the reviews' sentences. Bigrams are evidence with no verdict."""
    sentences = [sentence for review in reviews for sentence in review.sentences]
    evidence = {name: _consult(name, expert, sentences) for name, expert in experts.items()}
    if bigrams:
        silence = Verdicts.of_signs(np.full(len(sentences), np.nan))
        features = Features.of(map(bigram_features, sentences))
        evidence[BIGRAMS] = Evidence(features, silence, np.zeros(len(sentences)))
    return evidence


def _consult(name: str, expert: Expert, sentences: Sequence[Sentence]) -> Evidence:
    found = find_phrases(name, expert, sentences)
    return Evidence(
        pool_features(name, sentences, found),
        Verdicts.of(find_verdicts(name, expert, sentences, found)),
        np.array([_subjectivity(phrases) for phrases in found], float),
    )


def _subjectivity(phrases: Sequence[Phrase]) -> float:
    given = [phrase.subjectivity for phrase in phrases if phrase.subjectivity is not None]
    return sum(given) / len(given) if given else 0.0


def _both_ways(verdict: float | Polarity | None) -> tuple[float, float]:
    if verdict is None:
        return math.nan, math.nan
    if isinstance(verdict, str):
        return TYPICAL_RATING * SIGNS[verdict], SIGNS[verdict]
    return verdict, SIGNS[polarity_of(verdict)]
