"""One input file, as a reader sees it."""

import bz2
import codecs
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import PurePath
from typing import IO, TYPE_CHECKING, cast

from opinionkit_corpora.errors import CorpusError
from opinionkit_corpora.limits import MAX_RECORD_CHARACTERS
from opinionkit_corpora.report import FileReport, Problem, ReadReport, log

if TYPE_CHECKING:
    from opinionkit_corpora.options import ReadOptions

_HEAD_BYTES = 2**16
_BLOCK_CHARACTERS = 2**18
_LOGGED_SKIPS = 20
_COMPRESSED_SUFFIXES = {".gz", ".bz2", ".xz", ".z", ".0z", ".1z", ".2z"}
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
        path = PurePath(name)
        if path.suffix.lower() in _COMPRESSED_SUFFIXES:
            path = PurePath(path.stem)
        self.stem = path.stem
        self.suffix = path.suffix.lower()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Open the decompressed bytes."""
        try:
            with ExitStack() as stack:
                yield _decompressed(stack.enter_context(self._opener()), stack)
        except (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile) as error:
            message = f"the compressed data is damaged or cut short ({error}). Copy it again."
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
        text = self.head_bytes.decode(self._encoding("utf-8"), errors="replace")
        return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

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

    def too_long(self, line: int) -> CorpusError:
        """Make the error for a record past the limit of size."""
        limit = f"{MAX_RECORD_CHARACTERS:,} characters"
        return self.error(line, f"a record is longer than the limit of {limit}. Split it.")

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

    def _encoding(self, default: str) -> str:
        marked = (
            name for mark, name in _BYTE_ORDER_MARKS.items() if self.head_bytes.startswith(mark)
        )
        return self.options.encoding or next(marked, default)

    def _wrong_encoding(self) -> str:
        return f"the text is not {self.summary.encoding}. Name its encoding with --encoding."

    @contextmanager
    def _text(self, default: str) -> Iterator[io.TextIOWrapper]:
        self.summary.encoding = encoding = self._encoding(default)
        try:
            with self.open() as stream, io.TextIOWrapper(stream, encoding, _MARK_ERRORS) as text:
                yield text
        except UnicodeError:  # UTF-16 with no byte order mark does not reach the error handler.
            raise self.error(1, self._wrong_encoding()) from None


def _decompressed(stream: IO[bytes], stack: ExitStack) -> IO[bytes]:
    magic = stream.read(10)
    stream.seek(0)
    if magic.startswith(b"\x1f\x8b"):
        return cast(IO[bytes], stack.enter_context(gzip.open(stream)))
    if magic.startswith(b"BZh") and magic.endswith(b"1AY&SY"):
        return stack.enter_context(bz2.open(stream))
    if magic.startswith(b"\xfd7zXZ"):
        return stack.enter_context(lzma.open(stream))
    return stream
