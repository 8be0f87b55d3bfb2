"""The rating and polarity of sentences."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import copysign
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from opinionkit.base.scale import POLARITIES, Floats
from opinionkit.engine.opinions import Opinions
from opinionkit.mem.combiner import Rated
from opinionkit.mem.strength import STRENGTH
from opinionkit.text.corpus import Part, sentence_counts
from opinionkit_corpora import Document, Polarity

_DECIMALS, _OPINION_DECIMALS = 6, 3
_BLOCK = 4096


class Opinion(NamedTuple):
    """One of a sentence's opinions."""

    term: str | None
    """The words that name its target. With its offsets, None where that is only implied."""
    start: int | None
    """With `end`, offsets in the document's text."""
    end: int | None
    polarity: Polarity
    rating: float
    theme: str | None


class _Values(NamedTuple):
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


class SentenceResult(_Values):
    """One line of `sentences.jsonl`. It unpacks into its first ten values."""

    language: str | None = None
    """The ISO 639-1 code of its review."""
    request: bool = False
    """Whether the writer asks for a change or a feature."""
    opinions: Sequence[Opinion] = ()

    def to_json(self) -> str:
        """That line, without its end."""
        return json.dumps(self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        """All thirteen, as plain values by name."""
        opinions = [opinion._asdict() for opinion in self.opinions]
        return self._asdict() | {
            "language": self.language,
            "request": self.request,
            "opinions": opinions,
        }

    def _replace(self, /, **changes: Any) -> Self:
        changed = super()._replace(**changes)
        vars(changed).update(vars(self))
        return changed

    def __repr__(self) -> str:
        more = f"language={self.language!r}, request={self.request}, opinions={self.opinions}"
        return f"{super().__repr__()[:-1]}, {more})"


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
    opinions: Opinions

    @classmethod
    def of(cls, parts: Sequence[Part], rated: Rated, opinions: Opinions) -> "Scores":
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
            opinions.agreeing(rated.ratings[own], rated.probabilities[own]),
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

    def in_blocks(self) -> Iterator["Scores"]:
        """Of a few thousand documents each."""
        firsts = np.cumsum([0, *self.sentence_counts])
        for start in range(0, len(self.documents), _BLOCK):
            own = slice(start, min(start + _BLOCK, len(self.documents)))
            rows = slice(firsts[own.start], firsts[own.stop])
            yield Scores(
                self.documents[own],
                self.sentence_counts[own],
                self.spans[rows],
                self.ratings[rows],
                self.probabilities[rows],
                {name: parts[rows] for name, parts in self.contributions.items()},
                self.opinions.in_sentences(rows),
            )

    def by_document(self) -> Iterator[tuple[Document, list[SentenceResult]]]:
        sentences = self.sentences()
        for document, count in zip(self.documents, self.sentence_counts.tolist(), strict=True):
            yield document, list(islice(sentences, count))

    def sentences(self) -> Iterator[SentenceResult]:
        opinions = self.opinions
        themes = [*(theme.name for theme in opinions.themes), None]
        stated = _listed(
            opinions.rows["term"] + self.spans[opinions.rows["sentence"], :1],
            opinions.rows["rating"].astype(float).round(_OPINION_DECIMALS),
            opinions.rows["theme"],
        )
        rows = _listed(
            self.spans,
            self.rounded_ratings,
            self.signs,
            self.probabilities[:, ::-1].round(_DECIMALS),
            opinions.requests,
            np.bincount(opinions.rows["sentence"], minlength=len(self.spans)),
        )
        for document, count in zip(self.documents, self.sentence_counts.tolist(), strict=True):
            text = document.text
            for index, row in enumerate(islice(rows, count)):
                (start, end), rating, sign, shares, request, opinion_count = row
                place = document.id, index, start, end, text[start:end]
                result = SentenceResult(*place, rating, POLARITIES[sign], *shares)
                result.language, result.request = document.language, request
                result.opinions = [
                    _opinion(text, first, last, own, themes[theme])
                    for (first, last), own, theme in islice(stated, opinion_count)
                ]
                yield result

    def terms(self) -> list[str]:
        """Each opinion's term as it was typed, or nothing where it is implied."""
        sentences = self.opinions.rows["sentence"]
        owners = np.repeat(np.arange(len(self.documents)), self.sentence_counts)[sentences]
        spans = self.opinions.rows["term"] + self.spans[sentences, :1]
        return [self.documents[it].text[start:end] for it, (start, end) in _listed(owners, spans)]


def _opinion(text: str, start: int, end: int, rating: float, theme: str | None) -> Opinion:
    polarity = Polarity.NEGATIVE if copysign(1, rating) < 0 else Polarity.POSITIVE
    if start == end:
        return Opinion(None, None, None, polarity, rating, theme)
    return Opinion(text[start:end], start, end, polarity, rating, theme)


def _listed(*columns: NDArray[Any]) -> Iterator[tuple[Any, ...]]:
    """The rows as plain values, without holding them all."""
    for start in range(0, len(columns[0]), _BLOCK):
        yield from zip(*(it[start : start + _BLOCK].tolist() for it in columns), strict=True)
