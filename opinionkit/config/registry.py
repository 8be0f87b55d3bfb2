"""From the names in a config to plugins that are ready to use."""

import graphlib
import logging
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from opinionkit.base.errors import ConfigError, PluginError, suggest
from opinionkit.base.output_cache import OutputCache
from opinionkit.config.schema import Config
from opinionkit.plugin.calling.blame import BadResultError, blame
from opinionkit.plugin.discovery.definitions import Definition
from opinionkit.plugin.discovery.installed import describe_clash, installed
from opinionkit.plugin.discovery.local_files import (
    LocalFile,
    run_file,
    send_by_value,
    split_reference,
)
from opinionkit.plugin.interfaces.label import Label
from opinionkit.plugin.interfaces.plugin import Expert, Plugin
from opinionkit.plugin.interfaces.similarity import Similarity
from opinionkit.plugin.tables import KINDS, PluginConfig
from opinionkit.text.language import Language
from opinionkit.text.needs import Needs, furthest

log = logging.getLogger(__name__)


class TableError(ConfigError):
    """A plugin's table is wrong at `key`. The caller knows which file and line that is."""

    def __init__(self, message: str, *key: str) -> None:
        super().__init__(message)
        self.key = key


class MissingExpertError(ConfigError):
    """A plugin requires an expert that the config lacks."""

    def __init__(self, message: str, expert: str = "") -> None:
        super().__init__(message)
        self.expert = expert


@dataclass(frozen=True)
class Plugins:
    """The enabled plugins of a config, by the names of their tables."""

    experts: dict[str, Expert]
    """Each comes after those that it requires."""
    labels: dict[str, Label]
    similarities: dict[str, Similarity]
    needs: Needs
    """What the most demanding one asks for. A label never sees the text."""


