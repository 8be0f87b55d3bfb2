"""Adding parts to a run, all or none.

The new parts move in first, where no reader sees them, and their lines are appended to
`sentences.jsonl`. Then one rename replaces `run.json`, which commits them. While the new `run.json`
is still in the draft folder, a note beside it says what to undo.
"""

import logging
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from opinionkit.base.errors import OpinionKitError
from opinionkit.base.folders import plain, read_json, write_json
from opinionkit.base.layouts import FORMAT_1_FILES, REPORT, RESULTS, RUN_FOLDER, part_files
from opinionkit.store.manifest import Seal
from opinionkit.store.tables import Tables
from opinionkit.store.writer import TableWriter
from opinionkit_corpora.output import DRAFT_PREFIX

log = logging.getLogger(__name__)

LOCK = f"{DRAFT_PREFIX}lock"
_DRAFT = f"{DRAFT_PREFIX}adding"
_NOTE = "undo.json"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Wait for any other writer, and clear up after one that was killed."""
    lock = FileLock(plain(folder, LOCK))
    with _unchanged_on_failure(folder):
        try:
            lock.acquire(blocking=False)
        except Timeout:
            log.info("Waiting for another command that is changing %s.", folder)
            lock.acquire()
    try:
        _settle(folder)
        yield
    finally:
        lock.release()


def is_being_added_to(folder: Path) -> bool:
    return (folder / _DRAFT).exists()


def settle_if_free(folder: Path) -> None:
    """A reader neither waits nor needs the right to write: it passes over what is uncommitted."""
    if is_being_added_to(folder) and RUN_FOLDER.is_at(folder):
        with suppress(OSError, OpinionKitError), FileLock(plain(folder, LOCK), blocking=False):
            _settle(folder)


def append(
    folder: Path,
    tables: Tables,
    fill: Callable[[TableWriter], None],
    draw: Callable[[Tables], str | None],
) -> Tables:
    """Add what `fill` writes as the next batch, with the page that `draw` gives. Hold the lock."""
    draft = folder / _DRAFT
    try:
        with _unchanged_on_failure(folder):
            draft.mkdir()
            writer = TableWriter(draft, tables.manifest, tables.batch + 1)
            fill(writer)
            if (manifest := writer.flush()) == tables.manifest:
                return tables
            grown = replace(tables, manifest=manifest)
            # A run of format 1 was converted elsewhere when it was opened.
            if migrating := folder != tables.folder:
                shutil.copytree(
                    tables.folder, draft, dirs_exist_ok=True, ignore=lambda *_: [RESULTS]
                )
                grown = replace(grown, folder=folder, scratch=None)
            _commit(draft, grown, draw, migrating)
            return grown
    finally:
        _settle(folder)


def _commit(
    draft: Path, grown: Tables, draw: Callable[[Tables], str | None], migrating: bool
) -> None:
    folder, marker, parts = grown.folder, RUN_FOLDER.marker(draft), part_files(draft)
    size, names = (folder / RESULTS).stat().st_size, [it.name for it in parts]
    marker.touch()
    write_json(draft / "note", {"size": size, "parts": names, "migrating": migrating})
    _sync(draft / "note")
    (draft / "note").replace(draft / _NOTE)
    for part in parts:
        _sync(part)
        target = folder / part.relative_to(draft)
        target.parent.mkdir(parents=True, exist_ok=True)
        part.replace(target)
    if (page := draw(grown)) is not None:
        (draft / REPORT).write_bytes(page.encode(errors="backslashreplace"))
    with (draft / RESULTS).open("rb") as new, (folder / RESULTS).open("a+b") as results:
        # Version 0.1.0 opened a file whose last line had lost its end.
        results.seek(max(size - 1, 0))
        results.write(b"\n" * (results.read(1) not in b"\n"))
        shutil.copyfileobj(new, results, 1 << 24)
    _sync(folder / RESULTS)
    RUN_FOLDER.write_header(draft, grown.header(Seal.of(folder / RESULTS)))
    _sync(marker)
    marker.replace(RUN_FOLDER.marker(folder))


def _settle(folder: Path) -> None:
    """Undo an addition that was not committed, or finish one that was. It may be cut off too."""
    draft = plain(folder, _DRAFT)
    if not draft.exists():
        return
    note, marker, page = (plain(draft, it) for it in (_NOTE, "run.json", REPORT))
    with RUN_FOLDER.damage_reported(folder):
        if note.exists() and marker.exists():
            undo = read_json(note)
            if (results := plain(folder, RESULTS)).stat().st_size > undo["size"]:
                os.truncate(results, undo["size"])
            for part in part_files(folder):
                if part.name in undo["parts"]:
                    part.unlink()
        elif note.exists():
            if page.exists():
                page.replace(folder / REPORT)
            for name in FORMAT_1_FILES if read_json(note)["migrating"] else ():
                (folder / name).unlink(missing_ok=True)
    note.unlink(missing_ok=True)
    shutil.rmtree(draft)


def _sync(path: Path) -> None:
    with path.open("ab") as file:
        os.fsync(file.fileno())


@contextmanager
def _unchanged_on_failure(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OpinionKitError(
            f"Could not write {folder}: {error.strerror}. Nothing there was changed."
        ) from error
