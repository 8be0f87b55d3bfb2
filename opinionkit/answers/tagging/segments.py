"""Deciding how far each reported opinion reaches, and so which segments nest."""

from collections.abc import Sequence

from opinionkit.answers.tagging.nesting import TokenTag
from opinionkit.answers.tagging.statements import Statement
from opinionkit.text.sentence import Token
from opinionkit_corpora import OpinionTag

_PRESERVED = "PSV"
_LOOK_BACK = 3
"""How far before a statement its coordinator may stand: "..., and that D disproves it"."""


def segment_tags(
    tokens: Sequence[Token], statements: Sequence[Statement], coordinators: frozenset[str]
) -> list[TokenTag]:
    """A segment for each statement, with its holder and operator.

    A statement lies within the one before, unless a coordinator sets it beside that one. With a
    comma too, it stands beside them all. This follows the words and not the tree, because the
    parser is at its weakest on which clauses a conjunction joins. What nobody is said to think is
    the writer's opinion, which has an implicit holder.
    """
    tags = []
    running: dict[int, TokenTag] = {}
    has_main = False
    for statement in sorted(statements, key=lambda statement: statement.start):
        holder, operator = statement.holder, statement.operator
        tags.append(TokenTag(OpinionTag.OPERATOR, operator.start, operator.stop, _PRESERVED))
        joint = _joint(tokens, statement.start, coordinators)
        if statement.continues is not None:
            while statement.continues in running and statement.continues != max(running):
                _close(running.popitem()[1], tokens, joint or statement.start)
            continue
        segment = TokenTag(
            OpinionTag.SEGMENT, statement.start, statement.end or len(tokens), _PRESERVED
        )
        if running and joint and joint > running[max(running)].start:
            pause = any(token.pos == "PUNCT" for token in tokens[joint - 1 : joint + 1])
            for _ in range(len(running) if pause else 1):
                _close(running.popitem()[1], tokens, joint)
        if statement.end is None:
            if running:
                _close(segment, tokens, segment.end)
            elif joint and not has_main:
                # "It is great, but Ann says ...".
                tags.append(_writers_segment(len(tokens)))
                _close(tags[-1], tokens, joint)
            elif not has_main:
                # As in Ku's figures, the segment takes in what leads up to the holder.
                segment.start = 0
            running[operator.start] = segment
        has_main |= statement.end is None or segment.end - segment.start == len(tokens)
        tags.append(segment)
        if holder:
            tags.append(TokenTag(OpinionTag.HOLDER, holder.start, holder.stop, "EXP"))
        else:
            segment.children.append(_implicit_holder(segment.start))
    return tags if has_main else [_writers_segment(len(tokens)), *tags]


def _writers_segment(end: int) -> TokenTag:
    return TokenTag(OpinionTag.SEGMENT, 0, end, _PRESERVED, [_implicit_holder(0)])


def _implicit_holder(position: int) -> TokenTag:
    return TokenTag(OpinionTag.HOLDER, position, position, "IMP")


def _joint(tokens: Sequence[Token], start: int, coordinators: frozenset[str]) -> int | None:
    for token in reversed(tokens[max(start - _LOOK_BACK, 0) : start]):
        if token.norm in coordinators:
            return token.i
        if token.pos not in ("ADV", "PUNCT", "SCONJ"):
            break
    return None


def _close(segment: TokenTag, tokens: Sequence[Token], end: int) -> None:
    """End a segment before position `end`, and before any punctuation that lead up to it."""
    while (
        end > segment.start + 1 and tokens[end - 1].dep == "punct" and tokens[end - 1].text != '"'
    ):
        end -= 1
    segment.end = end
