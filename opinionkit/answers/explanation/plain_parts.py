"""The parts of a rating, under names that need no knowledge of the model."""

from collections.abc import Mapping

import numpy as np

from opinionkit.base.scale import Floats
from opinionkit.config.schema import ANNOTATIONS, BIGRAMS, DOCUMENT, JARGON, Config
from opinionkit.mem.posterior import NEIGHBOURS
from opinionkit.mem.strength import STRENGTH
from opinionkit.plugin.discovery.installed import installed

_WORDS, _LABELS = "its words", "your own labels"
_NAMES = {
    "": _WORDS,
    BIGRAMS: _WORDS,
    JARGON: "what its words mean in these reviews",
    DOCUMENT: "the review's stars",
    ANNOTATIONS: _LABELS,
}
_MOST_STRETCH = 12.0
"""The readout alone never makes a rating this many times the evidence. Labels can."""


def plain_parts(contributions: Mapping[str, Floats], config: Config) -> dict[str, Floats]:
    """They add up to the rating, as the contributions do.

    The strength of the wording is no evidence of its own, so it stretches or shrinks the others.
    """
    parts: dict[str, Floats] = {}
    for key, part in contributions.items():
        if key != STRENGTH:
            name = _name(key, config)
            parts[name] = parts.get(name, 0.0) + part
    if STRENGTH in contributions:
        hidden = np.sum(list(parts.values()), axis=0)
        rating = hidden + contributions[STRENGTH]
        stretch = np.divide(rating, hidden, out=np.zeros_like(hidden), where=hidden != 0)
        stretch = stretch.clip(0, _MOST_STRETCH)
        parts = {name: stretch * part for name, part in parts.items()}
        parts[_LABELS] = parts.get(_LABELS, 0.0) + (rating - stretch * hidden).round(9)
    return dict(sorted(parts.items(), key=lambda pair: pair[0] != _WORDS))


def _name(key: str, config: Config) -> str:
    if key == NEIGHBOURS:
        return "similar sentences in other reviews"
    kind, _, source = key.partition(":")
    # A run's config may have been edited since, and lack the table.
    if kind == "label" and source in config.labels:
        source = config.labels[source].source
    if source in _NAMES:
        return _NAMES[source]
    # From the class and not from the model, whose local plugins a report does not run.
    plugin = config.experts[source].plugin if source in config.experts else source
    found = installed().named(plugin, "expert")
    return (
        next((getattr(it.target, "judges_by", "") for it in found), "") or f"the expert '{source}'"
    )
