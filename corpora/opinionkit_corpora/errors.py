"""What goes wrong with a corpus."""

from collections.abc import Iterable
from difflib import get_close_matches


class CorpusError(Exception):
    """Input that cannot be read.

    The message gives the file, the line and the remedy.
    """


class BadRecordError(Exception):
    """One record is faulty. The reader that catches this adds the file and the line."""


class UnsettledError(Exception):
    """A column leaves open how it is to be read. The message names the option that settles it."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line, self.message = line, message


def excerpt(value: object, limit: int = 60) -> str:
    """Quote a user's value for a message: short, and with control characters escaped."""
    text = str(value)
    return repr(text if len(text) <= limit else text[:limit] + "...")


def suggestion(name: str, known: Iterable[str]) -> str:
    """Say which known name was probably meant, and list the rest."""
    names = sorted(map(str, known))
    nearest = get_close_matches(name, names, n=1)
    hint = f"Did you mean {nearest[0]!r}? " if nearest else ""
    return f"{hint}Known: {', '.join(names) or 'none'}."
