"""Layering a preset, a file and overrides into one checked config."""

import logging
import tomllib
from collections.abc import Iterable, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any, TypeAlias

from pydantic import ValidationError

from opinionkit.base.errors import ConfigError, PluginError
from opinionkit.config.locating import Origins
from opinionkit.config.presets import DEFAULT_PRESET, FORMER, former_part, merge, preset_table
from opinionkit.config.registry import MissingExpertError, Registry, TableError
from opinionkit.config.schema import NO_PRESET, Config
from opinionkit.plugin.tables import KINDS, PLUGIN_TABLES
from opinionkit.text.language import load_language

ConfigSource: TypeAlias = Config | Mapping[str, Any] | Path | str

log = logging.getLogger(__name__)

_SAYS = frozenset({"strength_weight", "subjectivity_weight"})


def load_config(
    source: ConfigSource = DEFAULT_PRESET,
    overrides: Mapping[str, Any] | None = None,
    *,
    plugins: Iterable[object] = (),
) -> Config:
    """Check a config and fill in every default.

    `source` is a preset's name, a TOML file, a dict of the same shape or a `Config`. `overrides`
    maps dotted keys, such as `model.sparsity`, to values. `plugins` are classes, instances, plain
    functions or the paths of Python files; the experts and similarities among them take part.
    """
    return resolve(source, overrides or {}, Registry(plugins))


def resolve(
    source: ConfigSource,
    overrides: Mapping[str, Any],
    registry: Registry,
    tried: Iterable[str] = (),
) -> Config:
    """`tried` has the dotted keys that will be changed later, which the preset must also suit."""
    file, table = _read_source(source)
    origins = Origins(file, overrides.keys())
    changes = deepcopy(table)
    for key, value in overrides.items():
        _assign(changes, key, value)
    base = str(changes.get("extends", DEFAULT_PRESET))
    named = deepcopy(changes)
    for key in tried:
        _assign(named, key, {})
    if not (cause := former_part(base, named, registry.given())):
        try:
            config = _layered(base, changes, origins, registry)
        except MissingExpertError as error:
            if not (cause := former_part(base, {"experts": {error.expert: {}}})):
                raise
        else:
            if base not in FORMER or load_language(config.analysis.language).code == "en":
                return config
            cause = "analysis.language"
    log.warning(
        "%s does not suit the preset '%s', so '%s' stands in. To add an earlier expert to "
        "today's preset, give its table a new name, and the expert's as `plugin`.",
        *(cause, base, FORMER[base]),
    )
    return _layered(FORMER[base], changes, origins, registry)


def _layered(base: str, changes: dict[str, Any], origins: Origins, registry: Registry) -> Config:
    try:
        preset = preset_table(base)
    except ConfigError as error:
        place = origins.place(("extends",)) if origins.file else ""
        raise ConfigError(f"{place}{error}") from None
    table = merge(_without_replaced_options(preset, changes), changes)
    for section, name in registry.given():
        if isinstance(tables := table.get(section, {}), dict):
            table[section] = {name: {}} | tables
    try:
        config = _without_unfitted_say(Config.model_validate(table | {"extends": NO_PRESET}))
    except ValidationError as error:
        raise ConfigError(origins.describe(error)) from None
    registry.warn_of_idle_labels(config)
    return _filled(config, origins, registry)


def _without_unfitted_say(config: Config) -> Config:
    """Beside fitted weights, an expert with neither those nor a label has only what it earns."""
    trusted = {*config.model.weights, *(label.source for label in config.labels.values())}
    experts = {
        name: table.model_copy(update=dict.fromkeys(_SAYS - table.model_fields_set, 0.0))
        for name, table in config.experts.items()
        if config.model.weights and name not in trusted
    }
    return config.model_copy(update={"experts": config.experts | experts})


