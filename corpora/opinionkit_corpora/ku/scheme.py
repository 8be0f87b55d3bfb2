"""The rules of the tagging scheme (Table 1), and finding where markup breaks them."""

import re
from collections.abc import Generator, Iterator
from typing import NamedTuple

from opinionkit_corpora.errors import excerpt, suggestion
from opinionkit_corpora.limits import MAX_NESTING
from opinionkit_corpora.markup.elements import Element
from opinionkit_corpora.markup.sgml import ATTRIBUTE
from opinionkit_corpora.records import OpinionTag

# It takes in near misses too, so that a misspelt tag is reported instead of passed over.
SCHEME_TAG = re.compile(
    r"<(/?)((?:OPINIONS?|SENTIMENTS?|SEN|SENT|SENTENCE)_\w++|DOC_AT\w++|[A-Z]++_ATTITUDE\b)"
    r"([^<>]*+)(>?)",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:]]>|\Z)", re.DOTALL)
_ATTRIBUTE = re.compile(ATTRIBUTE)
_ATTRIBUTES = re.compile(rf"(?:{ATTRIBUTE})*+\s*/?")
_NO_TEXT = re.compile(r"\s*+(?:<[^<>]*>\s*+)*+")

# Table 1 gives sentences SUP and NSP while the figures use POS, so both families are taken.
_ATTITUDES = ("POS", "NEG", "NEU", "SUP", "NSP")
_TYPES: dict[str, tuple[str, ...]] = {
    OpinionTag.DOCUMENT: _ATTITUDES,
    OpinionTag.SENTENCE: _ATTITUDES,
    OpinionTag.SEGMENT: ("PSV",),
    OpinionTag.HOLDER: ("EXP", "IMP"),
    OpinionTag.OPERATOR: ("PSV",),
    OpinionTag.KEYWORD: ("POS", "NEG", "NEU"),
}
_NEEDS_TYPE = {OpinionTag.DOCUMENT, OpinionTag.SENTENCE, OpinionTag.KEYWORD}
_MAY_HOLD: dict[str, set[OpinionTag]] = {
    OpinionTag.DOCUMENT: set(OpinionTag) - {OpinionTag.DOCUMENT},
    OpinionTag.SENTENCE: set(OpinionTag) - {OpinionTag.DOCUMENT, OpinionTag.SENTENCE},
    OpinionTag.SEGMENT: set(OpinionTag) - {OpinionTag.DOCUMENT, OpinionTag.SENTENCE},
    OpinionTag.HOLDER: {OpinionTag.KEYWORD},
    OpinionTag.OPERATOR: {OpinionTag.KEYWORD},
    OpinionTag.KEYWORD: set(),
}


class Breach(NamedTuple):
    """A broken rule. It is `fatal` if it leaves the meaning of the tags in doubt."""

    line: int
    message: str
    fatal: bool = True


class _OpenTag(NamedTuple):
    name: str
    line: int
    end: int
    may_be_empty: bool


def breaches(record: Element) -> Iterator[Breach]:
    """Yield every breach in one document. lxml would mend these without a word."""
    markup = _COMMENT.sub(lambda comment: "." + "\n" * comment[0].count("\n"), record.markup)
    stack: list[_OpenTag] = []
    crossed: list[str] = []
    line, position, has_attitude = record.line, 0, False
    for match in SCHEME_TAG.finditer(markup):
        line += markup.count("\n", position, match.start())
        position = match.start()
        closing, name, attributes = match[1], match[2].upper(), match[3]
        if name not in _TYPES:
            if not closing:
                yield Breach(line, f"<{name}> is not in the scheme. {suggestion(name, _TYPES)}")
            continue
        if not match[4] or not _ATTRIBUTES.fullmatch(attributes):
            yield Breach(line, f"the tag {excerpt(match[0])} is malformed.")
        if not closing:
            kind = yield from _type_breaches(name, attributes, line)
            yield from _place_breaches(name, stack, line)
            if name == OpinionTag.DOCUMENT and has_attitude:
                yield Breach(line, f"the document has a second <{name}>.")
            has_attitude |= name == OpinionTag.DOCUMENT
            may_be_empty = kind == "IMP" or name == OpinionTag.DOCUMENT
            stack.append(_OpenTag(name, line, match.end(), may_be_empty))
            if len(stack) > MAX_NESTING:
                yield Breach(line, f"tags are nested deeper than the limit of {MAX_NESTING}.")
                return
            if not attributes.endswith("/"):
                continue
        if crossed and crossed[-1] == name and not (stack and stack[-1].name == name):
            crossed.pop()  # Already reported, when the tag around it ended.
        elif all(tag.name != name for tag in stack):
            yield Breach(line, f"</{name}> has no start tag.")
        else:
            while (tag := stack.pop()).name != name:
                crossed.insert(0, tag.name)
                yield Breach(
                    tag.line, f"<{tag.name}> is not closed before </{name}> on line {line}."
                )
            if not tag.may_be_empty and _NO_TEXT.fullmatch(markup, tag.end, max(tag.end, position)):
                yield Breach(tag.line, f"<{name}> holds no text.", fatal=False)
    for tag in stack:
        yield Breach(tag.line, f"<{tag.name}> is never closed.")


def _type_breaches(name: str, attributes: str, line: int) -> Generator[Breach, None, str]:
    """Check a start tag's attributes, and return its type."""
    kind = ""
    for key, value in _ATTRIBUTE.findall(attributes.removesuffix("/")):
        if key.upper() == "TYPE":
            kind = kind or value.strip("\"'“”‘’ ").upper()
        else:
            yield Breach(line, f"<{name}> takes no attribute {key}, only TYPE.", fatal=False)
    allowed = ", ".join(_TYPES[name])
    if kind and kind not in _TYPES[name]:
        yield Breach(line, f"<{name}> has TYPE {excerpt(kind)}, which is not one of {allowed}.")
    elif not kind and name in _NEEDS_TYPE:
        yield Breach(line, f"<{name}> needs a TYPE, one of {allowed}.")
    return kind


def _place_breaches(name: str, stack: list[_OpenTag], line: int) -> Iterator[Breach]:
    around = [tag.name for tag in stack]
    if name == OpinionTag.SENTENCE and name in around:
        yield Breach(line, f"<{name}> stands inside another. Is an end tag missing?")
    elif around and name not in _MAY_HOLD[around[-1]]:
        yield Breach(line, f"<{name}> may not stand inside <{around[-1]}>.", fatal=False)
    elif name in (OpinionTag.HOLDER, OpinionTag.OPERATOR) and OpinionTag.SEGMENT not in around:
        yield Breach(line, f"<{name}> stands outside any <{OpinionTag.SEGMENT}>.", fatal=False)
