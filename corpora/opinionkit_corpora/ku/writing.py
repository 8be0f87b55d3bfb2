"""Writing documents with Ku's tags, in such a way that they read back the same."""

import json
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple, TextIO

from opinionkit_corpora.errors import CorpusError, excerpt
from opinionkit_corpora.ku.sentences import sentences_from_tags, tagged, with_tagged_polarity
from opinionkit_corpora.markup.identifiers import date_in_id
from opinionkit_corpora.records import Document, OpinionSpan, OpinionTag, Polarity, SentenceSpan
from opinionkit_corpora.report import log

_ATTITUDES = (OpinionTag.DOCUMENT, OpinionTag.SENTENCE)
_DOCUMENT_TYPES = {Polarity.POSITIVE: "POS", Polarity.OTHER: "NEU", Polarity.NEGATIVE: "NEG"}
_SENTENCE_TYPES = {Polarity.POSITIVE: "SUP", Polarity.OTHER: "NEU", Polarity.NEGATIVE: "NSP"}
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_SPECIAL = re.compile(r"\s+|[&<>\x00-\x1f\x7f-\x9f\ufeff\ufffe\uffff]")


class _Edge(NamedTuple):
    """A tag to be written, and whether a reader would move it across a space on either side."""

    position: int
    markup: str
    leans_left: bool
    leans_right: bool


class _Sentence(NamedTuple):
    start: int
    end: int
    attributes: str


def write_ku(documents: Iterable[Document], stream: TextIO) -> int:
    """Write each document as a TREC `<DOC>` with its tags, and return the count."""
    stream.write('<?xml version="1.0" encoding="UTF-8"?>\n<CORPUS>\n')
    count, has_more = 0, False
    for document in documents:
        has_more |= bool(document.sections)
        has_more |= any(span.aspects or span.assessments for span in document.sentences or ())
        stream.write(f"<DOC>\n{_fields(document)}<TEXT>\n{_text(document)}\n</TEXT>\n</DOC>\n")
        count += 1
    stream.write("</CORPUS>\n")
    if has_more:
        log.warning(
            "Ku's tags have no room for aspects, assessments or sections; jsonl keeps them."
        )
    return count


def _fields(document: Document) -> str:
    metadata = dict(document.metadata)
    fields = {
        "DOCNO": document.id,
        "HEADLINE": document.title,
        # An empty date stops a reader from taking one from the id.
        "DATE": document.date or ("" if date_in_id(document.id) else None),
        "RATING": document.rating,
        "PRODUCT": document.product,
        "TOPIC": document.topic,
        "QUERY": document.query,
        "GRADE": document.grade,
        "RECOMMENDATION": document.recommendation,
        "LANGUAGE": document.language,
        "METADATA": json.dumps(metadata, ensure_ascii=False) if metadata else None,
    }
    given = ((tag, _escaped(str(value))) for tag, value in fields.items() if value is not None)
    return "".join(f"<{tag}>{value}</{tag}>\n" for tag, value in given)


def _text(document: Document) -> str:
    text, opinions = document.text, _opinions(document)
    spans, sentences = deque(opinions), deque(_sentences(document, opinions))
    edges = [
        _Edge(0, "", leans_left=False, leans_right=True),
        *_edges(spans, sentences, len(text)),
        _Edge(len(text), "", leans_left=True, leans_right=False),
    ]
    if spans or sentences or any(a.position > b.position for a, b in pairwise(edges)):
        raise CorpusError(
            f"Document {excerpt(document.id)} cannot be written with tags: its spans cross one "
            "another or leave the text. Write it as jsonl."
        )
    return "".join(
        _escaped(
            text[left.position : right.position],
            plain=(" ", "\n\n"),
            tight_start=left.leans_right or not left.position,
            tight_end=right.leans_left or right.position == len(text),
        )
        + right.markup
        for left, right in pairwise(edges)
    )


def _opinions(document: Document) -> tuple[OpinionSpan, ...]:
    """Return the document's tags, or make them from its polarities."""
    opinions = document.opinions or tuple(
        OpinionSpan(OpinionTag.SENTENCE, span.start, span.end, _SENTENCE_TYPES[span.polarity])
        for span in document.sentences or ()
        if span.polarity
    )
    if document.polarity and not tagged(opinions, OpinionTag.DOCUMENT):
        kind = _DOCUMENT_TYPES[document.polarity]
        return (OpinionSpan(OpinionTag.DOCUMENT, 0, len(document.text), kind, opinions),)
    return opinions


def _sentences(document: Document, opinions: tuple[OpinionSpan, ...]) -> Iterator[_Sentence]:
    """Yield an `<s>` for each sentence, unless the tags alone give the same sentences."""
    sentences = document.sentences
    if not sentences or sentences == sentences_from_tags(document.text, opinions):
        return
    for sentence, implied in zip(sentences, with_tagged_polarity(sentences, opinions), strict=True):
        yield _Sentence(sentence.start, sentence.end, _attributes(sentence, implied.polarity))


def _attributes(sentence: SentenceSpan, implied: Polarity | None) -> str:
    flags = {True: "true", False: "false", None: None}
    values = {
        "num": sentence.id,
        "polarity": None if sentence.polarity == implied else sentence.polarity or "",
        "rating": sentence.rating,
        "relevant": flags[sentence.relevant],
        "novel": flags[sentence.novel],
    }
    given = ((name, _escaped(str(value))) for name, value in values.items() if value is not None)
    return "".join(' {}="{}"'.format(name, value.replace('"', "&quot;")) for name, value in given)


def _edges(spans: deque[OpinionSpan], sentences: deque[_Sentence], end: int) -> Iterator[_Edge]:
    """Nest the spans and the sentences that finish by `end` in one another."""
    while True:
        span = spans[0] if spans and spans[0].end <= end else None
        sentence = sentences[0] if sentences and sentences[0].end <= end else None
        if sentence and (span is None or _comes_first(sentence, span)):
            inside = _edges(spans, deque(), sentences.popleft().end)
            yield from _element("s", sentence.attributes, sentence.start, sentence.end, inside)
        elif span:
            children = deque(spans.popleft().children)
            attributes = f' TYPE="{_escaped(span.type)}"' if span.type else ""
            inside = _edges(children, sentences, span.end)
            yield from _element(span.tag, attributes, span.start, span.end, inside)
            spans.extendleft(reversed(children))  # Any left over break the order, and are refused.
        else:
            return


def _comes_first(sentence: _Sentence, span: OpinionSpan) -> bool:
    if (sentence.start, sentence.end) == (span.start, span.end):
        return span.tag not in _ATTITUDES
    return (sentence.start, -sentence.end) < (span.start, -span.end)


def _element(
    tag: str, attributes: str, start: int, end: int, inside: Iterable[_Edge]
) -> Iterator[_Edge]:
    yield _Edge(start, f"<{tag}{attributes}>", leans_left=start == end, leans_right=True)
    yield from inside
    yield _Edge(end, f"</{tag}>", leans_left=True, leans_right=start == end)


def _escaped(
    text: str, plain: tuple[str, ...] = (" ",), tight_start: bool = True, tight_end: bool = True
) -> str:
    """Escape markup, and spell out any white space that a reader would take for layout."""

    def escape(match: re.Match[str]) -> str:
        at_edge = (tight_start and not match.start()) or (tight_end and match.end() == len(text))
        if match[0] in plain and not at_edge:
            return match[0]
        return _ESCAPES.get(match[0]) or "".join(f"&#{ord(letter)};" for letter in match[0])

    return _SPECIAL.sub(escape, text)
