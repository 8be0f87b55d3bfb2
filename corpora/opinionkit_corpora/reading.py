"""Reading records from any mixture of sources."""

import io
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from opinionkit_corpora.errors import CorpusError
from opinionkit_corpora.inputs import input_files
from opinionkit_corpora.joining import joined
from opinionkit_corpora.limits import MAX_RECORD_CHARACTERS
from opinionkit_corpora.reader import Reader, installed_readers, named_reader, recognised_reader
from opinionkit_corpora.records import ROLES, Document, Judgement, Record, Topic
from opinionkit_corpora.report import FileReport, ReadReport, log
from opinionkit_corpora.source import Source

if TYPE_CHECKING:
    from opinionkit_corpora.options import ReadOptions

_Kind = TypeVar("_Kind", Document, Topic, Judgement)


def read_documents(
    sources: Any, format: str | None = None, *, report: ReadReport | None = None, **options: Any
) -> Iterator[Document]:
    """Stream the documents of a path, folder, glob, `"-"` or pandas frame, or a list of them.

    `options` are the fields of `ReadOptions`. Faults in the input raise `CorpusError`.
    """
    checked = checked_options(format, options)
    documents = _only(Document, sources, checked, report)
    if not (checked.topics or checked.judgements or checked.novel):
        return documents

    def side(kind: type[_Kind], paths: tuple[Path, ...]) -> Iterable[_Kind]:
        shared = checked_options(None, {"encoding": checked.encoding, "skip_bad": checked.skip_bad})
        return _only(kind, paths, shared, ReadReport(skipped=skipped)) if paths else ()

    skipped = report.skipped if report else []
    return joined(
        documents,
        side(Topic, checked.topics),
        side(Judgement, checked.judgements),
        side(Judgement, checked.novel),
        checked.grades,
    )


def read_topics(
    sources: Any, format: str | None = None, *, report: ReadReport | None = None, **options: Any
) -> Iterator[Topic]:
    """Stream TREC or NTCIR topics."""
    return _only(Topic, sources, checked_options(format, options), report)


def read_judgements(
    sources: Any, format: str | None = None, *, report: ReadReport | None = None, **options: Any
) -> Iterator[Judgement]:
    """Stream qrels or the novelty track's sentence judgements."""
    return _only(Judgement, sources, checked_options(format, options), report)


def read_records(
    sources: Any, format: str | None = None, *, report: ReadReport | None = None, **options: Any
) -> Iterator[Record]:
    """Stream whatever the sources hold: documents, topics or judgements."""
    checked = checked_options(format, options)
    if checked.topics or checked.judgements or checked.novel:
        return read_documents(sources, format, report=report, **options)
    return _records(sources, checked, report or ReadReport(), None)


def checked_options(format: str | None, options: dict[str, Any]) -> "ReadOptions":
    """Validate the keyword arguments of a reading function."""
    # Imported here because pydantic alone would double the time to import the package.
    from opinionkit_corpora.options import ReadOptions, validated

    if format is not None:
        named_reader(format)
    return validated(ReadOptions, {**options, "format": format}, "reading option")


def _only(
    kind: type[_Kind], sources: Any, options: "ReadOptions", report: ReadReport | None
) -> Iterator[_Kind]:
    records = _records(sources, options, report or ReadReport(), kind)
    return (record for record in records if isinstance(record, kind))


def _records(
    sources: Any, options: "ReadOptions", report: ReadReport, kind: type | None
) -> Iterator[Record]:
    single = isinstance(sources, str | os.PathLike) or _is_frame(sources)
    listed = [sources] if single else list(sources)
    if not listed:
        raise CorpusError("No input was given. Name a file, a folder or a glob, or - for a pipe.")
    for given in listed:
        empty = True
        for record in _records_of(given, options, report, kind):
            empty = False
            yield record
        if empty:
            name = "The data frame" if _is_frame(given) else os.fspath(given)
            remedy = (
                f"{len(report.skipped)} were skipped as faulty, first {report.skipped[0]}"
                if report.skipped
                else "Check that it is the right input, or name its format with --format."
            )
            raise CorpusError(f"{name}: no {_plural(kind)} found. {remedy}")
    if report.skipped:
        log.warning("Faulty records skipped: %d", len(report.skipped))


