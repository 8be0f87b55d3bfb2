"""A fitted model, which rates new text."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from opinionkit.analysis.corpus import Part, as_documents, batches
from opinionkit.analysis.parsing import Parser
from opinionkit.config.schema import Config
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
        for scores in self._workers.map(self._score, batches(as_documents(texts))):
            yield from scores.sentences()

    def save(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the model as JSON and plain arrays, for `load`."""
        from opinionkit.storage.models import save_model

        save_model(self, Path(folder), overwrite)

    def _score(self, documents: Sequence[Document]) -> Scores:
        part = Part(documents, self._parser.parse(documents))
        evidence = gather(self._experts, self.config.model.bigrams, part.reviews())
        return self._combiner.rate(part, Observations.of([part], evidence))
