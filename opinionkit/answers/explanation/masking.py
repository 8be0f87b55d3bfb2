"""Which words moved an expert that rates only whole sentences, found by hiding each in turn."""

from dataclasses import replace
from typing import NamedTuple

from opinionkit.engine.asking import Reply
from opinionkit.engine.findings import Finding
from opinionkit.plugin.interfaces.plugin import Expert
from opinionkit.text.sentence import Sentence, Token

_MAX_TOKENS = 200
"""The work grows with the square of a sentence's length."""
_LEAST_EFFECT = 0.2
_STRONGEST = 4
_MASK = "_"


class WordEffect(NamedTuple):
    """What one word of a sentence did to an expert's verdict."""

    expert: str
    text: str
    span: tuple[int, int]
    """Offsets in the sentence's text."""
    effect: float
    """The expert's verdict with the word, less its verdict without."""


def word_effects(expert: Expert, finding: Finding, sentence: Sentence) -> list[WordEffect]:
    """The strongest few. There are none if the expert's own phrases name the words."""
    if not isinstance(finding.verdict, float) or not 1 < len(sentence) <= _MAX_TOKENS:
        return []
    if not all(phrase.whole for phrase in finding.phrases):
        return []
    words = [token for token in sentence if token.pos != "PUNCT"]
    masked = [_masked(sentence, word) for word in words]
    verdicts = Reply.of(finding.expert, expert, masked).verdicts
    effects = [
        WordEffect(finding.expert, word.text, (word.start, word.end), finding.verdict - verdict)
        for word, verdict in zip(words, verdicts, strict=True)
        if isinstance(verdict, float) and abs(finding.verdict - verdict) >= _LEAST_EFFECT
    ]
    return sorted(effects, key=lambda each: -abs(each.effect))[:_STRONGEST]


def _masked(sentence: Sentence, word: Token) -> Sentence:
    """A blank stands in the word's place, so that the offsets and the parse still hold."""
    blank = word._replace(text=_MASK, norm=_MASK, lemma=_MASK)
    text = sentence.text[: word.start].ljust(word.end) + sentence.text[word.end :]
    return replace(
        sentence, text=text, tokens=(*sentence[: word.i], blank, *sentence[word.i + 1 :])
    )
