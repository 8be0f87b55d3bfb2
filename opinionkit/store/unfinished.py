"""The work of a large run so far, kept inside its folder so that the next attempt can go on."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from opinionkit.base.errors import OpinionKitError
from opinionkit.base.folders import DAMAGE, plain, read_json, write_json
from opinionkit.base.layouts import RESULTS
from opinionkit.store.manifest import Manifest, Seal
from opinionkit_corpora.output import DRAFT_PREFIX

_UNFINISHED, _PROGRESS = f"{DRAFT_PREFIX}unfinished", "progress.json"


@contextmanager
def workspace(out: Path) -> Iterator[Path]:
    """It outlives a failure only if it holds something to go on from."""
    is_new, home = not out.exists(), plain(out, _UNFINISHED)
    work = plain(home, "work")
    work.mkdir(parents=True, exist_ok=True)
    lock = FileLock(plain(home, "lock"), blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise OpinionKitError(f"Another run is writing {out}. Choose a new folder.") from None
    try:
        yield work.resolve()
        (work / _PROGRESS).unlink(missing_ok=True)
    except OSError as error:
        raise OpinionKitError(
            f"Could not write {out}: {error.strerror}. Mend that, and repeat the command to go on."
        ) from error
    finally:
        lock.release()
        if not (work / _PROGRESS).exists():
            shutil.rmtree(home)
            if is_new and not any(out.iterdir()):
                out.rmdir()


def note_progress(work: Path, key: str, manifest: Manifest) -> None:
    """`key` stands for all that the results depend on."""
    progress = {
        "key": key,
        "size": (work / RESULTS).stat().st_size,
        "tables": manifest.model_dump(),
    }
    write_json(work / "next.json", progress)
    (work / "next.json").replace(work / _PROGRESS)


def resumed(work: Path, key: str) -> Manifest | None:
    """What was finished under this key. Anything else there is cleared away."""
    with suppress(*DAMAGE):
        progress = read_json(plain(work, _PROGRESS))
        manifest, results = Manifest.model_validate(progress["tables"]), plain(work, RESULTS)
        if (
            progress["key"] == key
            and results.stat().st_size >= progress["size"]
            and all(Seal.of(plain(work, name)) == it for name, it in manifest.files().items())
        ):
            os.truncate(results, progress["size"])
            return manifest
    shutil.rmtree(work)
    work.mkdir()
    return None
