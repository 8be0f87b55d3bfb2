"""From the names in a config to plugins that are ready to use."""

import copy
import graphlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from opinionkit.config.schema import Config, PluginConfig
from opinionkit.errors import ConfigError, PluginError, suggest
from opinionkit.interfaces.expert import Expert
from opinionkit.interfaces.label import Label
from opinionkit.interfaces.plugin import Plugin
from opinionkit.interfaces.similarity import Similarity
from opinionkit.language import Language
from opinionkit_corpora import InstalledPlugin, installed_plugins

KINDS: dict[str, type[Plugin]] = {"experts": Expert, "labels": Label, "similarities": Similarity}
"""The interface of the plugins in each section of a config."""


class TableError(ConfigError):
    """A plugin's table is wrong at `key`. The caller knows which file and line that is."""

    def __init__(self, message: str, *key: str) -> None:
        super().__init__(message)
        self.key = key


@dataclass(frozen=True)
class Plugins:
    """The enabled plugins of a config, by the names of their tables."""

    experts: dict[str, Expert]
    """Each comes after those that it requires."""
    labels: dict[str, Label]
    similarities: dict[str, Similarity]


@cache
def _installed() -> list[InstalledPlugin]:
    return installed_plugins()


class Registry:
    """The installed plugins, and those that the caller passed as objects."""

    def __init__(self, given: Iterable[Any] = ()) -> None:
        self._given: dict[str, Plugin] = {plugin.name: plugin for plugin in given}

    def given(self) -> Iterator[tuple[str, str]]:
        """The section and name of each passed plugin that needs no more config to take part."""
        for name, plugin in self._given.items():
            for section in ("experts", "similarities"):
                if isinstance(plugin, KINDS[section]):
                    yield section, name

    def package_of(self, section: str, reference: str) -> dict[str, str]:
        """Where a plugin came from, for the record in a saved model."""
        if reference in self._given:
            return {}
        found = self._find(section, reference)
        return {"package": found.package, "version": found.version}

    def create(self, section: str, name: str, table: PluginConfig) -> Any:
        reference = table.plugin or name
        if reference in self._given:
            plugin = copy.copy(self._given[reference])
            _check_option_names(type(plugin), table)
            plugin.options = plugin.Options(**dict(plugin.options) | table.options)
            return plugin
        factory: Any = self._find(section, reference).plugin
        _check_option_names(factory, table)
        return factory(**table.options)

    def assemble(self, config: Config, language: Language) -> Plugins:
        """Create the config's plugins, and hand each the experts that it requires."""
        made = {
            section: {
                name: self.create(section, name, table)
                for name, table in getattr(config, section).items()
                if table.enabled
            }
            for section in KINDS
        }
        experts = made["experts"]
        for section, plugins in made.items():
            for name, plugin in plugins.items():
                plugin.language = language
                for required in set(plugin.requires()) - experts.keys():
                    raise ConfigError(
                        f"{section}.{name} requires the expert '{required}'. Add the table "
                        f"[experts.{required}] to the config, or enable it."
                    )
                plugin.experts = {required: experts[required] for required in plugin.requires()}
        switched_off = config.experts.keys() - experts.keys()
        labels = {
            name: label
            for name, label in made["labels"].items()
            if config.labels[name].source not in switched_off
        }
        return Plugins(_in_working_order(experts), labels, made["similarities"])

    def _find(self, section: str, reference: str) -> InstalledPlugin:
        interface = KINDS[section]
        of_kind = [
            found
            for found in _installed()
            if isinstance(found.plugin, type) and issubclass(found.plugin, interface)
        ]
        matches = [found for found in of_kind if found.name == reference]
        if len(matches) > 1:
            packages = " and ".join(found.package for found in matches)
            raise PluginError(f"{packages} both have a plugin '{reference}'. Uninstall one.")
        if matches:
            return matches[0]
        for found in _installed():
            if found.name == reference and found.error:
                raise PluginError(f"The plugin '{reference}' does not load: {found.error}")
        known = (found.name for found in of_kind)
        kind = interface.__name__.lower()
        raise TableError(f"unknown {kind} '{reference}'. {suggest(reference, known)}", "plugin")


def _check_option_names(plugin: type[Plugin], table: PluginConfig) -> None:
    for key in table.options:
        if key not in plugin.Options.model_fields:
            known = [*plugin.Options.model_fields, *type(table).model_fields]
            raise TableError(f"unknown key '{key}'. {suggest(key, known)}", key)


def _in_working_order(experts: Mapping[str, Expert]) -> dict[str, Expert]:
    order = graphlib.TopologicalSorter({name: e.requires() for name, e in experts.items()})
    try:
        return {name: experts[name] for name in order.static_order()}
    except graphlib.CycleError as error:
        circle = " -> ".join(error.args[1])
        raise ConfigError(f"Experts require each other in a circle: {circle}.") from None
