"""How far text is analysed."""

from collections.abc import Iterable
from typing import Literal, TypeAlias, get_args

Needs: TypeAlias = Literal["sentences", "tokens", "tags", "parse"]
LEVELS: tuple[Needs, ...] = get_args(Needs)
"""Each includes those before it. Only the first does without spaCy."""


def furthest(needs: Iterable[object]) -> Needs:
    """What satisfies them all. A value that is no level declares nothing, and gets everything."""
    levels = ("parse" if it not in LEVELS else it for it in needs)
    return max(levels, key=LEVELS.index, default="sentences")
