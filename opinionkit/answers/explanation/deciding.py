"""The words that decided a sentence's rating, whichever expert found them."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from opinionkit.answers.explanation.masking import WordEffect
from opinionkit.base.scale import SIGNS, TYPICAL_RATING
from opinionkit.engine.findings import Finding, FoundPhrase


class DecidingWords(NamedTuple):
    """Words of a sentence that carry an opinion."""

    text: str
    span: tuple[int, int]
    """Offsets in the sentence's text."""
    rating: float


def deciding_words(
    text: str,
    findings: Iterable[Finding],
    masked: Iterable[WordEffect],
    jargon: Mapping[str, float],
) -> list[DecidingWords]:
    """Where several experts rate the same words, the first is shown."""
    rated = [
        ((it.spans[0][0], it.spans[-1][1]), _rating(it))
        for finding in findings
        for it in finding.phrases
        if it.spans and not it.whole
    ]
    rated += [(word.span, word.effect) for word in masked]
    for word, effect in jargon.items():
        rated += [(it.span(), effect) for it in re.finditer(rf"(?i)\b{re.escape(word)}\b", text)]
    chosen: list[DecidingWords] = []
    for (start, end), rating in rated:
        if rating and all(end <= it.span[0] or start >= it.span[1] for it in chosen):
            chosen.append(DecidingWords(text[start:end], (start, end), rating))
    return sorted(chosen, key=lambda it: it.span)


def _rating(phrase: FoundPhrase) -> float:
    return phrase.rating or (TYPICAL_RATING * SIGNS[phrase.polarity] if phrase.polarity else 0.0)
