"""From one `<DOC>` of any TREC or NTCIR dialect to a document."""

import datetime
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from opinionkit_corpora.errors import BadRecordError, excerpt
from opinionkit_corpora.ku.scheme import SCHEME_TAG, breaches
from opinionkit_corpora.ku.sentences import sentences_from_tags, with_tagged_polarity
from opinionkit_corpora.markup.body import PARAGRAPH, Body, Stretch
from opinionkit_corpora.markup.elements import Element
from opinionkit_corpora.markup.identifiers import date_in_id
from opinionkit_corpora.markup.sgml import Handler, Parser, one_line
from opinionkit_corpora.records import Document, OpinionSpan, OpinionTag, SentenceSpan
from opinionkit_corpora.source import Source
from opinionkit_corpora.values.dates import parse_date
from opinionkit_corpora.values.languages import parse_language
from opinionkit_corpora.values.ratings import parse_polarity

_FIELD_OF_TAG = {
    **dict.fromkeys(("docno", "id"), "id"),
    **dict.fromkeys(("headline", "head", "hl", "title", "ti", "ttl"), "title"),
    **dict.fromkeys(("date", "date1", "date_time", "date_xml", "dd"), "date"),
    **{tag: tag for tag in ("docid", "lang", "annotation", "rating", "product", "topic")},
    **{tag: tag for tag in ("query", "grade", "recommendation", "language", "metadata")},
}
_BODY_TAGS = {"text", "lp", "leadpara"}
_STAND_INS = {"doc", "body", "content", "abstract", "abst"}
"""What holds the text of a document that has no `<TEXT>`."""
_INLINE = {"a", "b", "i", "u", "em", "strong", "f"}
_BREAKS = {"p", "br", "h1", "h2", "h3", "h4", "h5", "li", "tr", "tablerow"}
_OPINION_TAGS = {tag.lower(): tag for tag in OpinionTag}
_SPARE_FIELDS = ("docid", "lang", "annotation")
_YYMMDD = re.compile(r"\b(\d\d)(\d\d)(\d\d)\b")
_TEXT_TAG = re.compile(r"<text[\s>]", re.IGNORECASE)
_FT_PREFIX = re.compile(r"^\s*FT\s+\d\d? [A-Z]{3} \d\d / ?")
_FBIS_PREAMBLE = re.compile(
    r"\s*+(?:Language:[^\n]*?(?=Article Type:|\n)\s*+)?(?:Article Type: *+\w*+\s*+)?"
    r"((?:\[[^][]*]\s*+){0,5}?)\[Text]"
)


