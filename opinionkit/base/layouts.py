"""Which files make up a run and a model. Whatever else lies beside them is the user's."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, TypeAlias, get_args

from opinionkit.base.errors import OpinionKitError
from opinionkit.base.folders import DAMAGE, FolderFormat, plain, read_json
from opinionkit_corpora import refuse_overwrite

REPORT, RESULTS, TABLES = "report.html", "sentences.jsonl", "tables"
Table: TypeAlias = Literal["documents", "sentences", "opinions"]
TABLE_NAMES: tuple[Table, ...] = get_args(Table)
PART_NAME = "[0-9]{6,}-[0-9a-f]{8}"
FORMAT_1_FILES = (
    *("aspects.json", "aspects.npz", "contributions.npz"),
    *("documents.jsonl", "phrases.json.gz", "scores.npz"),
)


def part_files(folder: Path) -> list[Path]:
    """Of a run's tables, whether `run.json` lists them or not."""
    return [
        plain(path.parent, path.name)
        for table in TABLE_NAMES
        for path in sorted(plain(folder, Path(TABLES, table)).glob("*.parquet"))
        if re.fullmatch(PART_NAME, path.stem)
    ]


def _expert_files(folder: Path) -> list[Path]:
    try:
        experts = read_json(folder / "model.json")["config"]["experts"]
        names = {f"{name}{suffix}" for name in experts for suffix in (".json", ".npz")}
        found = [path.name for path in (folder / "experts").iterdir() if path.name in names]
    except DAMAGE:
        return []
    return [plain(folder / "experts", name) for name in found]


MODEL_FOLDER = FolderFormat("model", 1, "opinionkit", ("weights.json", "experts"), _expert_files)
RUN_FOLDER = FolderFormat(
    "run",
    2,
    "input_sha256",
    ("config.toml", "model", REPORT, RESULTS, *FORMAT_1_FILES),
    lambda folder: [*MODEL_FOLDER.own_files(folder / "model"), *part_files(folder)],
)


def check_output(
    output: str | os.PathLike[str], inputs: Iterable[str | os.PathLike[str] | None] = ()
) -> None:
    """Refuse a file that is an input or a part of a run or model, or that leads out of one."""
    if Path(output).is_dir():
        raise OpinionKitError(f"{output} is a folder. Name a file to write.")
    refuse_overwrite(output, filter(None, inputs))
    refuse_link_out(output)
    target = Path(os.path.realpath(output))
    for layout, folder in _holders(target):
        if target.name != REPORT and target in layout.own_files(folder):
            raise OpinionKitError(f"{output} is a part of a {layout.kind}. Choose another name.")


def refuse_link_out(output: str | os.PathLike[str]) -> None:
    """A user's own link is followed, but one inside a run or a model may be a stranger's."""
    path = Path(os.path.normpath(Path(output).absolute()))
    for _, folder in _holders(path):
        plain(folder, path.relative_to(folder))


def _holders(path: Path) -> list[tuple[FolderFormat, Path]]:
    layouts = RUN_FOLDER, MODEL_FOLDER
    return [(it, folder) for folder in path.parents for it in layouts if it.is_at(folder)]
