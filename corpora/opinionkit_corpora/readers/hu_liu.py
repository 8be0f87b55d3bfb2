"""Hu and Liu's reviews, whose sentences are marked with aspects."""

import re
from collections.abc import Iterator

from opinionkit_corpora.native import joined_sentences
from opinionkit_corpora.reader import Reader
from opinionkit_corpora.records import Aspect, Document, Polarity, SentenceSpan
from opinionkit_corpora.source import Source

# The annotators' slips are read too: `[+]`, `[2]`, `[+1}`, `{+1]`, `+3]` and `(cs)`.
_MARK = r"(?:[\[{(] ?(?:[-+] ?\d?|\d|u|p|s|cc|cs) ?[]})]+|[-+]\d])"
_MARKED_TERM = re.compile(rf"((?:{_MARK}\s*)+)", re.IGNORECASE)
_SIGNS = {"+": Polarity.POSITIVE, "-": Polarity.NEGATIVE}


class HuLiuReader(Reader):
    """Hu and Liu's product reviews, with `aspect[+2]##sentence` lines."""

    name = "hu-liu"

    @classmethod
    def recognises(cls, source: Source) -> bool:
        lines = [line for line in source.head.split("\n") if line.strip(" \t*")[:1]]
        lines = [line.strip() for line in lines if not line.lstrip().startswith(("*", "[t]"))]
        marked = sum(line.startswith("##") or bool(re.search(r"] *##", line)) for line in lines)
        return marked > len(lines) / 2

    def read(self, source: Source) -> Iterator[Document]:
        for number, (title, lines) in enumerate(self._reviews(source), 1):
            text, spans = joined_sentences(map(_hu_liu_sentence, lines))
            yield Document(
                f"{source.stem}:{number}",
                text,
                title=title or None,
                product=source.stem,
                sentences=tuple(s for s, line in zip(spans, lines, strict=True) if "##" in line),
            )

    @staticmethod
    def _reviews(source: Source) -> Iterator[tuple[str | None, list[str]]]:
        title: str | None = None
        lines: list[str] = []
        for number, written in source.lines(source.detected_encoding):
            line = written.strip()
            if line.lower().startswith("[t]"):
                if lines or title is not None:
                    yield title, lines
                title, lines = line[3:].strip(), []
            elif "##" in line:
                lines.append(line)
            elif line and (lines or title is not None):  # What comes before is the banner.
                source.warn(number, "lines without ## stay in the text, but are not sentences.")
                lines.append(line)
        if lines or title is not None:
            yield title, lines


def _hu_liu_sentence(line: str) -> tuple[str, SentenceSpan]:
    marks, _, text = line.partition("##") if "##" in line else ("", "", line)
    parts = _MARKED_TERM.split(marks)
    aspects = []
    for term, written in zip(parts[::2], [*parts[1::2], ""], strict=True):
        *bare, last = (name.strip() for name in term.split(","))
        aspects += [Aspect(name) for name in bare if name]
        if last or written:
            sign, strength = re.search("[-+]", written), re.search(r"\d", written)
            aspects.append(
                Aspect(
                    last or None,
                    _SIGNS[sign[0]] if sign else None,
                    int(strength[0]) if strength else None,
                    flags=tuple(re.findall("[a-z]+", written.lower())),
                )
            )
    return text.strip(), sentence_with(aspects)


def sentence_with(aspects: list[Aspect]) -> SentenceSpan:
    """A sentence has its aspects' polarity if they agree. An unmarked one is not neutral."""
    polarities = {aspect.polarity for aspect in aspects if aspect.polarity}
    polarity = Polarity.OTHER if len(polarities) > 1 else next(iter(polarities), None)
    return SentenceSpan(0, 0, polarity, aspects=tuple(aspects))
