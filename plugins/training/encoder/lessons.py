"""Examples as tensors, and the loss of a network on them."""

import random
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch.nn import functional

from opinionkit_plugins.experts.encoder import layout
from training.examples import MIXED, Example, Span

MAX_TOKENS = 72
_UNLABELLED = -100
SIDES = torch.tensor([0, 0, 0, 1, 2, 2, 2, 1])
"""Negative, other or positive, for each column of `layout.GRADE`."""
_OPINION_SIDES = torch.tensor([0, 0, 0, 1, 1, 1])


class TokenOpinion(NamedTuple):
    term: range
    phrase: range
    """Either is empty where it is not marked."""
    grade: int
    theme: Any


class Lesson(NamedTuple):
    ids: list[int]
    grade: int
    request: float
    terms: list[int]
    phrases: list[int]
    opinions: list[TokenOpinion]


def lessons(examples: Sequence[Example], tokenizer: Any, meaning_of: Any = None) -> list[Lesson]:
    """`meaning_of` gives the vector of a theme's name."""
    encodings = tokenizer.encode_batch([example.text for example in examples])
    return [
        _lesson(example, encoding, meaning_of)
        for example, encoding in zip(examples, encodings, strict=True)
        if len(encoding) <= MAX_TOKENS
    ]


def _lesson(example: Example, encoding: Any, meaning_of: Callable[[str], Any]) -> Lesson:
    offsets, size = encoding.offsets, len(encoding)

    def tokens(span: Span | None) -> range:
        inside = [i for i, (a, b) in enumerate(offsets) if span and a < span[1] and b > span[0]]
        return range(inside[0], inside[-1] + 1) if inside else range(0)

    def tags(spans: Sequence[range], labelled: bool) -> list[int]:
        tagged = [layout.OUTSIDE if labelled else _UNLABELLED] * size
        for span in filter(None, spans):
            tagged[span.start : span.stop] = [layout.BEGINS] + [layout.CONTINUES] * (len(span) - 1)
        return tagged

    opinions = [
        TokenOpinion(
            tokens(it.term),
            tokens(it.phrase),
            layout.OPINION_GRADES.index(it.grade),
            meaning_of(it.theme) if isinstance(it.theme, str) else it.theme,
        )
        for it in example.opinions or ()
    ]
    grades: Sequence[int | str | None] = (*layout.GRADES, MIXED)
    return Lesson(
        encoding.ids,
        _UNLABELLED if example.grade is None else grades.index(example.grade),
        _UNLABELLED if example.request is None else float(example.request),
        tags([it.term for it in opinions], example.opinions is not None),
        tags(
            [it.phrase for it in opinions],
            example.opinions is not None and example.grade is not None,
        ),
        opinions,
    )


def batches(some: Sequence[Lesson], size: int, seed: int) -> list[list[Lesson]]:
    """In random order, each of lessons of like length, so that little is padding."""
    chance = random.Random(seed)
    ordered = sorted(chance.sample(some, len(some)), key=lambda lesson: len(lesson.ids))
    found = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    return chance.sample(found, len(found))


def padded(rows: Sequence[list[int]], filler: int) -> Any:
    width = max(map(len, rows))
    return torch.tensor([row + [filler] * (width - len(row)) for row in rows])


def inputs(batch: Sequence[Lesson]) -> tuple[Any, Any]:
    ids = padded([lesson.ids for lesson in batch], -1)
    return ids.clamp(min=0), (ids >= 0).long()


def loss(sentences: Any, tokens: Any, batch: Sequence[Lesson]) -> Any:
    """For each sentence, so that a batch counts by how much of it is labelled."""
    total = _graded(sentences[:, layout.GRADE], [lesson.grade for lesson in batch], SIDES)
    asked = torch.tensor([lesson.request for lesson in batch], dtype=torch.float)
    known = asked != _UNLABELLED
    total += functional.binary_cross_entropy_with_logits(
        sentences[known, layout.REQUEST], asked[known], reduction="sum"
    )
    for columns, field, weight in ((layout.TERM, "terms", 0.25), (layout.PHRASE, "phrases", 0.1)):
        tags = padded([getattr(lesson, field) for lesson in batch], _UNLABELLED)
        logits = tokens[..., columns].transpose(1, 2)
        total += weight * functional.cross_entropy(logits, tags, reduction="sum")
    if any(lesson.opinions for lesson in batch):
        total += _opinion_loss(tokens, batch)
    return total / len(batch)


def _graded(logits: Any, grades: Sequence[int], sides: Any) -> Any:
    """The side counts for more than the exact grade, on which labellers agree less."""
    wanted = torch.tensor(grades, dtype=torch.long)
    known = wanted != _UNLABELLED
    logs, wanted = logits[known].log_softmax(-1), wanted[known]
    elsewhere = sides[None, :] != sides[wanted][:, None]
    exact = logs.gather(1, wanted[:, None]).sum()
    return -(0.5 * exact + logs.masked_fill(elsewhere, -1e4).logsumexp(-1).sum())


def _opinion_loss(tokens: Any, batch: Sequence[Lesson]) -> Any:
    rows = torch.tensor([row for row, lesson in enumerate(batch) for _ in lesson.opinions])
    opinions = [opinion for lesson in batch for opinion in lesson.opinions]
    term_spans, phrase_spans = (
        [getattr(it, kind) for it in opinions] for kind in ("term", "phrase")
    )
    terms, phrases = (_means(tokens[rows], spans) for spans in (term_spans, phrase_spans))

    total = 0.0
    for means, spans in ((terms, term_spans), (phrases, phrase_spans)):
        grades = [it.grade if s else _UNLABELLED for it, s in zip(opinions, spans, strict=True)]
        total += 0.2 * _graded(means[:, layout.OPINION_GRADE], grades, _OPINION_SIDES)

    linked = {(int(row), it.term, it.phrase) for row, it in zip(rows, opinions, strict=True)}
    same_sentence = (rows[:, None] == rows[None, :]).nonzero().tolist()
    if pairs := [(i, j) for i, j in same_sentence if term_spans[i] and phrase_spans[j]]:
        truth = [float((int(rows[i]), term_spans[i], phrase_spans[j]) in linked) for i, j in pairs]
        first, second = torch.tensor(pairs).T
        links = (terms[first, layout.AS_TERM] * phrases[second, layout.AS_PHRASE]).sum(-1)
        total += 0.1 * functional.binary_cross_entropy_with_logits(
            links, torch.tensor(truth), reduction="sum"
        )

    if themed := [i for i, it in enumerate(opinions) if it.theme is not None]:
        said = terms[themed, layout.TERM_THEME] + phrases[themed, layout.PHRASE_THEME]
        names = torch.stack([torch.as_tensor(opinions[i].theme) for i in themed])
        total += (1 - functional.cosine_similarity(said, names)).sum()
    return total


def _means(states: Any, spans: Sequence[range]) -> Any:
    """Over one span of each row, and zero for an empty one."""
    weights = torch.zeros(states.shape[:2])
    for row, span in enumerate(spans):
        weights[row, span.start : span.stop] = 1 / max(len(span), 1)
    return (weights[:, None, :] @ states)[:, 0]
