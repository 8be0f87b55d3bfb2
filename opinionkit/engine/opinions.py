"""The opinions among the experts' phrases, as arrays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from opinionkit.base.scale import BOUNDARY, MAX_RATING, SIGNS, TYPICAL_RATING, Floats
from opinionkit.config.themes import Theme
from opinionkit.engine.asking import Reply
from opinionkit.engine.targets import Target, TargetFinder
from opinionkit.plugin.calling.blame import BadResultError, blame
from opinionkit.plugin.interfaces.phrase import Phrase, offsets
from opinionkit.text.sentence import Sentence

ROW = np.dtype(
    [
        ("sentence", np.int32),
        ("term", np.int32, 2),
        ("phrase", np.int32, 2),
        ("rating", np.float32),
        ("parsed", np.bool_),
        ("turned", np.bool_),
        ("clarity", np.float32),
        ("theme", np.int32),
        ("fit", np.float32),
    ]
)
"""`term` and `phrase` are offsets in the sentence, with 0 and 0 for an implied term. `parsed` marks
a target that the parse gave, and `turned` an opinion that took its side from its sentence. `theme`
is -1 where none fits. `clarity` is the cosine of the expert's own meaning to its nearest heading,
and `fit` that of the opinion to its theme's name."""
NO_THEME = -1

Rows: TypeAlias = NDArray[np.void]
Vectors: TypeAlias = NDArray[np.float32]
_Flags: TypeAlias = NDArray[np.bool_]

_MAX_WORDS = 6
"""The parse finds no target for a longer phrase."""
_MAX_TEXT_LENGTH = 80
_DOUBTED = 0.2
"""A sentence with less than this probability of a side has no opinion of that side alone."""


@dataclass(frozen=True)
class Opinions:
    """A row for each, in the order of the sentences."""

    rows: Rows
    about: NDArray[np.object_]
    """The name of each one's target, in lower case. It may be empty."""
    said: NDArray[np.object_]
    """The words of each one's phrase, in lower case."""
    meanings: NDArray[np.int8]
    """The direction of each one's meaning. It has no columns where nothing gives meanings."""
    requests: _Flags
    """For each sentence, whether it asks for something."""
    themes: tuple[Theme, ...] = ()

    @classmethod
    def none(cls, sentence_count: int) -> Self:
        texts = np.zeros(0, object)
        requests = np.zeros(sentence_count, bool)
        return cls(np.zeros(0, ROW), texts, texts, np.zeros((0, 0), np.int8), requests)

    @classmethod
    def of(cls, reply: Reply, finder: TargetFinder) -> Self:
        """From the sentences that somebody will read."""
        found = [it for it in zip(reply.sentences, reply.phrases, strict=True) if it[0].requested]
        rows, about, said, meanings = [], [], [], []
        with blame(f"expert '{reply.expert}'", "in its opinions"):
            for number, (sentence, phrases) in enumerate(found):
                for phrase, rating, (term, name) in _opinions(sentence, phrases, finder):
                    stretches = offsets([*phrase.negators, *phrase.tokens] or phrase.span)
                    start, end = span = stretches[0][0], stretches[-1][1]
                    rows.append(
                        (number, term, span, rating, phrase.target is None, 0, 0, NO_THEME, 0)
                    )
                    about.append(_wording(name))
                    said.append(_wording(sentence.text[start:end]))
                    meanings.append(phrase.meaning)
            requests = np.array([any(it.request for it in phrases) for _, phrases in found], bool)
            texts = np.array(about, object), np.array(said, object)
            return cls(np.array(rows, ROW), *texts, _matrix(meanings), requests)

    @classmethod
    def stack(cls, blocks: Sequence[Self]) -> Self:
        """Of successive sentences."""
        firsts = np.cumsum([0, *(len(block.requests) for block in blocks)])[:-1]
        joined = cls.joined(blocks, np.concatenate([block.requests for block in blocks]))
        joined.rows["sentence"] += np.repeat(firsts, [len(block.rows) for block in blocks])
        return joined

    @classmethod
    def joined(cls, blocks: Sequence[Self], requests: _Flags) -> Self:
        width = max(block.meanings.shape[1] for block in blocks)
        return cls(
            np.concatenate([block.rows for block in blocks]),
            np.concatenate([block.about for block in blocks]),
            np.concatenate([block.said for block in blocks]),
            np.concatenate([block.widened(width) for block in blocks]),
            requests,
        )

    def widened(self, width: int) -> NDArray[np.int8]:
        """The meanings, or zeros if they are of another width."""
        fits = self.meanings.shape[1] == width
        return self.meanings if fits else np.zeros((len(self.rows), width), np.int8)

    def take(self, chosen: NDArray[Any] | slice) -> Self:
        return replace(
            self,
            rows=self.rows[chosen],
            about=self.about[chosen],
            said=self.said[chosen],
            meanings=self.meanings[chosen],
        )

    def in_sentences(self, chosen: slice) -> Self:
        """With those sentences numbered anew."""
        inside = np.arange(*np.searchsorted(self.rows["sentence"], [chosen.start, chosen.stop]))
        own = replace(self.take(inside), requests=self.requests[chosen])
        own.rows["sentence"] -= chosen.start
        return own

    def agreeing(self, ratings: Floats, probabilities: Floats) -> Self:
        """Where all of a sentence's opinions take one side, the sentence's own result prevails.

        It has weighed the stars, the context and any label, which no single phrase has.
        """
        sentences, rows = self.rows["sentence"], self.rows.copy()
        sides = np.sign(rows["rating"]).astype(np.intp)
        balance = np.bincount(sentences, sides, len(ratings))
        one_sided = (np.abs(balance) == np.bincount(sentences, minlength=len(ratings)))[sentences]
        signs = (probabilities.argmax(axis=1) - 1)[sentences]
        rows["turned"] = turned = one_sided & (signs == -sides)
        strengths = np.maximum(np.abs(ratings[sentences]), BOUNDARY)
        rows["rating"][turned] = (signs * strengths)[turned]
        doubted = one_sided & (signs == 0) & (probabilities[sentences, sides + 1] < _DOUBTED)
        return replace(self, rows=rows).take(~doubted | self.requests[sentences])


