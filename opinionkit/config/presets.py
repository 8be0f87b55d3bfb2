"""The bundled configs, and which of them a config builds on."""

import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from opinionkit.base.errors import ConfigError, suggest
from opinionkit.config.schema import NO_PRESET
from opinionkit.plugin.tables import KINDS

DEFAULT_PRESET = "default"
CLASSIC_PRESET = "classic"
FORMER = {
    DEFAULT_PRESET: CLASSIC_PRESET,
    "embeddings": "0.1.0/embeddings",
    "neural": "0.1.0/neural",
}
"""What each of these names stood for in version 0.1.0."""

_FOLDER = Path(__file__).parent / "bundled"


def preset_table(name: object) -> dict[str, Any]:
    if name == NO_PRESET:
        return {}
    known = [path.stem for path in _FOLDER.glob("*.toml")]
    if name not in (*known, *FORMER.values()):
        raise ConfigError(f"Unknown preset '{name}'. {suggest(str(name), known)}")
    table = tomllib.loads((_FOLDER / f"{name}.toml").read_text("utf-8"))
    return merge(preset_table(table["extends"]), table)


def former_part(
    name: str, changes: Mapping[str, Any], given: Iterable[tuple[str, str]] = ()
) -> str | None:
    """A key of the changes, or a given plugin, that suits only what the preset was in 0.1.0."""
    if name not in FORMER:
        return None
    now, then = preset_table(name), preset_table(FORMER[name])
    gone = {it: then.get(it, {}).keys() - now.get(it, {}).keys() for it in KINDS}
    for section in KINDS:
        for table in _table(changes, section):
            if table in gone[section]:
                return f"{section}.{table}"
    # A user's own plugin may have the name of a part that the preset has gained since.
    own = [
        (it, n)
        for it in KINDS
        for n in _table(changes, it)
        if ":" in str(_table(changes[it], n).get("plugin"))
    ]
    for section, table in (*given, *own):
        if table in now.get(section, {}).keys() - then.get(section, {}).keys():
            return f"{section}.{table}"
    for label in _table(changes, "labels"):
        if _table(changes["labels"], label).get("source") in [*gone["experts"]]:
            return f"labels.{label}.source"
    if _table(changes, "model").get("start_from"):
        return "model.start_from"
    return None


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        merged[key] = merge(_table(merged, key), value) if isinstance(value, Mapping) else value
    return merged


def _table(parent: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    """Empty for what is no table, which is for the schema to refuse."""
    table = parent.get(key)
    return table if isinstance(table, Mapping) else {}
