"""Finding plugins of every kind through the `opinionkit` entry-point group.

It lives here because readers are plugins too, and must be found without the core.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib.metadata import EntryPoint, entry_points
from types import ModuleType

import pluggy

GROUP = "opinionkit"
hookimpl = pluggy.HookimplMarker(GROUP)
"""Marks a module's `opinionkit_plugins` function, which gives several plugins at once."""


class _Hooks:
    @pluggy.HookspecMarker(GROUP)
    def opinionkit_plugins(self) -> Iterable[object]:
        """Return the plugins that a module offers."""
        return ()


@dataclass(frozen=True, slots=True)
class InstalledPlugin:
    """One plugin, or an entry point that failed to load, with the package that it came from."""

    name: str
    package: str
    version: str
    plugin: object | None = None
    error: str | None = None


def installed_plugins(
    wanted: Callable[[EntryPoint], bool] = lambda _: True,
) -> list[InstalledPlugin]:
    """Load the wanted entry points. One that fails is returned with its error.

    An entry point names either one plugin, or a module with an `opinionkit_plugins` hook.
    """
    found = []
    for entry in filter(wanted, entry_points(group=GROUP)):
        package, version = (entry.dist.name, entry.dist.version) if entry.dist else ("", "")
        try:
            target = entry.load()
            for plugin in _offered(target):
                name = _own_name(plugin) or (
                    entry.name
                    if plugin is target
                    else getattr(plugin, "__name__", entry.name).lower()
                )
                found.append(InstalledPlugin(name, package, version, plugin))
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}"
            found.append(InstalledPlugin(entry.name, package, version, error=cause))
    return found


def _own_name(plugin: object) -> str:
    """Not an inherited one, which would clash with the plugin that it was inherited from."""
    names = (getattr(holder, "__dict__", {}).get("name") for holder in (plugin, type(plugin)))
    return next((name for name in names if isinstance(name, str)), "")


def _offered(target: object) -> list[object]:
    if not isinstance(target, ModuleType):
        return [target]
    # A manager for each module, so that one failing hook takes no other down with it.
    manager = pluggy.PluginManager(GROUP)
    manager.add_hookspecs(_Hooks)
    manager.register(target)
    offers = manager.hook.opinionkit_plugins()
    if not offers:
        raise TypeError(
            f"{target.__name__} has no opinionkit_plugins hook; add one, "
            f'or name the plugin in the entry point, as "{target.__name__}:ClassName"'
        )
    return [plugin for offer in offers for plugin in offer]
