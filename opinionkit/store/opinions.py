"""A run's opinions and themes."""

from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from opinionkit.base.folders import read_json, write_json
from opinionkit.engine.model_folder import stored_themes
from opinionkit.engine.opinions import ROW, Opinions

_TEXTS = TypeAdapter(list[str]).validate_python


def write_opinions(folder: Path, opinions: Opinions) -> None:
    columns = {column: opinions.rows[column] for column in ROW.names or ()}
    arrays = {"meanings": opinions.meanings, "requests": opinions.requests, **columns}
    np.savez(folder / "opinions.npz", allow_pickle=False, **arrays)
    texts = {"about": opinions.about.tolist(), "said": opinions.said.tolist()}
    write_json(folder / "opinions.json", {"themes": opinions.themes, **texts})


def read_opinions(folder: Path) -> Opinions:
    texts = read_json(folder / "opinions.json")
    about, said = (np.array(_TEXTS(texts[key]), object) for key in ("about", "said"))
    with np.load(folder / "opinions.npz") as arrays:
        rows = np.zeros(len(about), ROW)
        for column in ROW.names or ():
            rows[column] = arrays[column]
        meanings, requests = arrays["meanings"].astype(np.int8), arrays["requests"].astype(bool)
    return Opinions(rows, about, said, meanings, requests, stored_themes(texts))
