"""The permalink pages of TREC's Blog06 collection."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from lxml import etree

from opinionkit_corpora.markup.elements import Element, elements, opens_with
from opinionkit_corpora.reader import Reader
from opinionkit_corpora.readers.articles import articles
from opinionkit_corpora.records import Document
from opinionkit_corpora.source import Source

_HEADER = re.compile(r"<(/?)DOCHDR>", re.IGNORECASE)
_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_HIDDEN = {"script", "style", "noscript", "template", "iframe", "select", "textarea"}
_BLOCKS = {
    *("address", "article", "blockquote", "br", "dd", "div", "dl", "dt", "footer", "form"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "ol", "p", "pre", "section"),
    *("table", "td", "th", "tr", "ul"),
}


class BlogReader(Reader):
    """Raw HTML after a `<DOCHDR>`, reduced to its title and visible text."""

    name = "blog06"

    @classmethod
    def recognises(cls, source: Source) -> bool:
        return opens_with(source, "doc") and opens_with(source, "dochdr")

    def read(self, source: Source) -> Iterator[Document]:
        # Latin-1 keeps every byte, so that each page can be decoded as it declares.
        for record in elements(source, "doc", "latin-1"):
            parts = _HEADER.split(record.markup, maxsplit=2)
            if parts[1::2] != ["", "/"]:
                source.reject(record.line, "the page has no <DOCHDR> ... </DOCHDR>.")
                continue
            fields, header, html = parts[::2]
            html = html[: html.rindex("<")]
            if source.summary.encoding == "latin-1" and not source.options.encoding:
                html = _decoded(html, header, source, record.line)
            title, text = _Page.read(html)
            for document in articles(source, iter([Element(record.line, fields)])):
                yield replace(document, title=title, text=text)


def _decoded(html: str, header: str, source: Source, line: int) -> str:
    declared = _CHARSET.search(header) or _CHARSET.search(html, 0, 4096)
    name = declared[1].lower() if declared else "utf-8"
    try:
        # As in browsers, a page that says Latin-1 means Windows' superset of it.
        return html.encode("latin-1").decode("cp1252" if name == "iso-8859-1" else name)
    except (LookupError, ValueError):
        source.warn(line, "a page is not in the encoding that it declares; it is read as Latin-1.")
        return html


class _Page:
    """A target for lxml's HTML parser, which builds no tree and so has no limit of depth."""

    def __init__(self) -> None:
        self.title: list[str] = []
        self.paragraphs: list[list[str]] = [[]]
        self._hidden = 0
        self._in_title = False

    @classmethod
    def read(cls, html: str) -> tuple[str | None, str]:
        page = cls()
        options: dict[str, Any] = {"target": page, "encoding": "utf-8", "huge_tree": True}
        if html.strip():
            etree.fromstring(
                html.replace("\0", "").encode(errors="replace"), etree.HTMLParser(**options)
            )
        title, *paragraphs = (" ".join("".join(p).split()) for p in (page.title, *page.paragraphs))
        return title or None, "\n\n".join(filter(None, paragraphs))

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._edge(tag, 1)

    def end(self, tag: str) -> None:
        self._edge(tag, -1)

    def data(self, text: str) -> None:
        if not self._hidden:
            (self.title if self._in_title else self.paragraphs[-1]).append(text)

    def close(self) -> None:
        pass

    def _edge(self, tag: str, step: int) -> None:
        if tag in _HIDDEN:
            self._hidden += step
        elif tag == "title":
            self._in_title = step > 0
        elif tag in _BLOCKS and self.paragraphs[-1]:
            self.paragraphs.append([])
