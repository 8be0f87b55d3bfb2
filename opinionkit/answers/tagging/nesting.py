"""Tags over the tokens of a sentence, and how they nest."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from opinionkit.text.sentence import Sentence
from opinionkit_corpora import OpinionSpan, OpinionTag

MAX_DEPTH = 20
"""A segment deeper than this is left out, and what it holds goes to the one around it."""

_ORDER = (OpinionTag.SEGMENT, OpinionTag.HOLDER, OpinionTag.OPERATOR, OpinionTag.KEYWORD)
"""Of tags over the same tokens, the earlier holds the later."""


@dataclass
class TokenTag:
    """A tag over `tokens[start:end]`."""

    tag: OpinionTag
    start: int
    end: int
    type: str
    children: list["TokenTag"] = field(default_factory=list)


def nest(tags: Iterable[TokenTag], sentence: Sentence) -> tuple[OpinionSpan, ...]:
    """The tags as a tree that the scheme allows. One that crosses another's end is cut there."""
    top = TokenTag(OpinionTag.SENTENCE, 0, len(sentence), "")
    around = [top]
    for each in sorted(tags, key=lambda each: (each.start, -each.end, _ORDER.index(each.tag))):
        while around[-1].end <= each.start:
            around.pop()
        parent = around[-1]
        if _may_hold(parent.tag, each.tag, len(around)):
            each.end = min(each.end, parent.end)
            parent.children.append(each)
            around.append(each)
    return tuple(_span(each, sentence) for each in top.children)


def _may_hold(outer: OpinionTag, inner: OpinionTag, depth: int) -> bool:
    if inner is OpinionTag.KEYWORD:
        return outer is not OpinionTag.KEYWORD
    if inner is OpinionTag.SEGMENT:
        return outer in (OpinionTag.SENTENCE, OpinionTag.SEGMENT) and depth <= MAX_DEPTH
    return outer is OpinionTag.SEGMENT


def _span(each: TokenTag, sentence: Sentence) -> OpinionSpan:
    start = sentence[each.start].start
    end = sentence[each.end - 1].end if each.end > each.start else start
    children = tuple(_span(child, sentence) for child in each.children)
    return OpinionSpan(each.tag, sentence.start + start, sentence.start + end, each.type, children)
