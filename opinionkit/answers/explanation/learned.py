"""The words and phrases that a model learned from its corpus."""

from collections.abc import Mapping
from typing import NamedTuple

from opinionkit.engine.word_features import WORD_FEATURES
from opinionkit.plugin.calling.blame import blame
from opinionkit.plugin.interfaces.plugin import Expert


class LearnedPhrase(NamedTuple):
    """A word or phrase to which a model gives a rating."""

    text: str
    rating: float
    """For a bigram or a word of the corpus, what it adds to the prediction for a sentence."""
    source: str
    """An expert, `bigrams`, or `the corpus's words`."""


def learned_phrases(
    experts: Mapping[str, Expert], weights: Mapping[str, Mapping[str, float]]
) -> list[LearnedPhrase]:
    """Source by source, from the most positive to the most negative."""
    sources = {}
    for name, expert in experts.items():
        with blame(f"expert '{name}'", "in learned"):
            sources[name] = dict(expert.learned())
    sources |= {source: dict(weights.get(source, {})) for source in WORD_FEATURES}
    return [
        LearnedPhrase(text, round(float(rating), 4), source)
        for source, ratings in sources.items()
        for text, rating in sorted(ratings.items(), key=lambda pair: (-pair[1], pair[0]))
        if round(rating, 4)
    ]
