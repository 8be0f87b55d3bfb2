"""The plugin and its options."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pydantic import Field

import opinionkit
from opinionkit import Corpus, Similarity
from opinionkit_plugins.similarity.word_sequence.words import Sequences, encode, read_senses

if TYPE_CHECKING:
    from scipy.sparse import sparray


class WordSequence(Similarity):
    """Links sentences that share three words in order, above all rare words and opinion words."""

    name = "word_sequence"

    class Options(opinionkit.Options):
        neighbours: int = Field(15, ge=1, le=200)
        """How many of its most similar sentences each sentence is linked to (k)."""
        min_similarity: float = Field(0.001, ge=0)
        """Only a similarity above this makes a link."""
        expert: str = "boo"
        """The expert whose opinion words count for more. If empty, only rarity counts."""
        opinion_slope: float = Field(2.0, ge=0, le=100)
        """How fast a word's decay factor grows with the strength of its opinion (a)."""
        opinion_offset: float = Field(1.0, ge=-100, le=100)
        """The larger it is, the stronger an opinion must be to count (b)."""
        max_decay: float = Field(0.9, gt=0, le=0.99)
        """The most that a matching word counts. A skipped word counts 1 minus its own factor."""
        wordnet: bool = True
        """Whether synonyms and hypernyms match, in languages that have a table of them."""

    options: Options

    def requires(self) -> Sequence[str]:
        return [self.options.expert] if self.options.expert else []

    def graph(self, corpus: Corpus) -> "sparray":
        # Numba takes a third of a second to import, and only a fit needs it.
        from opinionkit_plugins.similarity.word_sequence.search import neighbour_graph

        options = self.options
        sequences = self.sequences(corpus)
        return neighbour_graph(sequences, options.neighbours, options.min_similarity, corpus)

    def sequences(self, corpus: Corpus) -> Sequences:
        """The corpus as the kernel sees it."""
        options = self.options
        return encode(
            corpus,
            self.experts[options.expert].word_ratings() if options.expert else {},
            read_senses(self.language.code) if options.wordnet else {},
            slope=options.opinion_slope,
            offset=options.opinion_offset,
            max_decay=options.max_decay,
        )
