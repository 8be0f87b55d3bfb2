"""Plain text."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal

from pydantic import BaseModel

from opinionkit_corpora.markup.elements import whole_text
from opinionkit_corpora.reader import Reader
from opinionkit_corpora.records import Document
from opinionkit_corpora.report import log
from opinionkit_corpora.source import Source

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")


class TextReader(Reader):
    """Unrated reviews: one on each line, in each paragraph, or in each file."""

    name = "text"
    suffixes = (".txt", ".text")

    class Options(BaseModel):
        unit: Literal["line", "paragraph", "file"] = "line"

    @classmethod
    def recognises(cls, source: Source) -> bool:
        return source.name == "stdin" and not _is_binary(source)

    def read(self, source: Source) -> Iterator[Document]:
        if _is_binary(source) and not source.detected_encoding.lower().startswith("utf-16"):
            raise source.error(None, "it is not a text file. Check that it is the right input.")
        log.info("%s: plain text, one document for each %s", source.name, self.options.unit)
        for number, text in enumerate(self._texts(source), 1):
            yield Document(f"{source.stem}:{number}", text)

    def _texts(self, source: Source) -> Iterator[str]:
        if self.options.unit == "file":
            return iter([whole_text(source, source.detected_encoding).strip()])
        lines = (line.strip() for _, line in source.lines(source.detected_encoding))
        if self.options.unit == "line":
            return filter(None, lines)
        return (" ".join(group) for filled, group in groupby(lines, bool) if filled)


def _is_binary(source: Source) -> bool:
    return len(_CONTROL.findall(source.head)) > max(2, len(source.head) / 50)
