"""Tags over the tokens of a sentence, and how they nest."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from opinionkit.analysis.text import Sentence
from opinionkit_corpora import OpinionSpan, OpinionTag

MAX_DEPTH = 20
"""A segment deeper than this is left out, and what it holds goes to the one around it."""

_ORDER = (OpinionTag.SEGMENT, OpinionTag.HOLDER, OpinionTag.OPERATOR, OpinionTag.KEYWORD)
"""Of tags over the same tokens, the earlier holds the later."""


@dataclass
class Mark:
    """A tag over `tokens[start:end]`."""

    tag: OpinionTag
    start: int
    end: int
    type: str
    children: list["Mark"] = field(default_factory=list)


def nest(marks: Iterable[Mark], sentence: Sentence) -> tuple[OpinionSpan, ...]:
    """The marks as a tree that the scheme allows. One that crosses another's end is cut there."""
    top = Mark(OpinionTag.SENTENCE, 0, len(sentence), "")
    around = [top]
    for mark in sorted(marks, key=lambda mark: (mark.start, -mark.end, _ORDER.index(mark.tag))):
        while around[-1].end <= mark.start:
            around.pop()
        parent = around[-1]
        if _may_hold(parent.tag, mark.tag, len(around)):
            mark.end = min(mark.end, parent.end)
            parent.children.append(mark)
            around.append(mark)
    return tuple(_span(mark, sentence) for mark in top.children)


def _may_hold(outer: OpinionTag, inner: OpinionTag, depth: int) -> bool:
    if inner is OpinionTag.KEYWORD:
        return outer is not OpinionTag.KEYWORD
    if inner is OpinionTag.SEGMENT:
        return outer in (OpinionTag.SENTENCE, OpinionTag.SEGMENT) and depth <= MAX_DEPTH
    return outer is OpinionTag.SEGMENT


def _span(mark: Mark, sentence: Sentence) -> OpinionSpan:
    start = sentence[mark.start].start
    end = sentence[mark.end - 1].end if mark.end > mark.start else start
    children = tuple(_span(child, sentence) for child in mark.children)
    return OpinionSpan(mark.tag, sentence.start + start, sentence.start + end, mark.type, children)
