"""The run folder."""

import shutil
import tomllib
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from opinionkit.base.errors import OpinionKitError
from opinionkit.base.folders import Scratch, plain, read_json
from opinionkit.base.layouts import REPORT, RESULTS, RUN_FOLDER, refuse_link_out
from opinionkit.config.schema import Config
from opinionkit.engine.model import FittedModel
from opinionkit.engine.model_folder import save_model
from opinionkit.store import format1
from opinionkit.store.appending import LOCK, is_being_added_to, locked, settle_if_free
from opinionkit.store.manifest import Manifest, Seal
from opinionkit.store.rows import Rows
from opinionkit.store.tables import Tables
from opinionkit.store.writer import TableWriter
from opinionkit.text.language import Language

_COPIED_BYTES = 50_000_000
_NO_RECORD = ("format", "tables", "seal", "documents", "sentences")


def unsaved(
    blocks: Iterable[tuple[int, Rows]],
    manifest: Manifest,
    config: Config,
    record: Mapping[str, Any],
    language: Language,
) -> Tables:
    """Tables in a temporary folder, of some rows with their batches."""
    scratch = Scratch()
    writer = TableWriter(scratch.path, manifest)
    for batch, rows in blocks:
        if batch != writer.batch:
            writer.flush()
            writer.batch = batch
        writer.append(rows)
    return Tables(scratch.path, writer.flush(), config, record, language, scratch)


def refiled(tables: Tables, model: FittedModel) -> Tables:
    """With each opinion under one of the model's themes."""

    def rows(reviews: range) -> Rows:
        scores = tables.scores(reviews)
        opinions = model.filer.file(scores.opinions, model.themes)
        return Rows.of(replace(scores, opinions=opinions), tables.language)

    blocks = ((batch, rows(reviews)) for batch, reviews in tables.blocks())
    manifest = Manifest(themes=model.themes, columns=tables.own_columns)
    return unsaved(blocks, manifest, tables.config, tables.record, tables.language)


def write_run(
    folder: Path,
    overwrite: bool,
    tables: Tables,
    model: FittedModel,
    page: str,
    replacing: bytes | None = None,
) -> None:
    """`replacing` is what the folder's `run.json` must still say."""
    refuse_link_out(folder)
    RUN_FOLDER.check_destination(folder, overwrite)
    header: dict[str, Any] = {}
    with locked(folder) if RUN_FOLDER.is_at(folder) else nullcontext():
        if replacing not in (None, version_of(folder)):
            raise OpinionKitError(
                f"{folder} has changed since it was opened, and that would be lost. Open it again."
            )
        with RUN_FOLDER.writing(folder, overwrite, header) as draft:
            (draft / "config.toml").write_text(tables.config.to_toml(), "utf-8")
            _copy(tables, draft)
            save_model(model, draft / "model", overwrite=False)
            (draft / REPORT).write_bytes(page.encode(errors="backslashreplace"))
            header |= tables.header(Seal.of(draft / RESULTS))
            if not (folder / LOCK).exists():
                (draft / LOCK).touch()


def detached(tables: Tables) -> Tables:
    """A copy, which answers whatever becomes of the folder. A large run is read where it lies."""
    if tables.scratch or sum(it.size for it in tables.manifest.files().values()) > _COPIED_BYTES:
        return tables
    scratch = Scratch()
    _copy(tables, scratch.path)
    return replace(tables, folder=scratch.path, scratch=scratch)


def _copy(tables: Tables, folder: Path) -> None:
    for name in tables.manifest.files():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(tables.folder / name, folder / name)
    # The source may have been added to since these tables were opened.
    with (tables.folder / RESULTS).open("rb") as old, (folder / RESULTS).open("wb") as new:
        new.writelines(islice((line for line in old if line.strip()), tables.sentences))


def version_of(folder: Path) -> bytes:
    """It changes whenever the run does."""
    return RUN_FOLDER.marker(folder).read_bytes() if RUN_FOLDER.is_at(folder) else b""


def read_tables(folder: Path) -> Tables:
    """Those of format 1 are converted in a temporary folder, and the run stays as it is."""
    settle_if_free(folder)
    with RUN_FOLDER.reading(folder) as header:
        plain(folder, LOCK)
        config = Config.model_validate(tomllib.loads((folder / "config.toml").read_text("utf-8")))
        language = Language.model_validate(read_json(folder / "model" / "model.json")["language"])
        record = {key: it for key, it in header.items() if key not in _NO_RECORD}
        if header["format"] > 1:
            tables = Tables(folder.resolve(), _manifest(header), config, record, language)
            _check_files(tables, header)
            return tables
        rows, manifest = format1.read_rows(folder, header, language)
    return unsaved([(0, rows)], manifest, config, record, language)


def _manifest(header: Mapping[str, Any]) -> Manifest:
    try:
        return Manifest.model_validate(header["tables"])
    except (KeyError, ValueError) as error:
        raise ValueError("run.json does not list the tables") from error


def _check_files(tables: Tables, header: Mapping[str, Any]) -> None:
    folder, counts = tables.folder, (header["documents"], header["sentences"])
    if not tables.reviews or counts != (tables.reviews, tables.sentences):
        raise ValueError("run.json gives other numbers of reviews or sentences than the run holds")
    for name, seal in tables.manifest.files().items():
        if Seal.of(folder / name) != seal:
            raise ValueError(f"{name} is not as it was written")
    seal = Seal(*header["seal"])
    with_long_line_ends = seal._replace(size=seal.size + tables.sentences)
    if (
        Seal.of(folder / RESULTS) not in (seal, with_long_line_ends)
        and not is_being_added_to(folder)
        and read_json(RUN_FOLDER.marker(folder)) == header
    ):
        raise ValueError(f"{RESULTS} is not as it was written")
