"""Checks of a reader."""

import gzip
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from opinionkit.base.errors import OpinionKitError
from opinionkit.plugin.calling.blame import PluginFaultError, blame
from opinionkit.testing.specimen import CheckError, NotApplicableError, Specimen
from opinionkit_corpora import (
    CorpusError,
    Document,
    Judgement,
    ReadOptions,
    ReadReport,
    Source,
    Topic,
)

_ODD_FILES = {
    "a line of prose": b"Nothing here but words\n",
    "blank lines and separators": b"\n\n,;|\t\n<\n{\n\n",
    "bytes that are not text": bytes(range(255, -1, -1)),
}


def check_suffixes(specimen: Specimen) -> None:
    suffixes = specimen.plugin.suffixes
    if isinstance(suffixes, str) or any(it != it.lower() or it[:1] != "." for it in suffixes):
        raise CheckError(
            f'`suffixes` is {suffixes!r}. Give a tuple of lower-case endings, such as (".txt",).'
        )


def check_results(specimen: Specimen) -> None:
    for name, content in _examples(specimen):
        records = _read(specimen, name, content)
        if not records:
            raise CheckError(f"It found no record in {name}. Yield a Document for each review.")
        for number, record in enumerate(records, 1):
            if fault := _record_fault(record):
                raise CheckError(f"Record {number} of {name} {fault}")


def check_deterministic(specimen: Specimen) -> None:
    for name, content in _examples(specimen):
        if _read(specimen, name, content) != _read(specimen, name, content):
            raise CheckError(
                f"Two readings of {name} differ. Make ids from source.stem and the line number, "
                "and keep nothing from one file to the next."
            )


def check_compressed(specimen: Specimen) -> None:
    for name, content in _examples(specimen):
        if content.startswith(b"\x1f\x8b"):
            continue
        try:
            same = _read(specimen, f"{name}.gz", gzip.compress(content)) == _read(
                specimen, name, content
            )
        except (OpinionKitError, CorpusError):
            same = False
        if not same:
            raise CheckError(
                f"It reads {name} differently when that is compressed. Read through source.lines "
                "or source.open, and use source.stem in place of the path."
            )


def check_odd_files(specimen: Specimen) -> None:
    name = "odd" + next(iter(specimen.plugin.suffixes), "")
    for description, content in _ODD_FILES.items():
        try:
            with blame(specimen.definition.title, "in recognises"):
                claimed = specimen.plugin.recognises(_source(name, content))
            if claimed and description == "a line of prose":
                raise CheckError(
                    "It recognises a line of prose, and so would take other readers' files. "
                    "Return True only for what is unmistakably in its format."
                )
            _read(specimen, name, content)
        except CorpusError:
            continue
        except PluginFaultError as error:
            raise CheckError(
                f"On a file of {description}: {error}\nHand a faulty record to source.reject, or "
                "raise source.error for the whole file."
            ) from error


def _examples(specimen: Specimen) -> Iterator[tuple[str, bytes]]:
    if not specimen.examples:
        raise NotApplicableError("Give a file in its format with --data (examples= in Python).")
    for example in specimen.examples:
        try:
            yield str(example), Path(example).read_bytes()
        except OSError as error:
            raise CheckError(
                f"{example}: {error.strerror}. A reader's examples are files."
            ) from None


def _source(name: str, content: bytes) -> Source:
    return Source(name, lambda: io.BytesIO(content), ReadOptions(), ReadReport())


def _read(specimen: Specimen, name: str, content: bytes) -> list[Any]:
    with blame(specimen.definition.title, f"in read, on {name}"):
        return list(specimen.create().read(_source(name, content)))


def _record_fault(record: object) -> str | None:
    if not isinstance(record, Document | Topic | Judgement):
        return f"is of type {type(record).__name__}. Yield a Document, a Topic or a Judgement."
    if not isinstance(record, Document):
        return None
    if not (isinstance(record.id, str) and isinstance(record.text, str)):
        return "has an id or a text that is not a string. Convert it with str()."
    if any(not 0 <= it.start <= it.end <= len(record.text) for it in record.sentences or ()):
        return "has a sentence outside its text. Give offsets into the document's text."
    return None


CHECKS = (check_suffixes, check_odd_files, check_results, check_deterministic, check_compressed)
