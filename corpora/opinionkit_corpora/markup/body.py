"""Turning hard-wrapped text into paragraphs, while keeping track of the spans marked in it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from opinionkit_corpora.markup.sgml import unescape

PARAGRAPH = "\n\n"
_UNSPACED = "[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]"
_UNSPACED_PAIR = re.compile(_UNSPACED * 2)
_UNSPACED_WRAP = re.compile(rf"(?<={_UNSPACED})[^\S\n]*\n[^\S\n]*(?={_UNSPACED})")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_BLANK_OR_INDENTED_LINE = re.compile(r"\n[\n \t]")
_FLUSH_LINE = re.compile(r"\n\S")


@dataclass(slots=True)
class Stretch:
    """A tag around some of the text. Its offsets are known once the text is finished."""

    tag: str
    attributes: Mapping[str, str]
    children: list["Stretch"] = field(default_factory=list)
    start: int = -1
    end: int = -1


class Body:
    """Collects raw text and marks. A mark never starts or ends on the layout's white space."""

    def __init__(self) -> None:
        self.marks: list[Stretch] = []
        self.raw: list[str] = []
        """The text since the last edge of a mark."""
        self._chunks: list[str] = []
        self._edges: list[tuple[Stretch, bool]] = []
        self._open: list[Stretch] = []

    def open(self, tag: str, attributes: Mapping[str, str]) -> None:
        mark = Stretch(tag, dict(attributes))
        (self._open[-1].children if self._open else self.marks).append(mark)
        self._open.append(mark)
        self._edge(mark, opens=True)

    def shut(self) -> None:
        self._edge(self._open.pop(), opens=False)

    def finish(self) -> str:
        """Return the clean text, and give each mark its offsets."""
        last = "".join(self.raw)
        if not self._edges:
            # Indentation starts a paragraph, unless every line has it.
            indents = _FLUSH_LINE.search(last.strip())
            return _paragraphs(last, _BLANK_OR_INDENTED_LINE if indents else _BLANK_LINE)
        pieces: list[str] = []
        gaps: list[str] = []
        waiting: list[tuple[Stretch, bool]] = []
        length = 0
        for number, chunk in enumerate([*self._chunks, last]):
            if clean := _paragraphs(chunk, _BLANK_LINE):
                gaps.append(chunk[: len(chunk) - len(chunk.lstrip())])
                separator = _separator(pieces[-1][-1], gaps, clean[0]) if pieces else ""
                _place(waiting, length, length + len(separator))
                pieces.append(separator + clean)
                length += len(pieces[-1])
                gaps, waiting = [], []
            gaps.append(chunk[len(chunk.rstrip()) :])
            waiting += self._edges[number : number + 1]
        _place(waiting, length, length)
        return "".join(pieces)

    def _edge(self, mark: Stretch, *, opens: bool) -> None:
        self._chunks.append("".join(self.raw))
        self.raw.clear()
        self._edges.append((mark, opens))


def _paragraphs(raw: str, breaks: re.Pattern[str]) -> str:
    if not raw.isascii():
        raw = _UNSPACED_WRAP.sub("", raw)
    paragraphs = map(_unwrapped, filter(None, map(str.strip, breaks.split(raw))))
    return unescape(PARAGRAPH.join(paragraphs))


def _unwrapped(paragraph: str) -> str:
    line = paragraph.replace("\n", " ")
    # Splitting into words takes longest, and most paragraphs have no other white space to tidy.
    return line if line.isprintable() and "  " not in line else " ".join(line.split())


def _separator(before: str, gaps: list[str], after: str) -> str:
    if any(map(_BLANK_LINE.search, gaps)):
        return PARAGRAPH
    gap = "".join(gaps)
    # A tag on a line of its own puts no space before a comma, or between Chinese characters.
    if "\n" in gap and (after in ",.;:!?)" or _UNSPACED_PAIR.match(before + after)):
        return ""
    return " " if gap else ""


def _place(edges: list[tuple[Stretch, bool]], before: int, after: int) -> None:
    """Put the edges that meet in one gap on its two sides: ends before it, and starts after."""
    ends = [number for number, (mark, opens) in enumerate(edges) if not opens and mark.start >= 0]
    for number, (mark, opens) in enumerate(edges):
        position = before if ends and number <= ends[-1] else after
        if opens:
            mark.start = position
        else:
            mark.end = position