def parse_overrides(assignments: Iterable[str]) -> dict[str, Any]:
    """Read `KEY=VALUE` as TOML would, taking a value that is not TOML as a string."""
    overrides = {}
    for assignment in assignments:
        key, equals, text = (piece.strip() for piece in assignment.partition("="))
        if not (key and equals):
            raise ConfigError(f"--set {assignment}: write KEY=VALUE, as in model.sparsity=0.05.")
        try:
            overrides[key] = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            overrides[key] = text
    return overrides


def _read_source(source: ConfigSource) -> tuple[Path | None, dict[str, Any]]:
    if isinstance(source, Config):
        return None, source.model_dump(exclude_none=True)
    if isinstance(source, Mapping):
        return None, dict(source)
    if isinstance(source, str) and not source.endswith(".toml"):
        return None, {"extends": source}
    return Path(source), _read_toml(Path(source))


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        remedy = "`opinionkit config init` writes a config."
        raise ConfigError(f"{path}: {error.strerror}. {remedy}") from None
    except (UnicodeError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise ConfigError(f"{path}: {error}. A config is TOML, saved as UTF-8.") from None


def _without_replaced_options(preset: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Where a table is given another plugin, the options of the preset's plugin do not apply."""
    for section, shape in PLUGIN_TABLES.items():
        for name, old in preset.get(section, {}).items():
            tables = changes.get(section)
            new = tables.get(name) if isinstance(tables, Mapping) else None
            plugin = old.get("plugin", name)
            if isinstance(new, Mapping) and new.get("plugin", plugin) != plugin:
                preset[section][name] = {key: old[key] for key in old if key in shape.model_fields}
    return preset


def _assign(table: dict[str, Any], key: str, value: Any) -> None:
    *path, last = key.split(".")
    place: Any = table
    for step in path:
        if isinstance(place, list) and step.isdecimal() and int(step) < len(place):
            place = place[int(step)]
        elif isinstance(place, dict):
            place = place.setdefault(step, {})
    if not isinstance(place, dict):
        raise ConfigError(f"Cannot set {key}: {'.'.join(path)} is not a table of the config.")
    place[last] = value


def _filled(config: Config, origins: Origins, registry: Registry) -> Config:
    """With every plugin's defaults written out, and every path made absolute."""
    table = config.model_dump()
    for number, corpus in enumerate(table["corpora"]):
        if corpus["path"] != "-":
            corpus["path"] = origins.path(("corpora", number, "path"), corpus["path"])
    if config.analysis.language.endswith(".toml"):
        key = "analysis", "language"
        table["analysis"]["language"] = origins.path(key, config.analysis.language)
    if config.model.start_from not in ("", "general"):
        table["model"]["start_from"] = origins.path(
            ("model", "start_from"), config.model.start_from
        )
    language = load_language(table["analysis"]["language"])
    for section in KINDS:
        for name, entry in getattr(config, section).items():
            if entry.enabled:
                table[section][name] |= _plugin_settings(section, name, entry, origins, registry)
    filled = Config.model_validate(table)
    registry.assemble(filled, language)
    return filled


def _plugin_settings(
    section: str, name: str, entry: Any, origins: Origins, registry: Registry
) -> dict[str, Any]:
    here = section, name
    reference = entry.plugin or name
    file, colon, attribute = reference.rpartition(":")
    if colon:
        reference = f"{origins.path((*here, 'plugin'), file)}:{attribute}"
    try:
        plugin = registry.create(section, name, entry.model_copy(update={"plugin": reference}))
    except ValidationError as error:
        raise ConfigError(origins.describe(error, here)) from None
    except TableError as error:
        raise ConfigError(f"{origins.place((*here, *error.key))}{error}") from None
    except PluginError as error:
        raise PluginError(f"{origins.place(here)}{error}") from error.__cause__
    settings: dict[str, Any] = plugin.options.model_dump(mode="json")
    for option, value in plugin.options:
        if isinstance(value, Path):
            settings[option] = origins.path((*here, option), value)
        elif isinstance(value, list | tuple) and all(isinstance(item, Path) for item in value):
            settings[option] = [origins.path((*here, option), item) for item in value]
    return {"plugin": reference, **settings}
