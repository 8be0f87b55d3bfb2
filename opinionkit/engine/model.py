"""A fitted model, which rates new text."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from opinionkit.base.workers import Workers
from opinionkit.config.schema import Config
from opinionkit.config.themes import Theme
from opinionkit.engine.asking import Reply, ask, gather
from opinionkit.engine.filing import Filer
from opinionkit.engine.observing import observe
from opinionkit.engine.opinions import Opinions
from opinionkit.engine.results import Scores
from opinionkit.engine.targets import TargetFinder
from opinionkit.engine.word_features import word_sources
from opinionkit.mem.combiner import Combiner
from opinionkit.mem.observations import Observations
from opinionkit.plugin.calling.blame import blame_unsendable
from opinionkit.plugin.interfaces.plugin import Expert
from opinionkit.text.corpus import Part, batches
from opinionkit.text.identifying import with_languages
from opinionkit.text.needs import Needs
from opinionkit.text.parsing import Parser
from opinionkit.text.sentence import Sentence
from opinionkit_corpora import Document

R = TypeVar("R")


@dataclass(frozen=True)
class Consultation:
    """Some documents, analysed, with all that the experts said of them."""

    part: Part
    sentences: Sequence[Sentence]
    replies: Mapping[str, Reply]
    seen: Observations


@dataclass(frozen=True)
class FittedModel:
    combiner: Combiner
    experts: Mapping[str, Expert]
    parser: Parser
    packages: Mapping[str, Mapping[str, str]]
    """The package and version of each plugin, by its table in the config."""
    workers: Workers
    themes: tuple[Theme, ...] = ()
    """If it has none of its own, opinions go under the headings that an expert knows."""

    @property
    def config(self) -> Config:
        return self.combiner.config

    @cached_property
    def filer(self) -> Filer:
        return Filer(self.experts, self.parser.language, self.config.readout.theme_fit)

    @cached_property
    def _finder(self) -> TargetFinder:
        return TargetFinder(self.parser.language)

    def read(self, documents: Sequence[Document], needs: Needs = "sentences") -> Consultation:
        """`needs` is the caller's own, beyond those of the experts."""
        part = Part(documents, self.parser.reaching(needs).parse(documents))
        sentences = [sentence for review in part.reviews() for sentence in review.sentences]
        replies = ask(self.experts, sentences)
        sources = [it for it in word_sources(self.config.model) if self.combiner.uses(it)]
        evidence = gather(replies, sources, sentences, self.parser.language)
        return Consultation(part, sentences, replies, observe([part], evidence))

    def rate(self, reading: Consultation) -> Scores:
        filer = self.filer
        given = {name: Opinions.of(it, self._finder) for name, it in reading.replies.items()}
        opinions = filer.gather(given, len(reading.sentences))
        opinions = filer.file(opinions, self.themes)
        return Scores.of([reading.part], self.combiner.rate(reading.seen), opinions)

    def score(self, documents: Sequence[Document]) -> Scores:
        return self.rate(self.read(documents))

    def in_batches(self, documents: Iterable[Document]) -> Iterator[list[Document]]:
        return batches(with_languages(documents, self.parser.language))

    def map(
        self, function: Callable[[Sequence[Document]], R], documents: Iterable[Document]
    ) -> Iterator[R]:
        """Call a function that uses this model on batches of documents, on all its workers."""
        with blame_unsendable(self.experts):
            yield from self.workers.map(function, self.in_batches(documents))
