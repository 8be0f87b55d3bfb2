"""The model folder."""

import os
from collections.abc import Iterable, Mapping
from importlib.metadata import entry_points, version
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import FiniteFloat, TypeAdapter

from opinionkit.analysis.parsing import Parser
from opinionkit.analysis.pipeline import Pipeline
from opinionkit.config.schema import ComputeConfig, Config
from opinionkit.errors import OpinionKitError
from opinionkit.guards.blame import blame
from opinionkit.guards.state import checked_state
from opinionkit.language import Language, bundled_languages, load_language
from opinionkit.mem.agreement import Agreement
from opinionkit.mem.combiner import Combiner
from opinionkit.mem.correction import Correction
from opinionkit.model import Model
from opinionkit.registry.stored import StoredRegistry
from opinionkit.storage.folders import FolderFormat, read_json, write_json
from opinionkit.workers import Workers

MODEL_FOLDER = FolderFormat("model", 1)
GENERAL = "general"
_GENERAL_FOLDER = Path(__file__).parent.parent / GENERAL
_WEIGHTS = TypeAdapter(dict[str, dict[str, FiniteFloat]])


def save_model(model: Model, folder: Path, overwrite: bool) -> None:
    combiner = model._combiner
    header = {
        "opinionkit": version("opinionkit"),
        "plugins": model._packages,
        # Where the data and the machines were is no part of a model.
        "config": model.config.model_dump(mode="json", exclude={"corpora", "compute"}),
        "language": model._parser.language.model_dump(mode="json"),
        "agreement": combiner.agreement and combiner.agreement.weights,
        "correction": combiner.correction and combiner.correction.weights,
    }
    with MODEL_FOLDER.writing(folder, overwrite, header) as draft:
        write_json(draft / "weights.json", combiner.weights)
        (draft / "experts").mkdir()
        for name, expert in model._experts.items():
            write_state(draft / "experts" / name, checked_state(name, expert))


def load(
    folder: str | os.PathLike[str] | None = None,
    *,
    plugins: Iterable[object] = (),
    workers: int = 0,
    scheduler: str = "",
    pipeline: str = "",
) -> Model:
    """Open a model or the model of a run; with no folder, the general model for English.

    `plugins` supplies those that are not installed, as objects or the paths of Python files: no
    other local file is run. `workers` and `scheduler` are as in a config's `compute`,
    and `pipeline` as in its `analysis`.
    """
    path = _model_folder(GENERAL if folder is None else folder)
    with MODEL_FOLDER.reading(path) as header:
        compute = ComputeConfig(workers=workers, scheduler=scheduler)
        config = Config.model_validate(header["config"] | {"compute": compute})
        parser = stored_parser(path, cached=False, pipeline=pipeline)
        language = parser.language
        # New text has no neighbours, so the similarities need not be installed.
        registry = StoredRegistry(plugins, header["plugins"])
        made = registry.assemble(config.model_copy(update={"similarities": {}}), language)
        for name, expert in made.experts.items():
            state = read_state(path / "experts" / name)
            with blame(f"expert '{name}'", "in restore"):
                expert.restore(state)
        agreement = header["agreement"] and Agreement(header["agreement"])
        correction = header["correction"] and Correction(header["correction"])
        weights = _read_weights(path)
        combiner = Combiner(config, made.labels, weights, agreement, correction)
        return Model(combiner, made.experts, parser, header["plugins"], Workers(workers, scheduler))


def stored_parser(folder: Path, cached: bool, pipeline: str = "") -> Parser:
    """The parser that a model was fitted with, unless the user names another pipeline.

    A model chooses only among what is installed or what this package would download anyway: a
    folder or a download of its own choosing could bring code with it.
    """
    with MODEL_FOLDER.reading(folder) as header:
        language = Language.model_validate(header["language"])
        name = pipeline or header["config"]["analysis"]["pipeline"] or language.pipeline
    bundled = (load_language(code) for code in bundled_languages())
    download = next((known.download for known in bundled if known.pipeline == name), None)
    if not (pipeline or download or entry_points(group="spacy_models", name=name)):
        raise OpinionKitError(
            f"The model was fitted with the spaCy pipeline '{name}'. Install it, or name its "
            "folder with --pipeline (pipeline= in Python)."
        )
    return Parser(language, Pipeline(name, download), cached)


def stored_weights(folder: str) -> dict[str, dict[str, float]]:
    path = _model_folder(folder)
    with MODEL_FOLDER.reading(path):
        return _read_weights(path)


def _read_weights(folder: Path) -> dict[str, dict[str, float]]:
    return _WEIGHTS.validate_json((folder / "weights.json").read_bytes())


def write_state(stem: Path, state: Mapping[str, Any]) -> None:
    arrays = {key: value for key, value in state.items() if isinstance(value, np.ndarray)}
    write_json(stem.with_suffix(".json"), {k: v for k, v in state.items() if k not in arrays})
    if arrays:
        np.savez_compressed(stem.with_suffix(".npz"), allow_pickle=False, **arrays)


def read_state(stem: Path) -> dict[str, Any]:
    state: dict[str, Any] = read_json(stem.with_suffix(".json"))
    if stem.with_suffix(".npz").exists():
        with np.load(stem.with_suffix(".npz")) as arrays:
            state |= arrays
    return state


def _model_folder(folder: str | os.PathLike[str]) -> Path:
    if folder == GENERAL:
        return _GENERAL_FOLDER
    path = Path(folder)
    return path / "model" if MODEL_FOLDER.marker(path / "model").is_file() else path
