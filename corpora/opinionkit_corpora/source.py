"""One input file, as a reader sees it."""

import codecs
import io
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import PurePath
from typing import IO, TYPE_CHECKING, cast

from opinionkit_corpora import compression
from opinionkit_corpora.errors import CorpusError
from opinionkit_corpora.limits import MAX_COLUMNS, MAX_RECORD_CHARACTERS
from opinionkit_corpora.report import FileReport, Problem, ReadReport, log

if TYPE_CHECKING:
    from opinionkit_corpora.options import ReadOptions

_HEAD_BYTES = 2**16
_BLOCK_CHARACTERS = 2**18
_LOGGED_SKIPS = 20
_DETECTION_BYTES = 2**25
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}

# No valid text decodes to a lone surrogate, so one can mark a bad byte until its line is known.
_UNDECODABLE = "\udcff"
_MARK_ERRORS = "opinionkit_corpora.mark"
codecs.register_error(
    _MARK_ERRORS, lambda error: (_UNDECODABLE, cast(UnicodeDecodeError, error).end)
)


class Source:
    """A file that can be opened any number of times, already decompressed."""

    def __init__(
        self,
        name: str,
        opener: Callable[[], IO[bytes]],
        options: "ReadOptions",
        report: ReadReport,
    ) -> None:
        self.name = name
        self.options = options
        self.summary = FileReport(name)
        self._opener = opener
        self._report = report
        self._skipped: set[Problem] = set()
        self._warned: set[str] = set()
        path = PurePath(name)
        if path.suffix.lower() in compression.SUFFIXES:
            path = PurePath(path.stem)
        self.stem = path.stem
        self.suffix = path.suffix.lower()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Open the decompressed bytes."""
        try:
            with ExitStack() as stack:
                yield compression.decompressed(stack.enter_context(self._opener()), stack)
        except compression.ERRORS as error:
            message = f"cannot be unpacked ({error}). Copy it again, or unpack it yourself."
            raise self.error(None, message) from None
        except OSError as error:
            raise self.error(None, f"cannot be read: {error.strerror or error}.") from None

    @cached_property
    def head_bytes(self) -> bytes:
        """The first 64 kB."""
        with self.open() as stream:
            return stream.read(_HEAD_BYTES)

    @cached_property
    def head(self) -> str:
        """The first 64 kB as rough text, good enough to recognise a format by."""
        text = self.head_bytes.decode(self.stated_encoding or "utf-8", errors="replace")
        return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def detected_encoding(self) -> str:
        """The user's encoding, or else chardet's choice, for formats that have no default."""
        if self.options.encoding:
            return self.options.encoding
        import chardet

        with self.open() as stream:
            sample = stream.read(_DETECTION_BYTES + 1)
        found = chardet.detect(sample, max_bytes=_DETECTION_BYTES, prefer_superset=True)
        # UTF-16 passes for ASCII too, but half of its bytes are zero.
        is_ascii = sample.isascii() and sample.count(0) < len(sample) / 4
        name = "utf-8" if is_ascii else found["encoding"] or "utf-8"
        if not name.lower().startswith("utf"):
            self.warn(None, f"read as {name}. If letters look wrong, give --encoding.")
        return name

    def lines(
        self, encoding: str = "utf-8", *, skippable: bool = False
    ) -> Iterator[tuple[int, str]]:
        """Yield each line with its number, and without its line end.

        `encoding` is the format's default, which the user's choice overrides. Where every line
        is a record, `skippable` lets `skip_bad` pass over one that does not decode.
        """
        with self._text(encoding) as stream:
            number = 0
            while line := stream.readline(MAX_RECORD_CHARACTERS + 1):
                number += 1
                if len(line) > MAX_RECORD_CHARACTERS:
                    raise self.too_long(number)
                if _UNDECODABLE not in line:
                    # Files joined with `cat` keep a byte order mark at each seam.
                    yield number, line.removesuffix("\n").removeprefix("\ufeff")
                elif skippable:
                    self.reject(number, self._wrong_encoding())
                else:
                    raise self.error(number, self._wrong_encoding())

    def blocks(self, encoding: str = "utf-8") -> Iterator[str]:
        """Yield the text in large pieces, for formats in which lines do not matter."""
        with self._text(encoding) as stream:
            line = 1
            while block := stream.read(_BLOCK_CHARACTERS):
                if (position := block.find(_UNDECODABLE)) >= 0:
                    raise self.error(line + block.count("\n", 0, position), self._wrong_encoding())
                yield block.removeprefix("\ufeff") if line == 1 else block
                line += block.count("\n")

    def error(self, line: int | None, message: str) -> CorpusError:
        """Make the error for a fault that rules out the whole file."""
        return CorpusError(str(Problem(self.name, line, message)))

    def too_long(self, line: int | None) -> CorpusError:
        """Make the error for a record past the limit of size."""
        limit = f"{MAX_RECORD_CHARACTERS:,} characters"
        return self.error(line, f"a record is longer than the limit of {limit}. Split it.")

    def too_wide(self, line: int) -> CorpusError:
        """Make the error for a table past the limit of columns."""
        return self.error(line, f"more than {MAX_COLUMNS:,} columns. Keep the needed ones.")

    def reject(self, line: int, message: str) -> None:
        """Refuse one record: raise, or with `skip_bad` note it and return."""
        if not self.options.skip_bad:
            raise self.error(line, f"{message} Correct it, or pass over it with --skip-bad.")
        problem = Problem(self.name, line, message)
        if problem in self._skipped:  # Tables are read twice.
            return
        self._skipped.add(problem)
        self._report.skipped.append(problem)
        if len(self._report.skipped) <= _LOGGED_SKIPS:
            log.warning("Skipped %s", problem)

    def warn(self, line: int | None, message: str) -> None:
        """Tell the user of something odd, the first time that it occurs in this file."""
        if message not in self._warned:
            self._warned.add(message)
            log.warning("%s", Problem(self.name, line, message))

    @cached_property
    def stated_encoding(self) -> str | None:
        """The user's encoding, or else that of a byte order mark."""
        marked = (
            name for mark, name in _BYTE_ORDER_MARKS.items() if self.head_bytes.startswith(mark)
        )
        return self.options.encoding or next(marked, None)

    def _wrong_encoding(self) -> str:
        return f"the text is not {self.summary.encoding}. Name its encoding with --encoding."

    @contextmanager
    def _text(self, default: str) -> Iterator[io.TextIOWrapper]:
        self.summary.encoding = encoding = self.stated_encoding or default
        try:
            with self.open() as stream, io.TextIOWrapper(stream, encoding, _MARK_ERRORS) as text:
                yield text
        except UnicodeError:  # UTF-16 with no byte order mark does not reach the error handler.
            raise self.error(1, self._wrong_encoding()) from None
