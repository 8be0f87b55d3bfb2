"""Telling when two reviews have the same words, and when they are one review."""

import hashlib
import re

from opinionkit_corpora import Document

_TELLING_LENGTH = 50
"""In bytes, so that a Chinese character counts for three. Two people may write a shorter text."""
_NUMBERED = re.compile(r"(.*):(\d{1,18})(?: \(\d+\))?", re.DOTALL)
"""The id that a reader makes up from a file's name and a row's number."""


def wording(document: Document) -> int | None:
    """A hash of its words, or None if they are too few to tell a copy by."""
    words = _words(document)
    return _hash(words) if len(words.encode(errors="replace")) >= _TELLING_LENGTH else None


def fingerprint(document: Document) -> int:
    """The same in each export that holds the review. A row's number is not, so it plays no part."""
    if made_up_id(document) is None:
        return _hash(document.id, document.product, _words(document))
    stars = document.rating and float(document.rating)
    return _hash(document.date, stars, document.product, _words(document))


def made_up_id(document: Document) -> tuple[str, int] | None:
    """For a review that came with no id, the name of its file and the number of its row."""
    match = _NUMBERED.fullmatch(str(document.id))
    return match and (match[1], int(match[2]))


def _words(document: Document) -> str:
    return " ".join(document.text.casefold().split())


def _hash(*values: object) -> int:
    """Of 63 bits, and so never negative."""
    text = "\0".join(map(str, values)).encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest()) >> 1
