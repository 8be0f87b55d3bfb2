"""The model folder."""

import os
from collections.abc import Iterable, Mapping
from importlib.metadata import entry_points, version
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field, FiniteFloat, TypeAdapter

from opinionkit.base.errors import OpinionKitError
from opinionkit.base.folders import plain, read_json, write_json
from opinionkit.base.layouts import MODEL_FOLDER, refuse_link_out
from opinionkit.base.workers import Workers
from opinionkit.config.schema import ComputeConfig, Config
from opinionkit.config.themes import Theme
from opinionkit.engine.model import FittedModel
from opinionkit.engine.stored_plugins import StoredRegistry
from opinionkit.mem.combiner import Combiner
from opinionkit.mem.correction import Correction
from opinionkit.mem.star_trust import StarTrust
from opinionkit.plugin.calling.blame import blame
from opinionkit.plugin.calling.state import checked_state
from opinionkit.text.language import Language, bundled_languages, load_language
from opinionkit.text.needs import Needs
from opinionkit.text.parsing import Parser
from opinionkit.text.pipeline import Pipeline

GENERAL = "general"
_GENERAL_FOLDER = Path(__file__).parent / GENERAL
_WEIGHTS = TypeAdapter(dict[str, dict[str, FiniteFloat]])
_TRUST = TypeAdapter(dict[str, FiniteFloat]).validate_python
_PerPolarity = Annotated[list[FiniteFloat], Field(min_length=3, max_length=3)]
_CORRECTION = TypeAdapter(dict[str, dict[str, _PerPolarity]]).validate_python
_THEMES = TypeAdapter(tuple[Theme, ...])


def save_model(model: FittedModel, folder: Path, overwrite: bool) -> None:
    combiner = model.combiner
    header = {
        "opinionkit": version("opinionkit"),
        "plugins": model.packages,
        # Where the data and the machines were is no part of a model.
        "config": model.config.model_dump(mode="json", exclude={"corpora", "compute"}),
        "language": model.parser.language.model_dump(mode="json"),
        "agreement": combiner.star_trust and combiner.star_trust.weights,
        "correction": combiner.correction and combiner.correction.weights,
        "themes": model.themes,
    }
    refuse_link_out(folder)
    with MODEL_FOLDER.writing(folder, overwrite, header) as draft:
        write_json(draft / "weights.json", combiner.weights)
        (draft / "experts").mkdir()
        for name, expert in model.experts.items():
            write_state(draft / "experts" / name, checked_state(name, expert))


def load_model(
    folder: str | os.PathLike[str],
    plugins: Iterable[object] = (),
    workers: int = 0,
    scheduler: str = "",
    pipeline: str = "",
) -> FittedModel:
    path = _model_folder(folder)
    with MODEL_FOLDER.reading(path) as header:
        compute = ComputeConfig(workers=workers, scheduler=scheduler, cache=False)
        config = Config.model_validate(header["config"] | {"compute": compute})
        language = Language.model_validate(header["language"])
        # New text has no neighbours, so the similarities need not be installed.
        registry = StoredRegistry(plugins, header["plugins"])
        made = registry.assemble(config.model_copy(update={"similarities": {}}), language)
        for name, expert in made.experts.items():
            state = read_state(path / "experts" / name)
            with blame(f"expert '{name}'", "in restore"):
                expert.restore(state)
        parser = _parser(config, language, made.needs, pipeline)
        star_trust = header["agreement"] and StarTrust(_TRUST(header["agreement"]))
        correction = header["correction"] and Correction(_CORRECTION(header["correction"]))
        weights = _read_weights(path)
        combiner = Combiner(config, made.labels, weights, star_trust, correction)
        machines, themes = Workers(workers, scheduler), stored_themes(header)
        return FittedModel(combiner, made.experts, parser, header["plugins"], machines, themes)


def stored_themes(header: Mapping[str, Any]) -> tuple[Theme, ...]:
    return _THEMES.validate_python(header.get("themes", ()))


def _parser(config: Config, language: Language, needs: Needs, pipeline: str) -> Parser:
    """The parser that a model was fitted with, unless the user names another pipeline.

    A model chooses only among what is installed or what this package would download anyway: a
    folder or a download of its own choosing could bring code with it.
    """
    name = pipeline or config.analysis.pipeline or language.pipeline
    bundled = (load_language(code) for code in bundled_languages())
    download = next((known.download for known in bundled if known.pipeline == name), None)
    if not (pipeline or download or entry_points(group="spacy_models", name=name)):
        raise OpinionKitError(
            f"The model was fitted with the spaCy pipeline '{name}'. Install it, or name its "
            "folder with --pipeline (pipeline= in Python)."
        )
    return Parser(language, Pipeline(name, download), False, needs)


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
        # Some installers make each file of a package a link.
        return MODEL_FOLDER.marker(_GENERAL_FOLDER).resolve().parent
    path = Path(folder)
    return path / "model" if os.path.lexists(MODEL_FOLDER.marker(plain(path, "model"))) else path
