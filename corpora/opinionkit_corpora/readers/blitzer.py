"""The pseudo-XML of Blitzer, Dredze and Pereira's multi-domain reviews."""

import re
from collections.abc import Iterator

from opinionkit_corpora.markup.elements import elements, opens_with
from opinionkit_corpora.markup.sgml import ATTRIBUTE, unescape, without_comments
from opinionkit_corpora.source import Source
from opinionkit_corpora.tables.documents import TableReader
from opinionkit_corpora.tables.survey import Row

_START_TAG = re.compile(r"<([A-Za-z][\w.-]*+)(?:\s[^<>]*?)?(/?)>")


class BlitzerReader(TableReader):
    """`<review>` blocks with a tag for each field. The text may hold bare `&` and `<`."""

    name = "blitzer"
    suffixes = (".review",)

    @classmethod
    def recognises(cls, source: Source) -> bool:
        return opens_with(source, "review") and not opens_with(source, "sentences|doc")

    def rows(self, source: Source) -> Iterator[Row]:
        for line, written, _ in elements(source, "review", source.detected_encoding):
            markup = without_comments(written)
            position = markup.index(">")
            cells: dict[str, object] = {
                name: unescape(value.strip("\"'"))
                for name, value in re.findall(ATTRIBUTE, markup[:position])
            }
            if not _START_TAG.search(markup, position):
                cells["text"] = unescape(markup[position + 1 : markup.rindex("<")].strip())
            while tag := _START_TAG.search(markup, position):
                end = tag.end() if tag[2] else markup.find(f"</{tag[1]}>", tag.end())
                if end < 0:
                    source.reject(line, f"<{tag[1]}> has no end tag in this review.")
                    break
                cells.setdefault(tag[1], unescape(markup[tag.end() : end].strip()) or None)
                position = end
            else:
                yield line, cells
