"""Decoding NTCIR's documents and topics, whose encoding goes with the language they declare."""

import re
from collections.abc import Iterator

from opinionkit_corpora.errors import excerpt
from opinionkit_corpora.markup.elements import Element, elements, markup_encoding
from opinionkit_corpora.source import Source

_BIG5 = "cp950"  # With the few characters that Microsoft added, as cp949 is to EUC-KR.
_ENCODING_OF_LANGUAGE = {
    **dict.fromkeys(("ch", "tc", "ct", "zh", "zh-tw", "chinese"), _BIG5),
    **dict.fromkeys(("sc", "cs", "zh-cn"), "gb18030"),
    **dict.fromkeys(("ja", "jp", "jpn", "japanese"), "euc-jp"),
    **dict.fromkeys(("kr", "ko", "kor", "korean"), "cp949"),
    **dict.fromkeys(("en", "eng", "english"), "latin-1"),
}
# A topic is written in its TLANG. Its SLANG is the language that it was translated from.
_LANGUAGE = re.compile(r"""<t?lang>\s*([\w-]+)|<\w+ [^<>]*\blang ?= ?["']?([\w-]+)""", re.I)
# Big5 has such pairs in nearly every line, and no EUC encoding has any.
_ONLY_BIG5 = re.compile(r"(?:[\x00-\x7f]|[\x80-\xff]{2})*+[\x80-\xff][@-~]")


def ntcir_elements(source: Source, name: str) -> Iterator[Element]:
    """Yield each element, in the encoding of the file if that has one, or else of its language."""
    if known := source.stated_encoding or markup_encoding(source, ""):
        yield from elements(source, name, known)
        return
    # Latin-1 keeps every byte, and no second byte of these encodings is a bracket.
    for record in elements(source, name, "latin-1"):
        if record.markup.isascii():
            yield record
            continue
        source.summary.encoding = encoding = _encoding(source, record)
        try:
            yield record._replace(markup=record.markup.encode("latin-1").decode(encoding))
        except UnicodeDecodeError as error:
            line = record.line + record.markup.count("\n", 0, error.start)
            message = f"the text is not {encoding}. Name its encoding with --encoding."
            raise source.error(line, message) from None


def _encoding(source: Source, record: Element) -> str:
    if declared := _LANGUAGE.search(record.markup):
        language = declared[1] or declared[2]
        if encoding := _ENCODING_OF_LANGUAGE.get(language.lower()):
            return encoding
        problem = f"the language {excerpt(language)} tells no encoding"
    elif _ONLY_BIG5.match(record.markup) or source.summary.encoding == _BIG5:
        return _BIG5
    else:
        problem = "neither a language nor an encoding is declared"
    raise source.error(record.line, f"{problem}. Give --encoding, such as big5, euc-jp or euc-kr.")
