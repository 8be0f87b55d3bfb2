"""A sentence's rating, taken apart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from opinionkit.answers.explanation.masking import WordEffect, word_effects
from opinionkit.answers.explanation.reasons import REASONS, reason_for
from opinionkit.base.errors import OpinionKitError
from opinionkit.base.scale import SIGNS
from opinionkit.engine.findings import Finding, findings
from opinionkit.engine.model import FittedModel, Reading
from opinionkit.engine.results import Scores, SentenceResult
from opinionkit.mem.features import Features
from opinionkit.mem.readout import opinion_probabilities
from opinionkit_corpora import Document

_STRONGEST_FEATURES = 5
_SHOWN_IDS = 3


class FeatureEffect(NamedTuple):
    """What one feature of a sentence counted for."""

    source: str
    """An expert, or `bigrams`."""
    name: str
    effect: float
    """Its value times its weight, on what the features alone predict."""


@dataclass(frozen=True)
class Explanation:
    """Why a sentence got its rating and its polarity."""

    sentence: SentenceResult
    reason: str
    """How the polarity follows from the evidence, in words."""
    p_opinion: float | None
    """The probability that it gives an opinion at all. None if the rating alone decides."""
    contributions: dict[str, float]
    """They add up to the rating: `features:EXPERT`, `label:NAME`, `neighbours`, `strength`."""
    findings: list[Finding]
    words: list[WordEffect]
    """Those that most moved the experts that rate only whole sentences."""
    features: list[FeatureEffect]
    """The strongest few."""


def explain_scores(model: FittedModel, reading: Reading, scores: Scores) -> list[Explanation]:
    """Explain each sentence of some documents that the model, or its run, has rated."""
    if not np.array_equal(reading.part.shard.spans, scores.spans):
        raise OpinionKitError(
            "The text now splits into other sentences than in the run. Repeat the run."
        )
    sentences, evidence = reading.sentences, reading.seen.evidence
    effects: list[list[FeatureEffect]] = [[] for _ in sentences]
    for source, weights in model.combiner.weights.items():
        for row, name, value in _entries(evidence[source].features):
            if effect := value * weights.get(name, 0.0):
                effects[row].append(FeatureEffect(source, name, effect))
    boundary, hidden = model.config.readout.boundary, scores.hidden_ratings
    opinions = [None] * len(sentences)
    if model.config.readout.subjectivity is not None:
        opinions = opinion_probabilities(evidence, len(sentences), model.config).tolist()
    return [
        Explanation(
            result,
            REASONS[reason_for(SIGNS[result.polarity], hidden[row], boundary)],
            opinions[row],
            {name: float(parts[row]) for name, parts in scores.contributions.items()},
            found,
            [
                word
                for finding in found
                for word in word_effects(model.experts[finding.expert], finding, sentences[row])
            ],
            sorted(effects[row], key=lambda each: -abs(each.effect))[:_STRONGEST_FEATURES],
        )
        for row, (result, *found) in enumerate(
            zip(scores.sentences(), *map(findings, reading.replies.values()), strict=True)
        )
    ]


def scores_of(scores: Scores, identifier: str) -> Scores:
    """The scores of the documents with this id, of which there is usually one."""
    documents: Sequence[Document] = scores.documents
    chosen = np.array([document.id == identifier for document in documents])
    if not chosen.any():
        known = ", ".join(f"'{document.id}'" for document in documents[:_SHOWN_IDS])
        raise OpinionKitError(
            f"The run has no document '{identifier}'. Its ids are in sentences.jsonl, "
            f"and begin {known}."
        )
    rows = np.repeat(chosen, scores.sentence_counts)
    return Scores(
        list(compress(documents, chosen)),
        scores.sentence_counts[chosen],
        scores.spans[rows],
        scores.ratings[rows],
        scores.probabilities[rows],
        {name: parts[rows] for name, parts in scores.contributions.items()},
    )


def _entries(features: Features) -> Iterator[tuple[int, str, float]]:
    rows = np.repeat(np.arange(len(features.lengths)), features.lengths).tolist()
    names = map(features.names.__getitem__, features.columns.tolist())
    return zip(rows, names, features.values.tolist(), strict=True)