def _records_of(
    given: Any, options: "ReadOptions", report: ReadReport, kind: type | None
) -> Iterator[Record]:
    if _is_frame(given):
        from opinionkit_corpora.readers.frames import FrameReader

        source = Source("frame", io.BytesIO, options, report)
        yield from _read(FrameReader(given), source, report, kind, named=True)
        return
    if not isinstance(given, str | os.PathLike):
        raise CorpusError(f"Cannot read a {type(given).__name__}. Give a path or a pandas frame.")
    for file in input_files(given):
        source = Source(file.name, file.open, options, report)
        if not source.head.strip() and len(source.head_bytes) < 2**16:
            if file.named:
                raise source.error(None, f"it is empty, so no {_plural(kind)} were found.")
            _ignore(source, report, "it is empty")
            continue
        reader = named_reader(options.format) if options.format else recognised_reader(source)
        if source.head_bytes[257:262] == b"ustar":
            raise source.error(None, "it is a tar archive. Unpack it, and name the folder.")
        if reader:
            yield from _read(_configured(reader, options), source, report, kind, file.named)
        elif file.named:
            known = ", ".join(sorted(installed_readers()))
            raise source.error(None, f"the format is not recognised. Give --format: {known}.")
        else:
            _ignore(source, report, "its format is not recognised")


def _read(
    reader: Reader, source: Source, report: ReadReport, kind: type | None, named: bool
) -> Iterator[Record]:
    summary = source.summary
    summary.format = getattr(reader, "name", source.options.format)
    has_text = False
    for record in _blamed(reader, source):
        if kind and not isinstance(record, kind):
            mismatch = f"it holds {_plural(type(record))}, not {_plural(kind)}"
            if named:
                raise source.error(None, f"{mismatch}. Check that it is the right file.")
            _ignore(source, report, mismatch)
            return
        if not summary.records:
            _announce(source, report.files[-1] if report.files else None)
            report.files.append(summary)
        summary.records += 1
        if isinstance(record, Document) and len(record.text) > MAX_RECORD_CHARACTERS:
            raise source.too_long(None)
        has_text = has_text or not isinstance(record, Document) or bool(record.text.strip())
        yield record
    if summary.records > 1 and not has_text:
        source.warn(None, "every text is empty. Check the format, or give --column text=NAME.")
    if not summary.records and not named:
        _ignore(source, report, f"it holds no {_plural(kind)}")


def _announce(source: Source, earlier: FileReport | None) -> None:
    """Say what became of a table's columns, unless the file before it has said the same."""
    file = source.summary
    # A run reads its own documents in this way, and has nothing to say about them.
    is_ours = source.options.format == "jsonl" and list(file.columns) == [*file.columns.values()]
    is_known = is_ours or source.options.columns.keys() >= set(ROLES)
    if not file.columns or is_known or (earlier and earlier.choices() == file.choices()):
        return
    log.info("%s: %s", file.name, file.choices())
    if earlier and earlier.columns:
        for role in ("rating", "date", "product"):
            if (role in earlier.columns) == (role in file.columns):
                continue
            has, lacks = (file, earlier) if role in file.columns else (earlier, file)
            log.warning("%s has no %s, though %s has.", lacks.name, role, has.name)


def _blamed(reader: Reader, source: Source) -> Iterator[Record]:
    """Blame a reader by name for its own failures."""
    failed = f"the {source.summary.format} reader failed"
    try:
        for record in reader.read(source):
            if not isinstance(record, Record):
                raise TypeError(f"it yielded a {type(record).__name__}, not a Document")
            yield record
    except (CorpusError, MemoryError):
        raise
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise source.error(None, f"{failed} ({cause}). Check the file's format.") from error


def _configured(reader: type[Reader], options: "ReadOptions") -> Reader:
    from opinionkit_corpora.options import validated

    if reader.Options:
        return reader(validated(reader.Options, options.reader_options, f"{reader.name} option"))
    if options.reader_options:
        raise CorpusError(f"The {reader.name} reader has no options of its own. Leave them out.")
    return reader()


def _ignore(source: Source, report: ReadReport, reason: str) -> None:
    report.ignored.append(source.name)
    log.warning("Ignored %s: %s.", source.name, reason)


def _is_frame(source: object) -> bool:
    return hasattr(source, "itertuples")


def _plural(kind: type | None) -> str:
    return f"{kind.__name__.lower()}s" if kind else "documents, topics or judgements"
