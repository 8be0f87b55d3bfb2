"""The aspect-based sentiment tasks of SemEval."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lxml import etree

from opinionkit_corpora.errors import BadRecordError, excerpt
from opinionkit_corpora.markup.elements import markup_encoding, opens_with
from opinionkit_corpora.native import joined_sentences
from opinionkit_corpora.reader import Reader
from opinionkit_corpora.readers.hu_liu import sentence_with
from opinionkit_corpora.records import Aspect, Document, SentenceSpan
from opinionkit_corpora.source import Source
from opinionkit_corpora.values.ratings import parse_polarity

_XML_DECLARATION = re.compile(r"<\?xml[^<>]*>")


class SemEvalReader(Reader):
    """The aspect-based tasks of SemEval-2014 (sentences), 2015 and 2016 (reviews)."""

    name = "semeval"

    @classmethod
    def recognises(cls, source: Source) -> bool:
        return opens_with(source, "sentences") and opens_with(source, "sentence")

    def read(self, source: Source) -> Iterator[Document]:
        for number, element in enumerate(self._units(source), 1):
            try:
                text, spans = joined_sentences(map(_semeval_sentence, element.iter("sentence")))
                identifier = element.get("rid") or element.get("id") or f"{source.stem}:{number}"
                metadata = {k: v for k, v in element.attrib.items() if k not in ("rid", "id")}
                yield Document(identifier, text, sentences=spans, metadata=metadata)
            except BadRecordError as error:
                source.reject(element.sourceline, str(error))
            if element.find("Opinions") is not None:
                source.warn(element.sourceline, "opinions on whole reviews are left out.")
            element.clear()
            while element.getprevious() is not None and element.getparent() is not None:
                del element.getparent()[0]

    @staticmethod
    def _units(source: Source) -> Iterator[Any]:
        """Yield each `<Review>`, and each `<sentence>` that stands outside one."""
        parser: Any = etree.XMLPullParser(
            tag=("Review", "sentence"), resolve_entities=False, no_network=True, load_dtd=False
        )
        encoding = markup_encoding(source, "utf-8")
        try:
            for number, block in enumerate(source.blocks(encoding)):
                if "<!ENTITY" in block:
                    raise source.error(None, "it declares entities. Write them out in the text.")
                parser.feed(block if number else _XML_DECLARATION.sub("", block))
                for _, element in parser.read_events():
                    if next(element.iterancestors("Review"), None) is None:
                        yield element
            parser.close()
        except etree.XMLSyntaxError as error:
            message = f"the XML is damaged or cut short ({error.msg}). Repair it there."
            raise source.error(error.lineno, message) from None


def _semeval_sentence(element: Any) -> tuple[str, SentenceSpan]:
    if (node := element.find("text")) is None:
        raise BadRecordError("a sentence has no <text>.")
    text = "".join(node.itertext())
    marks = element.iter("aspectTerm", "aspectCategory", "Opinion")
    span = sentence_with([_semeval_aspect(mark, text) for mark in marks])
    return text, replace(span, id=element.get("id"))


def _semeval_aspect(mark: Any, text: str) -> Aspect:
    term, polarity = mark.get("term") or mark.get("target"), mark.get("polarity")
    aspect = Aspect(
        None if term == "NULL" else term,
        parse_polarity(polarity),
        category=mark.get("category"),
        flags=("conflict",) if polarity == "conflict" else (),
    )
    start = mark.get("from", "")
    if aspect.term is None or not start:
        return aspect
    # Offsets in the public files are sometimes a little off, so the nearest occurrence counts.
    places = [match.start() for match in re.finditer(re.escape(aspect.term), text, re.IGNORECASE)]
    if not re.fullmatch(r"\d{1,9}", start):
        raise BadRecordError(f"the offset {excerpt(start)} is not a number.")
    if not places:
        return aspect
    place = min(places, key=lambda place: abs(place - int(start)))
    return replace(aspect, start=place, end=place + len(aspect.term))
