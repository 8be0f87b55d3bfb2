"""A sentence's rating, taken apart."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from opinionkit.answers.explanation.deciding import DecidingWords, deciding_words
from opinionkit.answers.explanation.masking import WordEffect, word_effects
from opinionkit.answers.explanation.plain_parts import plain_parts
from opinionkit.answers.explanation.reasons import REASONS, reason_for
from opinionkit.base.errors import OpinionKitError
from opinionkit.base.scale import SIGNS
from opinionkit.config.schema import JARGON
from opinionkit.engine.findings import Finding, findings
from opinionkit.engine.model import Consultation, FittedModel
from opinionkit.engine.results import Scores, SentenceResult
from opinionkit.mem.features import Features
from opinionkit.mem.readout import opinion_probabilities
from opinionkit.store.cells import encodable
from opinionkit.store.tables import Tables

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
    deciding: list[DecidingWords] = field(default_factory=list)
    """The words that carry its opinions, in their order."""
    parts: dict[str, float] = field(default_factory=dict)
    """The contributions in plain words, such as `the review's stars`. These too add up."""


def explain_scores(model: FittedModel, reading: Consultation, scores: Scores) -> list[Explanation]:
    """Explain each sentence of some documents that the model, or its run, has rated."""
    if not np.array_equal(reading.part.shard.spans, scores.spans):
        raise OpinionKitError(
            "The text now splits into other sentences than in the run. Repeat the run."
        )
    sentences, evidence = reading.sentences, reading.seen.evidence
    effects: list[list[FeatureEffect]] = [[] for _ in sentences]
    for source, weights in model.combiner.weights.items():
        for row, name, value in _entries(evidence[source].features) if weights else ():
            if effect := value * weights.get(name, 0.0):
                effects[row].append(FeatureEffect(source, name, effect))
    boundary, hidden = model.config.readout.boundary, scores.hidden_ratings
    opinions = [None] * len(sentences)
    if model.config.readout.subjectivity is not None:
        opinions = opinion_probabilities(
            hidden, scores.contributions, evidence, model.config
        ).tolist()
    plain = plain_parts(scores.contributions, model.config)

    def explanation(row: int, result: SentenceResult, *found: Finding) -> Explanation:
        words = [
            word
            for it in found
            for word in word_effects(model.experts[it.expert], it, sentences[row])
        ]
        learned = {it.name: it.effect for it in effects[row] if it.source == JARGON}
        return Explanation(
            result,
            REASONS[reason_for(SIGNS[result.polarity], hidden[row], boundary)],
            opinions[row],
            {name: float(parts[row]) for name, parts in scores.contributions.items()},
            list(found),
            words,
            sorted(effects[row], key=lambda each: -abs(each.effect))[:_STRONGEST_FEATURES],
            deciding_words(result.text, found, words, learned),
            {name: float(parts[row]) for name, parts in plain.items() if parts[row]},
        )

    replies = map(findings, reading.replies.values())
    return list(map(explanation, range(len(sentences)), scores.sentences(), *replies))


def scores_of(tables: Tables, identifier: str) -> Scores:
    """The scores of the documents with this id, of which there is usually one."""
    session = tables.session()
    found = session.rows(
        "SELECT review FROM run.documents WHERE id = $id", id=encodable(identifier)
    )
    if not found:
        first = session.rows("SELECT id FROM run.documents LIMIT $count", count=_SHOWN_IDS)
        known = ", ".join(f"'{it}'" for (it,) in first)
        raise OpinionKitError(
            f"The run has no document '{identifier}'. Its ids are in sentences.jsonl, "
            f"and begin {known}."
        )
    return tables.scores([review for (review,) in found])


def _entries(features: Features) -> Iterator[tuple[int, str, float]]:
    rows = np.repeat(np.arange(len(features.lengths)), features.lengths).tolist()
    names = map(features.names.__getitem__, features.columns.tolist())
    return zip(rows, names, features.values.tolist(), strict=True)
