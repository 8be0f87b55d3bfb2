"""Noticing text that is not in the language of the model."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache

from opinionkit.text.language import Language
from opinionkit_corpora import Document

log = logging.getLogger(__name__)

_SAMPLE_LENGTH = 300
_WORD = re.compile(r"[^\W\d_]+")
_MIN_FOREIGN_BYTES = 6
"""Fewer, as in "OK" or a face made of kana, are no sign of another language."""


def watch_language(documents: Iterable[Document], language: Language) -> Iterator[Document]:
    """Pass the documents on, and at their end warn once of any in another language."""
    own, foreign = language.words("common_words"), language.words("foreign_words")
    total = strangers = 0
    first = ""
    for document in documents:
        total += 1
        words = _WORD.findall(document.text[:_SAMPLE_LENGTH].lower())
        telltales = len(foreign.intersection(words))
        if _in_other_script("".join(words), language.script) or (
            telltales >= 2 and telltales > len(own.intersection(words))
        ):
            first = first if strangers else document.id
            strangers += 1
        yield document
    if strangers:
        log.warning(
            "%s not look like %s, the language of this model, so %s ratings mean little. "
            "Another language needs a model fitted with its own preset or analysis.language.",
            f"Document {first!r} does"
            if strangers == 1
            else f"{strangers:,} of {total:,} documents (the first is {first!r}) do",
            language.name,
            "its" if strangers == 1 else "their",
        )


def _in_other_script(letters: str, script: str) -> bool:
    if not script or (script == "LATIN" and letters.isascii()):
        return False
    # Bytes, since one Chinese character says about as much as three Latin letters.
    foreign = len("".join(c for c in letters if not _belongs(c, script)).encode())
    return foreign >= _MIN_FOREIGN_BYTES and 3 * foreign > 2 * len(letters.encode())


@cache
def _belongs(letter: str, script: str) -> bool:
    return script in unicodedata.name(letter, "")
