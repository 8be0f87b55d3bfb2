"""A fitted model, which rates new text."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from opinionkit.analysis.corpus import Part, as_documents, batches
from opinionkit.analysis.foreign import watch_language
from opinionkit.analysis.parsing import Parser
from opinionkit.config.schema import Config
from opinionkit.explanation.explain import Explanation, explain_scores
from opinionkit.explanation.learned import LearnedPhrase, learned_phrases
from opinionkit.guards.blame import blame_unsendable
from opinionkit.interfaces.expert import Expert
from opinionkit.mem.combiner import Combiner
from opinionkit.mem.evidence import gather
from opinionkit.mem.observations import Observations
from opinionkit.results import Scores, SentenceResult
from opinionkit.workers import Workers
from opinionkit_corpora import Document


@dataclass(frozen=True, repr=False)
class Model:
    """Get one from `load`, or from the run that `fit` returns."""

    _combiner: Combiner
    _experts: Mapping[str, Expert]
    _parser: Parser
    _packages: Mapping[str, Mapping[str, str]]
    """The package and version of each plugin, by its table in the config."""
    _workers: Workers = field(default_factory=Workers)

    @property
    def config(self) -> Config:
        return self._combiner.config

    def predict(self, texts: Iterable[str | Document] | str | Document) -> list[SentenceResult]:
        """Rate every sentence. A document's stars are used if it has them; gold labels never."""
        return list(self.stream(texts))

    def stream(self, texts: Iterable[str | Document] | str | Document) -> Iterator[SentenceResult]:
        """As `predict`, in constant memory."""
        documents = watch_language(as_documents(texts), self._parser.language)
        with blame_unsendable(self._experts):
            for scores in self._workers.map(self._score, batches(documents)):
                yield from scores.sentences()

    def explain(self, texts: Iterable[str | Document] | str | Document) -> list[Explanation]:
        """As `predict`, with the reasons for each rating."""
        return [
            explanation
            for documents in batches(watch_language(as_documents(texts), self._parser.language))
            for explanation in explain_scores(self, self._score(documents))
        ]

    def learned(self) -> list[LearnedPhrase]:
        """The words and phrases that the model learned from its corpus."""
        return learned_phrases(self._experts, self._combiner.weights)

    def save(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the model as JSON and plain arrays, for `load`."""
        from opinionkit.storage.models import save_model

        save_model(self, Path(folder), overwrite)

    def _score(self, documents: Sequence[Document]) -> Scores:
        return self._rate(Part(documents, self._parser.parse(documents)))

    def _rate(self, part: Part) -> Scores:
        evidence = gather(self._experts, self.config.model.bigrams, part.reviews())
        return self._combiner.rate(part, Observations.of([part], evidence))
