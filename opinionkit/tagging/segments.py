"""Deciding how far each reported opinion reaches, and so which segments nest."""

from collections.abc import Sequence

from opinionkit.analysis.text import Token
from opinionkit.tagging.marks import Mark
from opinionkit.tagging.statements import Statement
from opinionkit_corpora import OpinionTag

_PRESERVED = "PSV"
_LOOK_BACK = 3
"""How far before a statement its coordinator may stand: "..., and that D disproves it"."""


def segment_marks(
    tokens: Sequence[Token], statements: Sequence[Statement], coordinators: frozenset[str]
) -> list[Mark]:
    """A segment for each statement, with its holder and operator.

    A statement lies within the one before, unless a coordinator sets it beside that one. With a
    comma too, it stands beside them all. This follows the words and not the tree, because the
    parser is at its weakest on which clauses a conjunction joins. What nobody is said to think is
    the writer's opinion, which has an implicit holder.
    """
    marks = []
    running: list[Mark] = []
    has_main = False
    for statement in statements:
        start = statement.start
        segment = Mark(OpinionTag.SEGMENT, start, statement.end or len(tokens), _PRESERVED)
        joint = _joint(tokens, start, coordinators) if running else None
        if joint is not None and joint > running[-1].start:
            pause = any(token.pos == "PUNCT" for token in tokens[joint - 1 : joint + 1])
            for _ in range(len(running) if pause else 1):
                _close(running.pop(), tokens, joint)
        if statement.end is None:
            if running:
                _close(segment, tokens, segment.end)
            elif not has_main and len(statements) == 1:
                # As in Ku's figures, the segment takes in what leads up to the holder.
                segment.start = 0
            running.append(segment)
        has_main |= statement.end is None or segment.end - segment.start == len(tokens)
        holder, operator = statement.holder, statement.operator
        marks += [segment, Mark(OpinionTag.OPERATOR, operator.start, operator.stop, _PRESERVED)]
        if holder:
            marks.append(Mark(OpinionTag.HOLDER, holder.start, holder.stop, "EXP"))
        else:
            segment.children.append(_implicit_holder(segment.start))
    if has_main:
        return marks
    return [Mark(OpinionTag.SEGMENT, 0, len(tokens), _PRESERVED, [_implicit_holder(0)]), *marks]


def _implicit_holder(position: int) -> Mark:
    return Mark(OpinionTag.HOLDER, position, position, "IMP")


def _joint(tokens: Sequence[Token], start: int, coordinators: frozenset[str]) -> int | None:
    for token in reversed(tokens[max(start - _LOOK_BACK, 0) : start]):
        if token.norm in coordinators:
            return token.i
        if token.pos not in ("ADV", "PUNCT", "SCONJ"):
            break
    return None


def _close(segment: Mark, tokens: Sequence[Token], end: int) -> None:
    """End a segment before position `end`, and before any marks that lead up to it."""
    while (
        end > segment.start + 1 and tokens[end - 1].dep == "punct" and tokens[end - 1].text != '"'
    ):
        end -= 1
    segment.end = end
