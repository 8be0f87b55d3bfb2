"""Cutting a stream of markup into its records, without parsing them."""

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple

from opinionkit_corpora.limits import MAX_RECORD_CHARACTERS
from opinionkit_corpora.source import Source

_LONGEST_TAG = 2000
_DECLARATION = re.compile(r"""\s*<\?xml[^<>]*encoding\s*=\s*["']([\w.:-]+)""", re.IGNORECASE)


class Element(NamedTuple):
    """One record's markup, with its own tags, and the little that stands just before it."""

    line: int
    markup: str
    before: str = ""


def opens_with(source: Source, names: str) -> bool:
    """Say whether a record with one of these tags starts in the head of the file."""
    return bool(re.search(rf"(?:^|>)[ \t]*<(?:{names})(?:\s[^<>]*)?>", source.head, re.I | re.M))


def markup_encoding(source: Source, default: str) -> str:
    """The encoding that the file declares, or UTF-8 if it plainly is that, or else `default`."""
    if declared := _DECLARATION.match(source.head):
        try:
            "<".encode(declared[1])
        except (LookupError, UnicodeError):
            if not source.options.encoding:
                message = f"the declared encoding {declared[1]!r} is unknown. Give --encoding."
                raise source.error(1, message) from None
            return default
        # Taiwan's files say Big5 and use Microsoft's few additions to it.
        return "cp950" if codecs.lookup(declared[1]).name == "big5" else declared[1]
    opening = source.head[:-1]
    return default if opening.isascii() or "\ufffd" in opening else "utf-8"


def elements(source: Source, names: str, encoding: str) -> Iterator[Element]:
    """Yield each element called one of `names` (a pattern), and reject any that is not whole."""
    boundary = re.compile(rf"<(/?)({names})(?:\s[^<>]{{0,{_LONGEST_TAG}}})?>", re.IGNORECASE)
    pieces: list[str] = []
    name = before = ""
    line, first_line, size = 1, 0, 0
    for block in _whole_tags(source.blocks(encoding)):
        position = 0
        for tag in boundary.finditer(block):
            line += block.count("\n", position, tag.start())
            passed, position = block[position : tag.start()], tag.start()
            if tag[1] and first_line:
                yield Element(first_line, "".join([*pieces, passed, tag[0]]), before)
            elif tag[1]:
                source.reject(line, f"</{tag[2]}> ends a record that has no start tag.")
            elif first_line:
                source.reject(first_line, f"this <{name}> has no end tag before the next starts.")
            else:
                before = ("".join(pieces) + passed)[-_LONGEST_TAG:]
            first_line, name, pieces, size = 0 if tag[1] else line, tag[2], [], 0
        rest = block[position:]
        line += rest.count("\n")
        pieces = [*pieces, rest] if first_line else [("".join(pieces) + rest)[-_LONGEST_TAG:]]
        size += len(rest)
        if first_line and size > MAX_RECORD_CHARACTERS:
            raise source.too_long(first_line)
    if first_line:
        source.reject(first_line, f"the file is cut short: the last <{name}> has no end tag.")
    elif re.search(r"<[^<>]*\Z", "".join(pieces)):
        source.reject(line, "the file is cut short, in the middle of a tag.")


def whole_text(source: Source, encoding: str) -> str:
    """Return a file that is one record."""
    blocks, size = [], 0
    for block in source.blocks(encoding):
        blocks.append(block)
        size += len(block)
        if size > MAX_RECORD_CHARACTERS:
            raise source.too_long(1)
    return "".join(blocks)


def _whole_tags(blocks: Iterator[str]) -> Iterator[str]:
    """Move the cuts between blocks so that none falls inside a tag."""
    carried = ""
    for block in blocks:
        text = carried + block
        cut = text.rfind("<", -2 * _LONGEST_TAG)
        if cut < 0 or ">" in text[cut:]:
            cut = len(text)
        yield text[:cut]
        carried = text[cut:]
    yield carried