def pooled(given: Sequence[Opinions], sentence_count: int) -> Opinions:
    """Of several experts. The first to judge a target in a sentence speaks for all.

    Targets from the parse count only in a sentence for which no expert named one.
    """
    requests = np.any([np.zeros(sentence_count, bool), *(it.requests for it in given)], axis=0)
    joined = Opinions.joined([Opinions.none(0), *given], requests)
    rows, experts = joined.rows, np.repeat(np.arange(len(given)), [len(it.rows) for it in given])
    named = np.isin(rows["sentence"], rows["sentence"][~rows["parsed"]])
    terms = np.where(rows["parsed"], -1, rows["term"][:, 1])
    places = (rows["sentence"].astype(np.int64) << 32) + terms
    _, firsts, place = np.unique(places, return_index=True, return_inverse=True)
    kept = np.flatnonzero((experts == experts[firsts][place]) & (named != rows["parsed"]))
    return joined.take(kept[np.argsort(rows["sentence"][kept], kind="stable")])


def packed(vectors: NDArray[Any]) -> NDArray[np.int8]:
    largest = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-9)
    return np.asarray(np.rint(vectors * (127 / largest)), np.int8)


def unit(vectors: NDArray[Any]) -> Vectors:
    """Each row at length one, unless it is zero."""
    floats = vectors.astype(np.float32)
    floats /= np.linalg.norm(floats, axis=1, keepdims=True).clip(1e-9)
    return floats


def _opinions(
    sentence: Sentence, phrases: Sequence[Phrase], finder: TargetFinder
) -> Iterator[tuple[Phrase, float, Target]]:
    for phrase in phrases:
        rating = phrase.rating
        if phrase.target is not None:
            if rating is None and phrase.polarity:
                rating = TYPICAL_RATING * SIGNS[phrase.polarity]
            targets = _named_targets(sentence, phrase.target)
        elif rating and phrase.span is not sentence and 0 < len(phrase.tokens) <= _MAX_WORDS:
            targets = finder(sentence, phrase.tokens, bool(phrase.negators))
        else:
            continue
        for target in targets if rating else ():
            yield phrase, min(max(rating or 0, -MAX_RATING), MAX_RATING), target


def _named_targets(sentence: Sentence, target: Any) -> list[Target]:
    text = sentence.text
    if isinstance(target, str):
        return [Target((0, 0), target)]
    stretches = offsets(target)
    if not all(start < end <= len(text) for start, end in stretches):
        raise BadResultError(f"a phrase's target is empty, or ends past the end of {text!r:.80}.")
    return [Target(it, text[slice(*it)]) for it in stretches] or [Target((0, 0), "")]


def _wording(text: str) -> str:
    return " ".join(text[:_MAX_TEXT_LENGTH].lower().split())


def _matrix(meanings: Sequence[Any]) -> NDArray[np.int8]:
    width = next((len(it) for it in meanings if it is not None), 0)
    zeros = np.zeros(width, np.float32)
    vectors = np.array([zeros if it is None else it for it in meanings], np.float32)
    if not np.isfinite(vectors).all():
        raise BadResultError("a phrase's meaning is not finite.")
    return packed(vectors.reshape(len(meanings), width))