class _Article(Handler):
    """Sorts a record's text into its fields and its body."""

    def __init__(self, *, has_text_tag: bool, all_body: bool) -> None:
        self.fields: dict[str, list[str]] = {}
        self.others: dict[str, list[str]] = {}
        """The text of the tags that have no role, outside the body."""
        self.attributes: dict[str, str] = {}
        self.body = Body()
        self.has_tags_outside_body = False
        self._field: str | None = None
        self._has_text_tag = has_text_tag
        self._in_body = self._all_body = all_body and not has_text_tag
        self._in_sentence = False
        self._tag = ""
        self._outer: list[tuple[str | None, str, bool, bool, bool]] = []

    def open(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in _BREAKS:
            self.text(PARAGRAPH)
            return
        marks = tag == "s" and not self._in_sentence
        if tag in _OPINION_TAGS:
            in_body = self._in_sentence or (self._in_body and not self._field)
            marks = in_body or _OPINION_TAGS[tag] is OpinionTag.DOCUMENT
            self.has_tags_outside_body |= not marks
        self._outer.append((self._field, self._tag, self._in_body, self._in_sentence, marks))
        if tag not in _INLINE and tag not in _OPINION_TAGS:
            self._tag = tag
        if marks:
            if tag == "s":
                self._in_sentence = True
                if "docid" in attributes:  # The novelty track drops the spaces between them.
                    self.body.raw.append(" " if self._in_body else PARAGRAPH)
                self.attributes.setdefault("docid", attributes.get("docid", ""))
            self.body.open(tag, attributes)
        elif tag in _BODY_TAGS:
            self._field, self._in_body = None, True
            self.body.raw.append(PARAGRAPH)
        elif tag in _FIELD_OF_TAG and not self._is_part_of_text(_FIELD_OF_TAG[tag]):
            self._field = _FIELD_OF_TAG[tag]
            self.fields.setdefault(self._field, []).append(" ")
        elif not (self._has_text_tag or self._all_body or tag in _INLINE):
            self._in_body = tag in _STAND_INS
        if tag == "doc":
            self.attributes.update(attributes)

    def _is_part_of_text(self, field: str) -> bool:
        """A `<DATE>` or `<PRODUCT>` inside `<TEXT>` marks a mention, which must stay there."""
        return self._has_text_tag and self._in_body and field not in ("id", "title", "annotation")

    def shut(self, tag: str) -> None:
        if tag in _BREAKS:
            self.text(PARAGRAPH)
            return
        self._field, self._tag, self._in_body, self._in_sentence, marks = self._outer.pop()
        if marks:
            self.body.shut()

    def text(self, raw: str) -> None:
        if self._field:
            self.fields[self._field].append(raw)
        # The novelty track judges sentences of the headline too, so they belong to the text.
        if self._in_sentence or (self._in_body and not self._field):
            self.body.raw.append(raw)
        elif not self._field and (self._tag in self.others or not raw.isspace()):
            self.others.setdefault(self._tag, []).append(raw)

    def field(self, name: str) -> str | None:
        return one_line("".join(self.fields[name])) or None if name in self.fields else None


def articles(
    source: Source, records: Iterator[Element], *, needs_id: bool = True
) -> Iterator[Document]:
    """Read each record as a document, and reject those that are faulty."""
    parser = Parser()
    for number, record in enumerate(records, 1):
        tagged = "_" in record.markup and bool(SCHEME_TAG.search(record.markup))
        if tagged and (breach := next((b for b in breaches(record) if b.fatal), None)):
            source.reject(breach.line, breach.message)
            continue
        has_text_tag = bool(_TEXT_TAG.search(record.markup))
        article = _Article(has_text_tag=has_text_tag, all_body=tagged or not needs_id)
        try:
            parser.parse(record.markup, article)
            document = _document(article, None if needs_id else f"{source.stem}:{number}")
        except BadRecordError as error:
            source.reject(record.line, str(error))
            continue
        if article.has_tags_outside_body:
            source.warn(record.line, "opinion tags outside <TEXT> are left out.")
        if not document.date and article.field("date"):
            source.warn(record.line, "a date cannot be read, and is left out.")
        yield document


def _document(article: _Article, default_id: str | None) -> Document:
    attribute = one_line(article.attributes.get("id") or article.attributes.get("docid", ""))
    identifier = article.field("id") or attribute or article.field("docid") or default_id
    if not identifier:
        raise BadRecordError("the document has no <DOCNO>.")
    title, text = article.field("title"), article.body.finish()
    if title and identifier.startswith("FT"):
        title = _FT_PREFIX.sub("", title)
    is_fbis = identifier.startswith("FBIS") or text.startswith(("Language:", "Article Type:"))
    if is_fbis and not article.body.marks and (preamble := _FBIS_PREAMBLE.match(text)):
        text = preamble[1] + text[preamble.end() :].lstrip()
    grade = _number(article.field("grade"), "grade", -1e9, 1e9)
    document = Document(
        identifier,
        text,
        rating=_number(article.field("rating"), "rating", 1, 5),
        title=title,
        product=article.field("product"),
        date=_date(article, identifier),
        topic=article.field("topic"),
        query=article.field("query"),
        grade=None if grade is None else int(grade),
        metadata=_metadata(article, identifier),
        recommendation=_number(article.field("recommendation"), "recommendation", 0, 10),
        language=parse_language(article.field("language") or ""),
    )
    return _with_marks(document, article.body.marks) if article.body.marks else document


def _date(article: _Article, identifier: str) -> datetime.date | None:
    if "date" not in article.fields:
        return date_in_id(identifier)
    if not (written := article.field("date")):
        return None
    if compact := _YYMMDD.search(written):
        written = "{}/{}/{}".format(*compact.groups())
    with suppress(BadRecordError):
        return parse_date(written[:100], "ymd" if compact else None) or date_in_id(identifier)
    return date_in_id(identifier)


def _metadata(article: _Article, identifier: str) -> dict[str, Any]:
    metadata = {name: one_line(value) for name, value in article.attributes.items()}
    metadata.update({tag: one_line("".join(raw)) for tag, raw in article.others.items()})
    metadata.update(
        {tag: article.field(tag) or "" for tag in _SPARE_FIELDS if tag in article.fields}
    )
    kept = {name: value for name, value in metadata.items() if value and value != identifier}
    if written := article.field("metadata"):
        with suppress(ValueError, TypeError, RecursionError):
            return {**kept, **json.loads(written)}
        kept["metadata"] = written
    return kept


def _with_marks(document: Document, marks: list[Stretch]) -> Document:
    sentence_marks: list[Stretch] = []
    opinions = _opinions(marks, sentence_marks)
    if sentence_marks:
        bare = (SentenceSpan(mark.start, mark.end) for mark in sentence_marks)
        tagged = with_tagged_polarity(bare, opinions)
        sentences: tuple[SentenceSpan, ...] | None = tuple(map(_sentence, tagged, sentence_marks))
    else:
        sentences = sentences_from_tags(document.text, opinions)
    spans = (span for outer in opinions for span in outer.walk())
    polarity = next((span.polarity for span in spans if span.tag is OpinionTag.DOCUMENT), None)
    return replace(document, polarity=polarity, sentences=sentences, opinions=opinions)


def _opinions(marks: list[Stretch], sentence_marks: list[Stretch]) -> tuple[OpinionSpan, ...]:
    """Return the tree of Ku's tags, and move the `<s>` marks in it to `sentence_marks`."""
    spans: list[OpinionSpan] = []
    for mark in marks:
        if mark.tag == "s":
            sentence_marks.append(mark)
            spans += _opinions(mark.children, sentence_marks)
        else:
            kind = mark.attributes.get("type", "").strip("“”‘’ ").upper() or None
            children = _opinions(mark.children, sentence_marks)
            spans.append(OpinionSpan(_OPINION_TAGS[mark.tag], mark.start, mark.end, kind, children))
    return tuple(spans)


def _sentence(sentence: SentenceSpan, mark: Stretch) -> SentenceSpan:
    given = {name: one_line(value) for name, value in mark.attributes.items()}
    flags = {"true": True, "false": False}
    return replace(
        sentence,
        polarity=parse_polarity(given["polarity"]) if "polarity" in given else sentence.polarity,
        rating=_number(given.get("rating"), "sentence's rating", -2, 2),
        id=given.get("num"),
        relevant=flags.get(given.get("relevant", "")),
        novel=flags.get(given.get("novel", "")),
    )


def _number(text: str | None, what: str, low: float, high: float) -> float | None:
    if text is None:
        return None
    try:
        if low <= float(text) <= high:
            return float(text)
    except ValueError:
        pass
    raise BadRecordError(f"the {what} {excerpt(text)} is not a number from {low:g} to {high:g}.")
