"""What `plugins list` says of each installed plugin."""

from typing import Any

from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from opinionkit.base.errors import PluginError
from opinionkit.plugin.discovery.definitions import INTERFACES, Definition
from opinionkit.plugin.discovery.installed import describe_clash, installed


def list_plugins() -> list[dict[str, Any]]:
    """As JSON values, by kind and name, and last those that do not load."""
    kinds = list(INTERFACES)
    working = sorted(installed().working, key=lambda it: (kinds.index(it.kind), it.name))
    broken = [
        _row(None, found.name, found.package, found.version) | {"error": found.error}
        for found in installed().broken
    ]
    return [*map(_describe, working), *broken]


def _row(kind: str | None, name: str, package: str, version: str) -> dict[str, Any]:
    known = {"kind": kind, "name": name, "package": package, "version": version}
    return known | {"summary": "", "options": {}, "error": None}


def _describe(definition: Definition) -> dict[str, Any]:
    row = _row(definition.kind, definition.name, definition.package, definition.version)
    row["summary"] = definition.summary
    try:
        model = definition.options_model
    except PluginError as error:
        return row | {"error": str(error)}
    fields = model.model_fields if model else {}
    row["options"] = {name: _describe_option(field) for name, field in fields.items()}
    if len(rivals := installed().named(definition.name, definition.kind)) > 1:
        row["error"] = describe_clash(rivals)
    return row


def _describe_option(field: FieldInfo) -> dict[str, Any]:
    required = field.is_required()
    default = None if required else field.get_default(call_default_factory=True)
    return {
        "default": to_jsonable_python(default, fallback=repr, inf_nan_mode="strings"),
        "required": required,
        "help": " ".join((field.description or "").split()),
    }
