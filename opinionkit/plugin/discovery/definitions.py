"""One view of a plugin, whether it was written as a class, an instance or a function."""

import copy
import inspect
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from opinionkit.base.errors import PluginError
from opinionkit.plugin.calling.blame import PluginFaultError, blame
from opinionkit.plugin.interfaces.function import FunctionExpert
from opinionkit.plugin.interfaces.label import Label
from opinionkit.plugin.interfaces.plugin import Expert
from opinionkit.plugin.interfaces.similarity import Similarity
from opinionkit.plugin.tables import KINDS, PLUGIN_TABLES
from opinionkit_corpora import Reader

INTERFACES: dict[str, type] = {
    "expert": Expert,
    "label": Label,
    "similarity": Similarity,
    "reader": Reader,
}
_KEYWORDS = inspect.Parameter.VAR_KEYWORD
_TABLES = {KINDS[section]: table for section, table in PLUGIN_TABLES.items()}


@dataclass(frozen=True)
class Definition:
    name: str
    kind: str
    target: Any
    """What its author wrote."""
    package: str = ""
    """The distribution or the local file that holds it. Empty for an object passed in Python."""
    version: str = ""

    @classmethod
    def of(
        cls, target: object, name: str = "", package: str = "", version: str = ""
    ) -> "Definition":
        kind = kind_of(target)
        if kind is None:
            raise PluginError(
                f"{getattr(target, '__name__', type(target).__name__)} is not a plugin. Derive a "
                "class from Expert, Label, Similarity or Reader, or write a function that takes "
                "a sentence."
            )
        return cls(name or name_of(target), kind, target, package, version)

    @property
    def title(self) -> str:
        """How a message calls it."""
        return f"{self.kind} '{self.name}'"

    @property
    def summary(self) -> str:
        return (self.target.__doc__ or "").strip().partition("\n")[0]

    @property
    def options_model(self) -> type[BaseModel] | None:
        model: type[BaseModel] | None = self._prototype().Options
        if model is None and self.kind == "reader":
            return None
        if not (isinstance(model, type) and issubclass(model, BaseModel)):
            raise PluginFaultError(
                f"The options of the {self.title} are not a pydantic model. "
                "Write: class Options(opinionkit.Options)."
            )
        for key in model.model_fields.keys() & table_keys(self.kind):
            raise PluginFaultError(
                f"The {self.title} has an option '{key}', but that key of a config's table is "
                f"read by opinionkit itself. Rename the option, as in '{self.name}_{key}'."
            )
        return model

    def create(self, options: Mapping[str, Any]) -> Any:
        """A new plugin. Bad options raise pydantic's error, for the caller to place."""
        prototype, model = self._prototype(), self.options_model
        is_class = isinstance(prototype, type)
        checked = model and model(**{**({} if is_class else dict(prototype.options)), **options})
        with blame(self.title, "while it was being created"):
            if self.kind == "reader":
                return (prototype if is_class else type(prototype))(checked)
            plugin = prototype(**options) if is_class else _copy_with(prototype, checked)
            # A constructor of the plugin's own need not have called its base's.
            if not is_class or "options" not in vars(plugin):
                plugin.options = checked
            plugin.name = self.name
        return plugin

    def _prototype(self) -> Any:
        return self.target if _interface_kind(self.target) else FunctionExpert(self.target)


def _copy_with(instance: Any, options: Any) -> Any:
    """A copy, whose constructor runs again if it may have derived something from other options."""
    twin = copy.copy(instance)
    parameters = inspect.signature(twin.__init__).parameters.values()
    if options != instance.options and [it.kind for it in parameters] == [_KEYWORDS]:
        twin.__init__(**dict(options))
    return twin


def table_keys(kind: str) -> set[str]:
    """The keys of a plugin's table that are not its options."""
    return set(_TABLES[kind].model_fields) if kind in _TABLES else set()


def kind_of(target: object) -> str | None:
    is_function = callable(target) and not isinstance(target, type)
    return _interface_kind(target) or ("expert" if is_function else None)


def name_of(target: object) -> str:
    """Its own `name`, or else its Python name. An inherited name belongs to another plugin."""
    target = getattr(target, "func", target) if not _interface_kind(target) else target
    owner = target if isinstance(target, type) or inspect.isroutine(target) else type(target)
    for holder in (target, owner):
        if name := getattr(holder, "__dict__", {}).get("name"):
            return str(name)
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", owner.__name__.strip("<>")).lower()


def _interface_kind(target: object) -> str | None:
    owner = target if isinstance(target, type) else type(target)
    return next((kind for kind, base in INTERFACES.items() if issubclass(owner, base)), None)
