"""Unpacking a file by its first bytes, whatever its name says."""

import bz2
import gzip
import lzma
import tempfile
import zipfile
import zlib
from contextlib import ExitStack
from typing import IO, cast


class UnpackError(Exception):
    """Packed data that cannot be read as one file."""


SUFFIXES = {".gz", ".bz2", ".xz", ".zip", ".z", ".0z", ".1z", ".2z"}
ERRORS = (UnpackError, EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, zipfile.BadZipFile)


def decompressed(stream: IO[bytes], stack: ExitStack) -> IO[bytes]:
    """Return the plain bytes of a seekable stream. `stack` closes whatever is opened."""
    magic = stream.read(10)
    stream.seek(0)
    if magic.startswith(b"\x1f\x8b"):
        return cast(IO[bytes], stack.enter_context(gzip.open(stream)))
    if magic.startswith(b"BZh") and magic.endswith(b"1AY&SY"):
        return stack.enter_context(bz2.open(stream))
    if magic.startswith(b"\xfd7zXZ"):
        return stack.enter_context(lzma.open(stream))
    if magic.startswith(b"\x1f\x9d"):
        return _uncompress(stream, stack.enter_context(tempfile.TemporaryFile()))
    if magic.startswith(b"PK\x03\x04"):
        return _only_member(stream, stack)
    return stream


def _uncompress(stream: IO[bytes], copy: IO[bytes]) -> IO[bytes]:
    import ncompress

    try:
        ncompress.decompress(stream, copy)
    except ValueError as error:
        raise UnpackError(error) from None
    copy.seek(0)
    return copy


def _only_member(stream: IO[bytes], stack: ExitStack) -> IO[bytes]:
    archive = stack.enter_context(zipfile.ZipFile(stream))
    names = [n for n in archive.namelist() if not n.endswith("/") and not n.startswith("__MACOSX")]
    if "[Content_Types].xml" in names:  # A workbook is a zip file that its reader wants whole.
        stream.seek(0)
        return stream
    if len(names) != 1:
        raise UnpackError(f"it holds {len(names)} files")
    try:
        return stack.enter_context(archive.open(names[0]))
    except RuntimeError:
        raise UnpackError("it is encrypted, or packed by an unknown method") from None
