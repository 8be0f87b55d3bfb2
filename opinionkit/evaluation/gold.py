"""Reviews with gold sentences, as arrays with an entry for each sentence."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from opinionkit.base.errors import OpinionKitError, suggest
from opinionkit.base.scale import SIGNS, document_polarity
from opinionkit.evaluation.bootstrap import review_weights
from opinionkit_corpora import Document, Polarity, SentenceSpan

log = logging.getLogger(__name__)

Mask: TypeAlias = NDArray[np.bool_]

NO_DOMAIN = "all"
"""The domain of reviews that have no topic."""


def has_gold(document: Document) -> bool:
    return any(
        sentence.polarity is not None or sentence.rating is not None
        for sentence in document.sentences or ()
    )


def with_gold_sentences(documents: Sequence[Document]) -> Sequence[Document]:
    """Where no sentence has a label, as in a plain table, take each labelled text as one."""
    labelled = sum(document.polarity is not None for document in documents)
    if not labelled or any(map(has_gold, documents)):
        return documents
    log.info("Texts with a polarity, each scored as one sentence: %s.", f"{labelled:,}")
    # The label leaves the document, where a model would read it as the review's verdict.
    return [
        replace(one, polarity=None, sentences=(SentenceSpan(0, len(one.text), one.polarity),))
        if one.polarity is not None
        else one
        for one in documents
    ]


def sentence_texts(document: Document) -> list[str]:
    """The sentences that the corpus itself marks."""
    return [document.text[span.start : span.end] for span in document.sentences or ()]


def fingerprint(text: str) -> str:
    """What copies of a text share, whatever their letter case, spacing and punctuation."""
    return "".join(filter(str.isalnum, text.casefold())) or text


class Gold:
    """What the corpus says of each sentence. A review's topic is its domain."""

    def __init__(
        self, documents: Sequence[Document], domains: Iterable[str] = (), seed: int = 0
    ) -> None:
        self.documents = documents
        self._seed = seed
        self._topics = [document.topic or NO_DOMAIN for document in documents]
        counts = [len(document.sentences or ()) for document in documents]
        self.review = np.repeat(np.arange(len(documents)), counts)
        """The position of each sentence's review."""
        spans = [span for document in documents for span in document.sentences or ()]
        self.signs = _signs(span.polarity for span in spans)
        self.ratings = np.array([span.rating for span in spans], float)
        self.review_signs = _signs(map(document_polarity, documents))[self.review]
        topics = np.array(self._topics)[self.review]
        self.domains: dict[str, Mask] = {name: topics == name for name in self._chosen(domains)}
        """The sentences of each domain that is reported."""
        self.reported: Mask = np.isin(topics, list(self.domains))

    def __len__(self) -> int:
        return len(self.review)

    @cached_property
    def texts(self) -> list[str]:
        return [text for document in self.documents for text in sentence_texts(document)]

    @cached_property
    def weights(self) -> NDArray[np.float32]:
        """The resamples that every system is scored on, so that their scores can be paired."""
        return review_weights(self._topics, self._seed)

    def folds(self, count: int) -> NDArray[np.intp]:
        """Each sentence's fold: its review's position within its domain, modulo `count`."""
        earlier: Counter[str] = Counter()
        positions = []
        for topic in self._topics:
            positions.append(earlier[topic])
            earlier[topic] += 1
        return np.array(positions, np.intp)[self.review] % count

    def _chosen(self, domains: Iterable[str]) -> list[str]:
        known = list(dict.fromkeys(self._topics))
        chosen = []
        for name in [domains] if isinstance(domains, str) else domains:
            alike = [topic for topic in known if topic.casefold() == name.casefold()]
            if not alike:
                raise OpinionKitError(f"The gold has no domain '{name}'. {suggest(name, known)}")
            chosen += [name] if name in known else alike
        return chosen or known


def _signs(polarities: Iterable[Polarity | None]) -> NDArray[np.float64]:
    return np.array([polarity and SIGNS[polarity] for polarity in polarities], float)
