"""The words and phrases that a model learned from its corpus."""

from collections.abc import Mapping
from typing import NamedTuple

from opinionkit.config.schema import BIGRAMS
from opinionkit.plugin.calling.blame import blame
from opinionkit.plugin.interfaces.plugin import Expert


class LearnedPhrase(NamedTuple):
    """A word or phrase to which a model gives a rating."""

    text: str
    rating: float
    """For a bigram, what it adds to the prediction for a sentence."""
    source: str
    """An expert, or `bigrams`."""


def learned_phrases(
    experts: Mapping[str, Expert], weights: Mapping[str, Mapping[str, float]]
) -> list[LearnedPhrase]:
    """Source by source, from the most positive to the most negative."""
    sources = {}
    for name, expert in experts.items():
        with blame(f"expert '{name}'", "in learned"):
            sources[name] = dict(expert.learned())
    sources[BIGRAMS] = dict(weights.get(BIGRAMS, {}))
    return [
        LearnedPhrase(text, round(float(rating), 4), source)
        for source, ratings in sources.items()
        for text, rating in sorted(ratings.items(), key=lambda pair: (-pair[1], pair[0]))
        if round(rating, 4)
    ]
