"""Hiding the markup in review text from the parser, without losing the original offsets."""

import html
import re
from collections.abc import Sequence

_BREAK_TAGS = "br|p|div|li|ul|ol|tr|h[1-6]|blockquote"
_INLINE_TAGS = "a|b|i|u|em|strong|span|font|img|input|sup|sub|table|td"
# Only known tags, so that "<3" and "a < b and c > d" stay text.
TAG = re.compile(
    rf"</?(?:(?P<line_break>{_BREAK_TAGS})|{_INLINE_TAGS})(?:\s+[\w-]+=[^<>]{{0,1000}})?\s?/?>",
    re.IGNORECASE,
)
ENTITY = re.compile(r"&(?:amp;)?(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z]{2,8});", re.IGNORECASE)
_INVISIBLE = r"\x00-\x1f\x7f\u200b\ufeff\ud800-\udfff"
_NOISE = re.compile(
    rf"(?P<space>(?:{TAG.pattern}|&nbsp;|[\s{_INVISIBLE}])+)|{ENTITY.pattern}", re.IGNORECASE
)
_ANY_NOISE = re.compile(rf"[<&{_INVISIBLE}]|  |[^\S ]")
_STRAIGHT_QUOTES = str.maketrans("‘’´`“”", "''''\"\"")


def clean(text: str) -> tuple[str, Sequence[int]]:
    """The text without markup, and the original offset of each character and of the end."""
    if not _ANY_NOISE.search(text):
        return text.translate(_STRAIGHT_QUOTES), range(len(text) + 1)
    pieces: list[str] = []
    origins: list[int] = []
    done = 0
    for match in _NOISE.finditer(text):
        plain = " " if match["space"] else html.unescape(html.unescape(match[0]))
        if plain != match[0]:
            pieces += text[done : match.start()], plain
            origins += range(done, match.start())
            origins += [match.start()] * len(plain)
            done = match.end()
    pieces.append(text[done:])
    origins += range(done, len(text) + 1)
    return "".join(pieces).translate(_STRAIGHT_QUOTES), origins
