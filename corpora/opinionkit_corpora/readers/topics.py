"""TREC and NTCIR topics."""

import re
from collections.abc import Iterator, Mapping
from typing import ClassVar

from opinionkit_corpora.errors import BadRecordError
from opinionkit_corpora.markup.elements import Element, elements, markup_encoding, opens_with
from opinionkit_corpora.markup.ntcir import ntcir_elements
from opinionkit_corpora.markup.sgml import Handler, Parser, one_line
from opinionkit_corpora.reader import Reader
from opinionkit_corpora.records import Topic
from opinionkit_corpora.source import Source

_CAPTION = re.compile(
    r"^\s*(?:Number|Topic|Title|Description|Narrative|Domain|Summary|Nationality|Time"
    r"|(?:Concept|Factor|Definition)(?:s|\(s\))?)\s*:",
    re.IGNORECASE,
)
_NUMBERED_CONCEPT = re.compile(r"^[ \t]*\d+\.\s", re.MULTILINE)
_CONCEPT_SEPARATOR = re.compile(r"[、，,;；]")


class _Fields(Handler):
    """Gives text to the latest field, as a field usually runs until the next one starts."""

    def __init__(self) -> None:
        self.raw: dict[str, list[str]] = {}
        self._open: list[str] = []

    def open(self, tag: str, attributes: Mapping[str, str]) -> None:
        if not self._open:
            self.raw.update({name: [value] for name, value in attributes.items()})
        elif self._open[1:]:
            self.text(" ")
        self._open.append(self._open[-1] if tag in ("p", "br", "b", "i") else tag)
        if self._open[1:]:
            self.raw.setdefault(self._open[-1], []).append(" ")

    def shut(self, tag: str) -> None:
        self._open.pop()

    def text(self, raw: str) -> None:
        if len(self._open) > 1:
            self.raw[self._open[-1]].append(raw)


class TrecTopicReader(Reader):
    """`<top>` blocks, whose fields may or may not have end tags."""

    name = "trec-topics"
    tag: ClassVar[str] = "top"

    @classmethod
    def recognises(cls, source: Source) -> bool:
        return opens_with(source, cls.tag) and not opens_with(source, "doc|review")

    def records(self, source: Source) -> Iterator[Element]:
        return elements(source, self.tag, markup_encoding(source, "latin-1"))

    def read(self, source: Source) -> Iterator[Topic]:
        parser = Parser()
        for record in self.records(source):
            fields = _Fields()
            try:
                parser.parse(record.markup, fields)
                yield _topic({tag: "".join(raw) for tag, raw in fields.raw.items()})
            except BadRecordError as error:
                source.reject(record.line, str(error))


class NtcirTopicReader(TrecTopicReader):
    """`<TOPIC>` blocks of NTCIR-1, CLIR and CIRB010."""

    name = "ntcir-topics"
    tag = "topic"

    def records(self, source: Source) -> Iterator[Element]:
        return ntcir_elements(source, self.tag)


def _topic(written: dict[str, str]) -> Topic:
    raw = {tag: _CAPTION.sub("", text) for tag, text in written.items()}
    concepts = [raw.pop(tag) for tag in ("concepts", "concept", "conc", "con") if tag in raw]
    fields = {tag: one_line(text) for tag, text in raw.items()}

    def take(*tags: str) -> str | None:
        return next((fields.pop(tag) for tag in tags if tag in fields), None) or None

    identifier = take("num", "number", "q", "id")
    if not identifier:
        raise BadRecordError("the topic has no number.")
    title, description = take("title", "query"), take("desc", "description", "question")
    narrative = (take("narr", "narrative"), fields.get("back"), fields.get("rel"))
    return Topic(
        identifier,
        title,
        description,
        " ".join(filter(None, narrative)) or None,
        _concepts("\n".join(concepts)),
        {tag: text for tag, text in fields.items() if text},
    )


def _concepts(raw: str) -> tuple[str, ...]:
    if _NUMBERED_CONCEPT.search(raw):
        items = [one_line(item) for item in _NUMBERED_CONCEPT.split(raw)]
    else:
        items = [item.strip(" 。") for item in _CONCEPT_SEPARATOR.split(one_line(raw))]
    return tuple(filter(None, items))
