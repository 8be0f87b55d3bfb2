"""The sentiment-augmented word sequence kernel of section 4.5, as a nearest-neighbour graph."""

from opinionkit_plugins.similarity.word_sequence.plugin import WordSequence

__all__ = ["WordSequence"]
