"""The rating and polarity of sentences."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from opinionkit.base.scale import POLARITIES, Floats
from opinionkit.mem.combiner import Rated
from opinionkit.mem.strength import STRENGTH
from opinionkit.text.corpus import Part, sentence_counts
from opinionkit_corpora import Document, Polarity

_DECIMALS = 6


class SentenceResult(NamedTuple):
    """One line of `sentences.jsonl`."""

    document: str
    """The id of its document."""
    index: int  # type: ignore[assignment]
    start: int
    end: int
    text: str
    rating: float
    """From -2, as for one star, to +2, as for five."""
    polarity: Polarity
    p_positive: float
    p_other: float
    p_negative: float

    def to_json(self) -> str:
        """That line, without its end."""
        return json.dumps(self._asdict())


@dataclass(frozen=True)
class Scores:
    """The results for some documents, as arrays with a row for each sentence."""

    documents: Sequence[Document]
    sentence_counts: NDArray[np.int32]
    spans: NDArray[np.int32]
    ratings: Floats
    probabilities: Floats
    """Of negative, other and positive."""
    contributions: dict[str, Floats]
    """The parts of each rating, by where they came from."""

    @classmethod
    def of(cls, parts: Sequence[Part], rated: Rated) -> "Scores":
        """The scores of `parts`, whose sentences come first in the arrays."""
        spans = np.concatenate([part.shard.spans for part in parts])
        own = slice(len(spans))
        return cls(
            [document for part in parts for document in part.documents],
            sentence_counts(parts),
            spans,
            rated.ratings[own],
            rated.probabilities[own],
            {name: share[own] for name, share in rated.contributions.items()},
        )

    @property
    def signs(self) -> NDArray[np.intp]:
        """The most probable polarity, as -1, 0 or +1."""
        signs: NDArray[np.intp] = self.probabilities.argmax(axis=1) - 1
        return signs

    @property
    def rounded_ratings(self) -> Floats:
        """As users get them."""
        return self.ratings.round(_DECIMALS)

    @property
    def hidden_ratings(self) -> Floats:
        """The sum of the evidence, which the polarities were read from."""
        return self.ratings - self.contributions.get(STRENGTH, 0.0)

    def by_document(self) -> Iterator[tuple[Document, list[SentenceResult]]]:
        signs = self.signs
        ratings = self.rounded_ratings
        probabilities = self.probabilities[:, ::-1].round(_DECIMALS)
        ends = np.cumsum(self.sentence_counts).tolist()
        for document, count, last in zip(self.documents, self.sentence_counts, ends, strict=True):
            own = slice(last - count, last)
            columns = (
                column[own].tolist() for column in (self.spans, ratings, signs, probabilities)
            )
            yield (
                document,
                [
                    SentenceResult(
                        document.id,
                        index,
                        start,
                        end,
                        document.text[start:end],
                        rating,
                        POLARITIES[sign],
                        *shares,
                    )
                    for index, ((start, end), rating, sign, shares) in enumerate(
                        zip(*columns, strict=True)
                    )
                ],
            )

    def sentences(self) -> Iterator[SentenceResult]:
        for _, sentences in self.by_document():
            yield from sentences
