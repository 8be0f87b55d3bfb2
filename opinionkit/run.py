"""A finished fit: its documents, the result for each sentence, and its model."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from opinionkit.analysis.corpus import Corpus, parse_parts
from opinionkit.aspects.extraction import find_mentions
from opinionkit.aspects.mentions import Mentions
from opinionkit.aspects.scope import Grouping, Index
from opinionkit.config.schema import Config
from opinionkit.errors import OpinionKitError, suggest
from opinionkit.explanation.explain import Explanation, explain_scores, scores_of
from opinionkit.model import Model
from opinionkit.report.page import render
from opinionkit.report.phrases import PhraseTable, phrase_table
from opinionkit.results import Scores, SentenceResult
from opinionkit.summary.summarize import Answer, Summary, answer, summarize
from opinionkit.tracking.periods import Period
from opinionkit.tracking.trend import Trend, track
from opinionkit_corpora import Document, atomic_output


@dataclass(frozen=True, repr=False)
class Run:
    """Get one from `fit` or `load_run`."""

    config: Config
    _scores: Scores
    record: Mapping[str, Any]
    """The seed, package versions and a hash of the input."""
    _get_model: Callable[[], Model]
    _get_corpus: Callable[[], Corpus]
    """The analysed documents. A stored run reads them from the cache, or parses them again."""
    _get_mentions: Callable[[], Mentions] | None = None
    _get_phrases: Callable[[], PhraseTable] | None = None
    """What a stored run kept, so that answers need no parse."""

    @cached_property
    def model(self) -> Model:
        return self._get_model()

    @property
    def documents(self) -> Sequence[Document]:
        return self._scores.documents

    def sentences(self) -> Iterator[SentenceResult]:
        """The result for each sentence, in input order."""
        return self._scores.sentences()

    def by_document(self) -> Iterator[tuple[Document, list[SentenceResult]]]:
        """Each document with its sentences. Unlike grouping by id, it survives repeated ids."""
        return self._scores.by_document()

    def explain(self, document: str, index: int | None = None) -> list[Explanation]:
        """The reasons for the ratings in the document with this id, or in one sentence of it."""
        scores = scores_of(self._scores, document)
        if index is not None and not 0 <= index < (count := scores.sentence_counts.max()):
            raise OpinionKitError(
                f"Document '{document}' has no sentence {index}. It has {count}, counted from 0."
            )
        explanations = explain_scores(self.model, scores)
        return [each for each in explanations if index in (None, each.sentence.index)]

    def groups(self, by: Grouping = "product") -> dict[str, int]:
        """Each product or topic with its number of reviews, the largest first."""
        if by not in self._index.groups:
            raise OpinionKitError(f"Cannot group by '{by}'. {suggest(by, self._index.groups)}")
        return {name: len(documents) for name, documents in self._index.groups[by].items()}

    def summarize(
        self,
        *,
        product: str | None = None,
        topic: str | None = None,
        top: int = 10,
        examples: int = 3,
    ) -> Summary:
        """The `top` aspects that are criticised and praised, each with example sentences."""
        return summarize(self._index.scope(product, topic), top, examples)

    def about(
        self,
        question: str,
        *,
        product: str | None = None,
        topic: str | None = None,
        examples: int = 3,
    ) -> Answer:
        """The balance of opinion on something, such as "battery life", and the evidence."""
        return answer(self._index.scope(product, topic), question, examples)

    def track(
        self,
        *,
        product: str | None = None,
        topic: str | None = None,
        aspect: str | None = None,
        period: Period | None = None,
        top: int = 10,
    ) -> Trend:
        """Opinion over time, and when each of the `top` complaints grew."""
        return track(self._index.scope(product, topic), aspect, period, top)

    def report(
        self, path: str | os.PathLike[str], *, product: str | None = None, topic: str | None = None
    ) -> None:
        """Write the report as one HTML file. `save` does so too."""
        page, _ = render(self._index.scope(product, topic), self._phrases, self.config)
        with atomic_output(path) as file:
            file.write(page)

    def save(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the run folder, whole or not at all."""
        from opinionkit.storage.runs import save_run

        save_run(self, Path(folder), overwrite)

    @cached_property
    def _index(self) -> Index:
        if self._get_mentions:
            return Index(self._scores, self._get_mentions())
        mentions = find_mentions(self._get_corpus(), self._scores, self.model._experts)
        return Index(self._scores, mentions)

    def _phrases(self, sentences: Sequence[int]) -> PhraseTable:
        index = self._index
        if not self._get_phrases:
            return phrase_table(self.model._experts, self._get_corpus(), index, sentences)
        phrases = self._get_phrases()
        if lacking := [row for row in sentences if row not in phrases]:
            parser, workers = self.model._parser, self.model._workers
            documents = [self.documents[n] for n in dict.fromkeys(index.document_of[lacking])]
            corpus = Corpus(parse_parts(documents, parser, workers), parser.language, workers)
            phrases |= phrase_table(self.model._experts, corpus, index, lacking)
        return phrases