class Registry:
    """The installed plugins, local files, and what the caller passed as `plugins`."""

    def __init__(self, given: Iterable[object] = ()) -> None:
        self._files: list[LocalFile] = []
        self._given: dict[tuple[str, str], Definition] = {}
        self._found: dict[tuple[str, str], Definition] = {}
        for item in as_list(given):
            for definition in self._take(item):
                require_usable_name(definition)
                earlier = self._given.setdefault((definition.kind, definition.name), definition)
                if earlier.target is not definition.target:
                    raise PluginError(
                        f"Two of the given plugins are the {definition.title}. Give each a name "
                        "of its own: a function with `def`, and an object with `name`."
                    )

    def given(self) -> Iterator[tuple[str, str]]:
        """The section and name of each passed plugin that needs no more config to take part."""
        for section in ("experts", "similarities"):
            yield from ((section, name) for kind, name in self._given if kind == KINDS[section])

    def warn_of_idle_labels(self, config: Config) -> None:
        """A label that is passed does nothing until a table gives it a source.

        Nor does a file that holds only functions, until one is named.
        """
        used = {table.plugin or name for name, table in config.labels.items()}
        for kind, name in self._given:
            if kind == "label" and name not in used:
                log.warning(
                    "The label '%s' is not used. Give it a source, as in "
                    'overrides={"labels.%s.source": "document"}.',
                    *(name, name),
                )
        used |= {table.plugin or name for name, table in config.experts.items()}
        packages = {given.package for given in self._given.values()}
        for file in self._files:
            if file.path.name not in packages and not used & vars(file.module).keys():
                log.warning(
                    "Nothing in %s is used. Name a function as %s:NAME.", *[file.path.name] * 2
                )

    def packages(self, config: Config) -> dict[str, dict[str, str]]:
        """Where each plugin came from, by its table, for the record in a saved model."""
        definitions = {
            f"{section}.{name}": self.find(section, table.plugin)
            for section in KINDS
            for name, table in getattr(config, section).items()
            if table.enabled
        }
        return {
            table: {"package": it.package, "version": it.version} if it.package else {}
            for table, it in definitions.items()
        }

    def find(self, section: str, reference: str) -> Definition:
        """The same definition each time, even if its file is edited while a fit runs."""
        key = KINDS[section], reference
        if key not in self._found:
            self._found[key] = self._given.get(key) or self._look_up(*key)
        return self._found[key]

    def create(self, section: str, name: str, table: PluginConfig) -> Any:
        definition = self.find(section, table.plugin or name)
        model = definition.options_model
        known = [*(model.model_fields if model else ()), *type(table).model_fields]
        for key in table.options:
            if key not in known:
                raise TableError(f"unknown key '{key}'. {suggest(key, known)}", key)
        return definition.create(table.options)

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
                # A plugin from before there was one may use the name for something of its own.
                if config.compute.cache and isinstance(plugin.output_cache, OutputCache):
                    plugin.output_cache = self._output_cache(section, name, config)
                required = requirements(f"{KINDS[section]} '{name}'", plugin)
                for missing in set(required) - experts.keys():
                    raise MissingExpertError(
                        f"{section}.{name} requires the expert '{missing}'. Add the table "
                        f"[experts.{missing}] to the config, or enable it.",
                        missing,
                    )
                plugin.experts = {other: experts[other] for other in required}
        switched_off = config.experts.keys() - experts.keys()
        labels = {
            name: label
            for name, label in made["labels"].items()
            if config.labels[name].source not in switched_off
        }
        needs = [it.needs for it in (*experts.values(), *made["similarities"].values())]
        needs += ["tokens"] * config.model.bigrams
        return Plugins(_in_working_order(experts), labels, made["similarities"], furthest(needs))

    def _output_cache(self, section: str, name: str, config: Config) -> OutputCache:
        table = getattr(config, section)[name]
        found = self.find(section, table.plugin or name)
        return OutputCache(f"{found.name} {found.package} {found.version}", repr(table.options))

    def _take(self, item: object) -> list[Definition]:
        if not isinstance(item, str | os.PathLike):
            send_by_value(item)
            definition = Definition.of(item)
            if definition.kind == "reader":
                raise PluginError(f"The {definition.title} can be used only once it is installed.")
            return [definition]
        local = split_reference(os.fspath(item))
        if local is None:
            raise PluginError(
                f"'{item}' is not a Python file. An installed plugin needs only a table in the "
                f"config, such as [experts.{Path(item).stem}]."
            )
        file = run_file(local[0])
        self._files.append(file)
        return file.select(local[1])

    def _look_up(self, kind: str, reference: str) -> Definition:
        if local := split_reference(reference):
            if not local[1]:
                raise TableError(f'say which plugin of the file, as "{reference}:Name"', "plugin")
            return of_kind(kind, run_file(local[0]).get(local[1]))
        for file in self._files:
            if found := file.find(reference):
                return of_kind(kind, found)
        matches = installed().named(reference, kind)
        if len(matches) > 1:
            raise PluginError(describe_clash(matches))
        if matches:
            return matches[0]
        installed().refuse_broken(reference)
        for other in installed().named(reference):
            return of_kind(kind, other)
        known = {it.name for it in (*installed().working, *self._given.values()) if it.kind == kind}
        raise TableError(
            f"unknown {kind} '{reference}'. {suggest(reference, known)} "
            'Install its package, or name a local file with --plugin or plugin = "file.py:Name".',
            "plugin",
        )


def as_list(plugins: Iterable[object]) -> list[object]:
    """What was passed as `plugins`, forgiving a single one without its brackets."""
    return (
        list(plugins)
        if isinstance(plugins, Iterable) and not isinstance(plugins, str)
        else [plugins]
    )


def require_usable_name(definition: Definition) -> None:
    if not re.fullmatch(r"[\w-]+", definition.name):
        raise PluginError(
            f"The {definition.title} cannot be named in a config. "
            "Give it a `name` of letters, digits, _ and -."
        )


def of_kind(kind: str, definition: Definition) -> Definition:
    if definition.kind != kind:
        raise TableError(f"the {definition.title} is no {kind}, so it cannot go here", "plugin")
    return definition


def requirements(title: str, plugin: Plugin) -> Sequence[str]:
    with blame(title, "in requires"):
        if not callable(plugin.requires):
            raise BadResultError(f"write a method: def requires(self): return {plugin.requires!r}")
        required = plugin.requires()
        return [required] if isinstance(required, str) else list(required)


def _in_working_order(experts: Mapping[str, Expert]) -> dict[str, Expert]:
    order = graphlib.TopologicalSorter({name: list(it.experts) for name, it in experts.items()})
    try:
        return {name: experts[name] for name in order.static_order()}
    except graphlib.CycleError as error:
        circle = " -> ".join(error.args[1])
        raise ConfigError(f"Experts require each other in a circle: {circle}.") from None
