"""An analysed corpus, held in parts that can be sent to workers."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from opinionkit.base.progress import with_progress
from opinionkit.base.scale import document_polarity, document_rating
from opinionkit.base.workers import Workers
from opinionkit.text.identifying import identified
from opinionkit.text.language import Language, load_language
from opinionkit.text.needs import Needs
from opinionkit.text.parsing import Parser
from opinionkit.text.pipeline import Pipeline
from opinionkit.text.sentence import Header, Review, Sentence
from opinionkit.text.shard import Shard
from opinionkit_corpora import Document, Polarity, read_documents

R = TypeVar("R")

_PART_LENGTH = 250_000
"""About how many characters a part holds: a second or two of parsing."""

_MAX_CLASS_WEIGHT = 10.0
"""So that a handful of negative reviews cannot stand for a third of a large corpus."""


def batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Group documents into parts.

    Their text decides where a part ends, so an edit or an added file leaves the other parts,
    and with them their cached parses, as they were.
    """
    batch: list[Document] = []
    length = 0
    for document in documents:
        batch.append(document)
        size = len(document.text) + 20
        length += size
        draw = zlib.crc32(document.text.encode(errors="replace")) / 2**32
        if length > 2 * _PART_LENGTH or (
            length > _PART_LENGTH / 2 and draw < 2 * size / _PART_LENGTH
        ):
            yield batch
            batch, length = [], 0
    if batch:
        yield batch


@dataclass(frozen=True)
class Part:
    documents: Sequence[Document]
    shard: Shard
    requested: bool = True
    class_weights: Mapping[Polarity | None, float] | None = None

    def reviews(self) -> list[Review]:
        parses = zip(self.shard.spans.tolist(), self.shard.sentence_tokens(), strict=True)
        reviews = []
        for document, count in zip(self.documents, self.shard.sentence_counts, strict=True):
            text, title, metadata = document.text, document.title, document.metadata
            header = Header(
                document.id,
                title,
                document.product,
                document.date,
                document.topic,
                metadata,
                document.sections,
                document.language,
            )
            sentences: list[Sentence] = []
            for index in range(count):
                (start, end), tokens = next(parses)
                sentences.append(
                    Sentence(
                        text[start:end],
                        tokens,
                        index,
                        start,
                        end,
                        text,
                        sentences,
                        self.requested,
                        header,
                    )
                )
            rating, polarity = document_rating(document), document_polarity(document)
            weight = self.class_weights[polarity] if self.class_weights else 1.0
            reviews.append(
                Review(document.id, text, title, rating, polarity, weight, sentences, header)
            )
        return reviews


class Corpus:
    """Analysed reviews. Iterate over it, or let `map` spread a pass over all cores."""

    def __init__(
        self, parts: Sequence[Part], language: Language, workers: Workers, seed: int = 0
    ) -> None:
        self._parts = parts
        self.language = language
        self.workers = workers
        self.seed = seed
        """For plugins that draw samples."""

    def __len__(self) -> int:
        return sum(len(part.documents) for part in self._parts)

    def __iter__(self) -> Iterator[Review]:
        for part in self._parts:
            yield from part.reviews()

    @property
    def sentence_count(self) -> int:
        """The number of sentences in all reviews."""
        return sum(len(part.shard.spans) for part in self._parts)

    def sentences(self) -> Iterator[Sentence]:
        """Every sentence, in the order of a similarity graph's rows."""
        for review in self:
            yield from review.sentences

    def map(
        self, function: Callable[[Sequence[Review]], R], description: str = "Learning"
    ) -> Iterator[R]:
        """Call `function` on the reviews, a few hundred at a time, and yield results in order.

        It may run in another process, so it must return what it finds and change nothing.
        """
        results = self.workers.map(partial(_on_reviews, function), self._parts)
        return with_progress(results, description, len(self._parts))


def _on_reviews(function: Callable[[Sequence[Review]], R], part: Part) -> R:
    return function(part.reviews())


def parse_parts(
    documents: Sequence[Document], parser: Parser, workers: Workers, requested: bool = True
) -> list[Part]:
    groups = list(batches(documents))
    shards = parser.parse_all(groups, workers)
    return [Part(group, shard, requested) for group, shard in zip(groups, shards, strict=True)]


def balanced(parts: Sequence[Part]) -> list[Part]:
    """The parts, weighted so that each polarity of review counts the same in all."""
    counts = Counter(document_polarity(d) for part in parts for d in part.documents)
    del counts[None]
    largest = max(counts.values(), default=1)
    ratios = {polarity: min(largest / n, _MAX_CLASS_WEIGHT) for polarity, n in counts.items()}
    total = sum(ratios[polarity] * n for polarity, n in counts.items())
    weights = {polarity: ratio * counts.total() / total for polarity, ratio in ratios.items()}
    return [replace(part, class_weights={**weights, None: 1.0}) for part in parts]


def sentence_counts(parts: Sequence[Part]) -> NDArray[np.int32]:
    """How many sentences each document has."""
    return np.concatenate([np.zeros(0, np.int32), *(part.shard.sentence_counts for part in parts)])


def analyse(
    documents: Iterable[Document | str],
    language: str = "en",
    *,
    cache: bool = False,
    needs: Needs = "parse",
) -> Corpus:
    """Split texts or documents and analyse them as far as `needs`, to try a plugin on them."""
    chosen = load_language(language)
    parser = Parser(chosen, Pipeline.of(chosen, ""), cache, needs)
    workers = Workers()
    parts = parse_parts([identified(it, chosen) for it in as_documents(documents)], parser, workers)
    return Corpus(balanced(parts), chosen, workers)


def as_documents(items: Iterable[Document | str] | Document | str) -> Iterator[Document]:
    """Documents as they are, and each text as a document whose id counts from 1."""
    for number, item in enumerate(_reviews_in(items), 1):
        if not isinstance(item, Document | str):
            raise TypeError(f"Item {number} is a {type(item).__name__}; give a str or a Document.")
        yield Document(str(number), item) if isinstance(item, str) else item


def _reviews_in(items: Any) -> Any:
    """Iterating over a text would give its letters, and over a table the names of its columns."""
    if isinstance(items, Document | str):
        return [items]
    if isinstance(items, Mapping):
        raise TypeError("A mapping was given. Give its texts as a list, or make a pandas frame.")
    if hasattr(items, "columns"):
        return read_documents(items)
    if hasattr(items, "notna"):  # A pandas series, in which a gap is a review with no text.
        items = items.astype(object).where(items.notna(), "")
    return items
