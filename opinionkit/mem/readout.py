"""From a rating to the probability of each polarity (section 4.3)."""

import math
from collections.abc import Mapping

import numpy as np

from opinionkit.base.scale import MAX_RATING, Floats
from opinionkit.config.schema import BIGRAMS, DOCUMENT, JARGON, Config
from opinionkit.mem.evidence import Evidence
from opinionkit.mem.observations import Observations


def polarity_probabilities(
    ratings: Floats, contributions: Mapping[str, Floats], seen: Observations, config: Config
) -> Floats:
    """Columns for negative, other and positive, so that a column's number less one is its sign."""
    settings = config.readout
    spread = np.sqrt(settings.variance)
    negative = _normal_below((-settings.boundary - ratings) / spread)
    positive = _normal_below((ratings - settings.boundary) / spread)
    if settings.subjectivity is not None:
        # A sentence can also be `other` by giving no opinion at all, whatever its rating.
        opinion = opinion_probabilities(ratings, contributions, seen.evidence, config)
        negative, positive = opinion * negative, opinion * positive
    return np.column_stack([negative, np.maximum(1 - negative - positive, 0), positive])


def opinion_probabilities(
    ratings: Floats,
    contributions: Mapping[str, Floats],
    evidence: Mapping[str, Evidence],
    config: Config,
) -> Floats:
    """That each sentence gives an opinion at all, for a config with `readout.subjectivity`."""
    log_odds = (config.readout.subjectivity or 0.0) + config.readout.conviction * np.abs(
        ratings
    ).clip(max=MAX_RATING)
    for name, expert in config.experts.items():
        if name in evidence:
            log_odds += expert.subjectivity_weight * evidence[name].subjectivity
    probabilities: Floats = (1 + np.tanh(log_odds / 2)) / 2
    if config.model.weights:
        # A network doubts what it cannot read, such as jargon or a bare noun under "Pros". So other
        # evidence is a second chance: slight for a small part of the rating, and likely from 1 on.
        added = (np.sign(ratings) * _added(contributions, config)).clip(min=0)
        probabilities -= (1 - probabilities) * np.expm1(-(added**2))
    return probabilities


def _added(contributions: Mapping[str, Floats], config: Config) -> Floats | float:
    """The part of each rating from evidence for which those log odds were not fitted."""
    sources = {f"label:{name}": label.source for name, label in config.labels.items()}
    sources |= {f"features:{name}": name for name in (*config.experts, BIGRAMS, JARGON)}
    heard = {name for name, expert in config.experts.items() if expert.subjectivity_weight}
    given = {DOCUMENT, *heard.intersection(config.model.weights)}
    return sum(
        (part for key, part in contributions.items() if sources.get(key, DOCUMENT) not in given),
        0.0,
    )


def _normal_below(values: Floats) -> Floats:
    """SciPy has this too, but takes as long to import as all the rest of `predict`."""
    doubled: Floats = np.fromiter(map(math.erfc, (values / -math.sqrt(2)).tolist()), float)
    return doubled / 2
