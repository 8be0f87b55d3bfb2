"""Asking each expert once about each sentence."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np

from opinionkit.engine.pooling import pool_features
from opinionkit.engine.word_features import WORD_FEATURES
from opinionkit.mem.evidence import Evidence, Verdicts
from opinionkit.mem.features import Features
from opinionkit.plugin.calling.experts import find_phrases, find_verdicts
from opinionkit.plugin.interfaces.phrase import Phrase
from opinionkit.plugin.interfaces.plugin import Expert
from opinionkit.text.language import Language
from opinionkit.text.sentence import Sentence
from opinionkit_corpora import Polarity

_SWAPPING = threading.RLock()
"""Threads may share a model, and with it its experts."""


@dataclass(frozen=True)
class Reply:
    """One expert's phrases and verdict for each of some sentences."""

    expert: str
    sentences: Sequence[Sentence]
    phrases: Sequence[Sequence[Phrase]]
    verdicts: Sequence[float | Polarity | None]

    @classmethod
    def of(cls, name: str, expert: Expert, sentences: Sequence[Sentence]) -> "Reply":
        phrases = find_phrases(name, expert, sentences)
        return cls(name, sentences, phrases, find_verdicts(name, expert, sentences, phrases))

    def evidence(self) -> Evidence:
        return Evidence(
            pool_features(self.expert, self.sentences, self.phrases),
            Verdicts.of(self.verdicts),
            np.array([_subjectivity(phrases) for phrases in self.phrases], float),
        )


def ask(experts: Mapping[str, Expert], sentences: Sequence[Sentence]) -> dict[str, Reply]:
    """An expert that builds on earlier ones gets their replies, and does not ask them again."""
    replies: dict[str, Reply] = {}
    for name, expert in experts.items():
        with _hearing(expert, replies) if expert.experts else nullcontext():
            replies[name] = Reply.of(name, expert, sentences)
    return replies


def gather(
    replies: Mapping[str, Reply],
    sources: Iterable[str],
    sentences: Sequence[Sentence],
    language: Language,
) -> dict[str, Evidence]:
    """Each expert's evidence, and that of the `sources` of word features, which give no verdict."""
    evidence = {name: reply.evidence() for name, reply in replies.items()}
    silence = Verdicts.of_signs(np.full(len(sentences), np.nan))
    for source in sources:
        features = Features.of(WORD_FEATURES[source](it, language) for it in sentences)
        evidence[source] = Evidence(features, silence, np.zeros(len(sentences)))
    return evidence


@contextmanager
def _hearing(expert: Expert, replies: Mapping[str, Reply]) -> Iterator[None]:
    with _SWAPPING:
        required = expert.experts
        expert.experts = {
            name: _repeating(it, replies[name]) if name in replies else it
            for name, it in required.items()
        }
        try:
            yield
        finally:
            expert.experts = required


def _repeating(expert: Expert, reply: Reply) -> Expert:
    """A twin of the expert that gives what it has already said."""
    said = dict(zip(reply.sentences, reply.phrases, strict=True))

    def phrases(sentence: Sentence) -> Iterable[Phrase]:
        return iter(said[sentence]) if sentence in said else expert.phrases(sentence)

    def batch(sentences: Sequence[Sentence]) -> Iterable[Iterable[Phrase]]:
        if all(map(said.__contains__, sentences)):
            return iter([said[sentence] for sentence in sentences])
        return expert.batch(sentences)

    twin: Any = object.__new__(type(expert))
    vars(twin).update(vars(expert), phrases=phrases, batch=batch)
    return twin  # type: ignore[no-any-return]


def _subjectivity(phrases: Sequence[Phrase]) -> float:
    given = [phrase.subjectivity for phrase in phrases if phrase.subjectivity is not None]
    return sum(given) / len(given) if given else 0.0
