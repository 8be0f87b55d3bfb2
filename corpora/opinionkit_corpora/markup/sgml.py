"""Parsing one SGML record with lxml.

lxml's HTML parser forgives what SGML allows: unquoted attributes and missing end tags. But it
also gives HTML's meanings to `<HEAD>`, `<TITLE>` and `&notes`, so tags reach it under a prefix,
and entities pass through it untouched, to be resolved by `unescape` afterwards.
"""

import re
import sys
from collections.abc import Mapping
from html.entities import html5
from typing import Any

from lxml import etree

from opinionkit_corpora.errors import BadRecordError
from opinionkit_corpora.limits import MAX_OPEN_TAGS

ATTRIBUTE = r"""\s+([\w.:-]+)\s*=\s*("[^"<>]*"|'[^'<>]*'|[^\s"'<>]+)"""
_PREFIX = "x"
_STRAY_BRACKET = re.compile(rf"<(?!/?[A-Za-z][\w.:-]*+(?:{ATTRIBUTE})*+\s*/?>)")
_NOT_CONTENT = re.compile(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[(.*?)(?:]]>|\Z)|<[!?][A-Za-z][^<>]*>", re.DOTALL
)
_TYPESETTING = re.compile(r"&(?:UR|LR|QL|QC|QR|HT|Cx[0-9a-fA-F]+);")
_ENTITY = re.compile(r"&(?:#(\d{1,7})|#[xX]([0-9a-fA-F]{1,6})|([A-Za-z][A-Za-z0-9]{0,30}));")
_NAMED = {**html5, "hyph;": "-", "blank;": " ", "APOS;": "'"}


class Handler:
    """Receives the tags of a record, in lower case and balanced, and the text between them."""

    def open(self, tag: str, attributes: Mapping[str, str]) -> None:
        """Take a start tag."""

    def shut(self, tag: str) -> None:
        """Take an end tag, written or implied."""

    def text(self, raw: str) -> None:
        """Take some text, with its entities unresolved."""


class _Target:
    def __init__(self) -> None:
        self.handler = Handler()
        self.depth = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag.startswith(_PREFIX):  # The parser adds `html` and `body` of its own.
            self.depth += 1
            if self.depth > MAX_OPEN_TAGS:
                raise BadRecordError(f"tags are nested deeper than the limit of {MAX_OPEN_TAGS}.")
            self.handler.open(tag[1:], attributes)

    def end(self, tag: str) -> None:
        if tag.startswith(_PREFIX):
            self.depth -= 1
            self.handler.shut(tag[1:])

    def data(self, raw: str) -> None:
        self.handler.text(raw)

    def close(self) -> None:
        pass


class Parser:
    """Parses one record after another. It reads no DTD and expands no declared entity."""

    def __init__(self) -> None:
        self._target = _Target()
        options: dict[str, Any] = {"target": self._target, "encoding": "utf-8", "huge_tree": True}
        self._lxml = etree.HTMLParser(**options)

    def parse(self, markup: str, handler: Handler) -> None:
        """Send the record's tags and text to `handler`."""
        if not markup.isascii():  # Inside a tag, lxml takes only ASCII for white space.
            markup = markup.replace("\xa0", " ").replace("\u3000", " ")
        markup = _STRAY_BRACKET.sub("&lt;", without_comments(markup))
        if "&" in markup:
            markup = _TYPESETTING.sub("", markup).replace("&blank;", " ").replace("&", "&amp;")
        markup = markup.replace("<", f"<{_PREFIX}").replace(f"<{_PREFIX}/", f"</{_PREFIX}")
        self._target.handler, self._target.depth = handler, 0
        etree.fromstring(markup.replace("\0", "").encode(), self._lxml)


def without_comments(markup: str) -> str:
    """Drop comments and declarations, and turn CDATA sections into escaped text."""
    if "<!" not in markup and "<?" not in markup:
        return markup
    return _NOT_CONTENT.sub(_content, markup)


def _content(match: re.Match[str]) -> str:
    if match[1] is not None:
        return match[1].replace("&", "&amp;").replace("<", "&lt;")
    if match[0].startswith("<!--") and not match[0].endswith("-->"):
        return match[0]  # Never closed, so it is not a comment.
    return ""


def unescape(raw: str) -> str:
    """Resolve character references and well-known entities. Any other `&` is just text."""
    return _ENTITY.sub(_character, raw) if "&" in raw else raw


def _character(entity: re.Match[str]) -> str:
    decimal, hexadecimal, name = entity.groups()
    if name:
        return _NAMED.get(f"{name};", entity[0])
    code = int(decimal) if decimal else int(hexadecimal, 16)
    return chr(code) if code <= sys.maxunicode and not 0xD800 <= code <= 0xDFFF else entity[0]


def one_line(raw: str) -> str:
    """Clean a short field, such as a title."""
    return unescape(" ".join(raw.split()))
