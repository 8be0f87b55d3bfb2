"""Relevance judgements of TREC, its novelty track, and NTCIR."""

import re
from collections.abc import Iterator
from typing import ClassVar

from opinionkit_corpora.errors import excerpt
from opinionkit_corpora.reader import Reader
from opinionkit_corpora.records import Judgement
from opinionkit_corpora.source import Source

_LETTER_GRADES = {"S": 3, "A": 2, "B": 1, "C": 0}
_CELL = re.compile(r"""[^\s,;"]+""")
_TOPIC = r"(?P<topic>(?=\S*\d)\S+)"
_DOCUMENT = r"(?P<document>\S+)"


class QrelsReader(Reader):
    """TREC's `topic 0 docno grade`."""

    name = "qrels"
    expected: ClassVar[str] = "topic 0 docno grade"
    layouts: ClassVar[tuple[re.Pattern[str], ...]] = (
        re.compile(rf"{_TOPIC} Q?\d+(?:\.\d+)? {_DOCUMENT} (?P<grade>[-+]?\d{{1,9}})(?:\.0+)?"),
    )

    @classmethod
    def recognises(cls, source: Source) -> bool:
        lines = [line for line in map(_tidy, source.head.split("\n")[:50]) if _has_data(line)]
        return sum(cls._judgement(line) is not None for line in lines) >= max(len(lines) / 2, 1)

    def read(self, source: Source) -> Iterator[Judgement]:
        started = False
        for number, text in source.lines(skippable=True):
            line = _tidy(text)
            if judgement := self._judgement(line):
                started = True
                yield judgement
            elif _has_data(line) or (started and line and not line.startswith("#")):
                source.reject(number, f"expected '{self.expected}', not {excerpt(text)}.")

    @classmethod
    def _judgement(cls, line: str) -> Judgement | None:
        for layout in cls.layouts:
            if not line.startswith("#") and (match := layout.fullmatch(line)):
                cells = match.groupdict()
                written = cells.get("grade", "1").upper()
                grade = _LETTER_GRADES[written] if written in _LETTER_GRADES else int(written)
                return Judgement(cells["topic"], cells["document"], grade, cells.get("sentence"))
        return None


class NtcirQrelsReader(QrelsReader):
    """NTCIR's `topic A docid 1` and `topic docid L2`. S, A, B and C become 3, 2, 1 and 0."""

    name = "ntcir-qrels"
    expected = "topic A docid 1"
    layouts = (
        re.compile(rf"{_TOPIC} (?P<grade>[SABC]) {_DOCUMENT} [01](?: .*)?", re.IGNORECASE),
        re.compile(rf"{_TOPIC} {_DOCUMENT} L(?P<grade>\d)", re.IGNORECASE),
    )


class NoveltyQrelsReader(QrelsReader):
    """The novelty track's `topic docno:sentence`, each of which has the grade 1."""

    name = "novelty-qrels"
    expected = "topic docno:sentence"
    layouts = (re.compile(rf"{_TOPIC} (?P<document>[^\s:]+):(?P<sentence>\d+)"),)


def _tidy(line: str) -> str:
    return " ".join(_CELL.findall(line))


def _has_data(line: str) -> bool:
    """Tell a judgement, sound or not, from a blank line, a comment or a header."""
    return not line.startswith("#") and any(map(str.isdigit, line.partition(" ")[0]))
