"""TREC and NTCIR documents, with or without Ku's tags."""

import re
from collections.abc import Iterator
from itertools import groupby

from opinionkit_corpora.ku.scheme import SCHEME_TAG
from opinionkit_corpora.markup.elements import (
    Element,
    elements,
    markup_encoding,
    opens_with,
    whole_text,
)
from opinionkit_corpora.markup.ntcir import ntcir_elements
from opinionkit_corpora.reader import Reader
from opinionkit_corpora.readers.articles import articles
from opinionkit_corpora.records import Document
from opinionkit_corpora.source import Source

_ATTITUDE_BEFORE = re.compile(r"<DOC_ATTITUDE\s[^<>]*(?<!/)>(?=\s*\Z)", re.IGNORECASE)
_MULTIBYTE = re.compile(r"[\xa1-\xfe][\x80-\xfe]")
_ASIAN = re.compile(r"(?!(.)\1)[\xa1-\xfe]{12}")
_DOCID = re.compile(r"""\sdocid\s*=\s*["']?([^\s"'<>]+)""", re.IGNORECASE)


class TrecReader(Reader):
    """The news collections of TREC: AP, FT, LA Times, FBIS, WSJ, AQUAINT and AQUAINT-2."""

    name = "trec"

    @classmethod
    def recognises(cls, source: Source) -> bool:
        return opens_with(source, "doc")

    def read(self, source: Source) -> Iterator[Document]:
        return articles(source, self.records(source))

    def records(self, source: Source) -> Iterator[Element]:
        """Yield the markup of each document."""
        return _with_attitudes(_western_documents(source))


class NtcirReader(TrecReader):
    """The CLIR and CIRB010 documents of NTCIR."""

    name = "ntcir"

    @classmethod
    def recognises(cls, source: Source) -> bool:
        return opens_with(source, "doc") and (
            opens_with(source, "lang")
            or (opens_with(source, "id") and not opens_with(source, "docno"))
        )

    def records(self, source: Source) -> Iterator[Element]:
        return _with_attitudes(ntcir_elements(source, "doc"))


class NoveltyReader(TrecReader):
    """The novelty track's documents, split into `<s>` sentences, with or without `<DOC>`."""

    name = "novelty"

    @classmethod
    def recognises(cls, source: Source) -> bool:
        return bool(re.search(r"<s\s(?:[^<>]*\s)?docid\s*=", source.head, re.IGNORECASE))

    def records(self, source: Source) -> Iterator[Element]:
        if opens_with(source, "doc"):
            yield from super().records(source)
            return
        sentences = elements(source, "s", markup_encoding(source, "latin-1"))
        for _, group in groupby(sentences, lambda sentence: _DOCID.findall(sentence.markup)[:1]):
            first, *rest = group
            markup = "\n".join(sentence.markup for sentence in (first, *rest))
            yield Element(first.line, f"<TEXT>{markup}</TEXT>")


class KuReader(TrecReader):
    """Ku's tags, inside TREC or NTCIR documents or in bare text."""

    name = "ku"

    @classmethod
    def recognises(cls, source: Source) -> bool:
        return bool(SCHEME_TAG.search(source.head))

    @classmethod
    def could_hold_tags(cls, source: Source) -> bool:
        """Say whether the file has tags, or documents in which they may come further on."""
        return cls.recognises(source) or opens_with(source, "doc")

    def read(self, source: Source) -> Iterator[Document]:
        return articles(source, self.records(source), needs_id=False)

    def records(self, source: Source) -> Iterator[Element]:
        if opens_with(source, "doc"):
            return (NtcirReader if NtcirReader.recognises(source) else TrecReader)().records(source)
        encoding = markup_encoding(source, "utf-8")
        text = whole_text(source, encoding)
        if len(re.findall(r"<DOC_ATTITUDE\b", text, re.IGNORECASE)) > 1:
            return elements(source, "doc_attitude", encoding)
        return iter([Element(1, text)])


def _western_documents(source: Source) -> Iterator[Element]:
    for record in elements(source, "doc", markup_encoding(source, "latin-1")):
        # Any bytes at all are valid Latin-1, so a wrong choice would otherwise pass unseen.
        unchecked = source.summary.encoding == "latin-1" and not source.options.encoding
        if unchecked and not record.markup.isascii() and _MULTIBYTE.search(record.markup):
            if _ASIAN.search(record.markup):
                message = "the text is not Latin-1. Give --encoding, such as big5 or euc-jp."
                raise source.error(record.line, message)
            source.warn(record.line, "this may not be Latin-1 text. If not, give --encoding.")
        yield record


def _with_attitudes(records: Iterator[Element]) -> Iterator[Element]:
    for record in records:
        if attitude := _ATTITUDE_BEFORE.search(record.before):
            opening = attitude[0].replace("\n", " ")
            yield Element(record.line, f"{opening}{record.markup}</DOC_ATTITUDE>")
        else:
            yield record
