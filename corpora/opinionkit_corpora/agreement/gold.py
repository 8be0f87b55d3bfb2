"""The gold standard that the annotators' votes make."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from opinionkit_corpora.agreement.alignment import Annotations, Copy, aligned
from opinionkit_corpora.agreement.items import (
    CLASS_OF_POLARITY,
    NO_OPINION,
    Item,
    items_by_level,
    majority,
)
from opinionkit_corpora.records import Document, OpinionSpan, OpinionTag, Polarity, SentenceSpan
from opinionkit_corpora.report import log

_TYPES = {"positive": "POS", "neutral": "NEU", "negative": "NEG"}
_POLARITY_OF_CLASS = {name: polarity for polarity, name in CLASS_OF_POLARITY.items()}
_POLARITY_OF_CLASS[NO_OPINION] = Polarity.OTHER
_Decision = tuple[int, int, str | None]
"""An item's offsets in the first annotator's text, and its class unless it is dropped."""


def gold_standard(annotations: Annotations, *, strict: bool = False) -> list[Document]:
    """Return the documents with the majority's classes, or with `strict` only unanimous ones.

    Opinions become Ku's tags. A sentence or document with no opinion has the polarity `other`
    and no tag. One that is dropped has no polarity.
    """
    _, documents = aligned(annotations)
    decisions: dict[str, list[list[_Decision]]] = {}
    for level, items in items_by_level(documents).items():
        decisions[level] = [
            [_decide(item, copies[0], strict) for item in found]
            for copies, found in zip(documents, items, strict=True)
        ]
        classes = [gold for found in decisions[level] for *_, gold in found]
        dropped = classes.count(None)
        log.info("At %s level: %d kept, %d dropped", level, len(classes) - dropped, dropped)
    return [
        _gold(copies[0].document, {level: found[number] for level, found in decisions.items()})
        for number, copies in enumerate(documents)
    ]


def _decide(item: Item, copy: Copy, strict: bool) -> _Decision:
    gold = majority(item.votes, strict=strict)
    if item.start == item.end:
        return 0, 0, gold
    return copy.offsets[item.start], copy.offsets[item.end - 1] + 1, gold


def _gold(document: Document, decisions: dict[str, list[_Decision]]) -> Document:
    keywords = deque(_spans(OpinionTag.KEYWORD, decisions.get("word", [])))
    opinions: list[OpinionSpan] = []
    for attitude in _spans(OpinionTag.SENTENCE, decisions.get("sentence", [])):
        inside = []
        while keywords and keywords[0].start < attitude.end:
            keyword = keywords.popleft()
            if keyword.start < attitude.start:
                opinions.append(replace(keyword, end=min(keyword.end, attitude.start)))
            else:
                inside.append(replace(keyword, end=min(keyword.end, attitude.end)))
        opinions.append(replace(attitude, children=tuple(inside)))
    opinions += keywords

    polarity = None
    for _, _, gold in decisions.get("document", []):
        polarity = _POLARITY_OF_CLASS[gold] if gold else None
        if gold in _TYPES:
            size = len(document.text)
            opinions = [OpinionSpan(OpinionTag.DOCUMENT, 0, size, _TYPES[gold], tuple(opinions))]

    known = {(span.start, span.end): span for span in document.sentences or ()}
    sentences = tuple(
        replace(
            known.get((start, end), SentenceSpan(start, end)),
            polarity=_POLARITY_OF_CLASS[gold] if gold else None,
        )
        for start, end, gold in decisions.get("sentence", [])
    )
    return replace(
        document, polarity=polarity, sentences=sentences or None, opinions=tuple(opinions)
    )


def _spans(tag: OpinionTag, decisions: list[_Decision]) -> Iterator[OpinionSpan]:
    for start, end, gold in decisions:
        if gold in _TYPES:
            yield OpinionSpan(tag, start, end, _TYPES[gold])
