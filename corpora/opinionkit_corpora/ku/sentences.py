"""The sentences of a tagged document, and the polarity that its tags give them."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace

from opinionkit_corpora.records import OpinionSpan, OpinionTag, SentenceSpan

_ABBREVIATIONS = ("Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Sen", "Rep", "Gov", "Gen", "vs", "[A-Z]")
_NOT_ABBREVIATED = "".join(rf"(?<!\b{word})" for word in _ABBREVIATIONS)
_SENTENCE_END = re.compile(
    rf"(?:{_NOT_ABBREVIATED}\.|[!?])[\"'”’)\]]{{0,4}}(?=\s++[^a-z])|[。！？]+[」』”）]*|\n\n"
)
_WORD_CHARACTER = re.compile(r"\w")


def tagged(opinions: Iterable[OpinionSpan], tag: OpinionTag) -> list[OpinionSpan]:
    """Return the spans of one tag, at any depth, in the order of the text."""
    return [span for outer in opinions for span in outer.walk() if span.tag is tag]


def sentences_from_tags(
    text: str, opinions: Iterable[OpinionSpan]
) -> tuple[SentenceSpan, ...] | None:
    """Make a sentence of each SEN_ATTITUDE, and unlabelled ones of the text between them."""
    attitudes = [span for span in tagged(opinions, OpinionTag.SENTENCE) if span.start < span.end]
    if not attitudes:
        return None
    sentences: list[SentenceSpan] = []
    position = 0
    for span in attitudes:
        sentences += split_sentences(text, position, span.start)
        sentences.append(SentenceSpan(span.start, span.end, span.polarity))
        position = span.end
    return (*sentences, *split_sentences(text, position, len(text)))


def split_sentences(text: str, start: int, end: int) -> Iterator[SentenceSpan]:
    """Split part of a text at its punctuation. Pieces without a word are not sentences."""
    for stop in [*(match.end() for match in _SENTENCE_END.finditer(text, start, end)), end]:
        piece = text[start:stop]
        if _WORD_CHARACTER.search(piece):
            yield SentenceSpan(stop - len(piece.lstrip()), start + len(piece.rstrip()))
        start = stop


def with_tagged_polarity(
    sentences: Iterable[SentenceSpan], opinions: Iterable[OpinionSpan]
) -> Iterator[SentenceSpan]:
    """Give each sentence the polarity of the SEN_ATTITUDE over its middle, or none."""
    attitudes = tagged(opinions, OpinionTag.SENTENCE)
    starts = [span.start for span in attitudes]
    for sentence in sentences:
        middle = (sentence.start + sentence.end) // 2
        index = bisect_right(starts, middle) - 1
        covered = index >= 0 and middle < attitudes[index].end
        yield replace(sentence, polarity=attitudes[index].polarity if covered else None)
