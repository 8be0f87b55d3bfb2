"""Decoding a JSON file piece by piece."""

import json
import re
from collections.abc import Iterable
from typing import Any

from opinionkit_corpora.limits import MAX_WHOLE_FILE_CHARACTERS
from opinionkit_corpora.source import Source

DECODER = json.JSONDecoder(strict=False)
TOO_DEEP = "the JSON is nested too deeply."
_BETWEEN_VALUES = re.compile(r"[\s,]*")


class Scanner:
    """Decodes one value after another, holding little more than the present one."""

    def __init__(self, source: Source, blocks: Iterable[str], line: int) -> None:
        self.line = line
        self._source = source
        self._blocks = iter(blocks)
        self._text = ""
        self._position = 0

    def peek(self) -> str:
        """Return the first character of the next value, or nothing at the end."""
        while True:
            gap = _BETWEEN_VALUES.match(self._text, self._position)
            self.advance(len(gap[0]) if gap else 0)
            if self._position < len(self._text) or not self._extend():
                return self._text[self._position : self._position + 1]

    def advance(self, count: int) -> None:
        self.line += self._text.count("\n", self._position, self._position + count)
        self._position += count

    def value(self) -> tuple[int, Any, str]:
        """Return the next value, with its line and its JSON."""
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._position)
            except RecursionError:
                raise self._source.error(self.line, f"{TOO_DEEP} Flatten it.") from None
            except ValueError as error:
                stop = getattr(error, "pos", self._position)
                line = self.line + self._text.count("\n", self._position, stop)
                may_go_on = stop > len(self._text) - 20 or "Unterminated" in str(error)
                if may_go_on and self._extend():
                    continue
                message = f"the JSON is damaged or cut short: {cause(error)}. Repair it there."
                raise self._source.error(line, message) from None
            line, text = self.line, self._text[self._position : end]
            self.advance(len(text))
            return line, value, text

    def _extend(self) -> bool:
        """Double what is held, so that the retries on one long value take linear time."""
        pieces = [self._text[self._position :]]
        if len(pieces[0]) > MAX_WHOLE_FILE_CHARACTERS:
            limit = f"{MAX_WHOLE_FILE_CHARACTERS:,} characters"
            raise self._source.error(self.line, f"a value is over {limit}. Save it as JSON Lines.")
        wanted = len(pieces[0])
        for block in self._blocks:
            pieces.append(block)
            if (wanted := wanted - len(block)) < 0:
                break
        self._text, self._position = "".join(pieces), 0
        return len(pieces) > 1


def cause(error: ValueError) -> str:
    """Word a decoding error for a message that already gives the line."""
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg.removesuffix(' at').lower()} at column {error.colno}"
    return "a number is too long"
