"""The plugins that packages offer through entry points."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from opinionkit.base.errors import PluginError
from opinionkit.plugin.discovery.definitions import Definition
from opinionkit_corpora import InstalledPlugin, installed_plugins


@dataclass(frozen=True)
class Installed:
    working: Sequence[Definition]
    broken: Sequence[InstalledPlugin]
    """Each with its error."""

    def named(self, reference: str, kind: str | None = None) -> list[Definition]:
        """Those that `name` or `name@package` could mean. More than one of a kind is a clash."""
        name, _, package = reference.partition("@")
        return [
            found
            for found in self.working
            if found.name == name and kind in (None, found.kind) and package in ("", found.package)
        ]

    def refuse_broken(self, reference: str) -> None:
        for found in self.broken:
            if found.name == reference.partition("@")[0]:
                raise PluginError(
                    f"The plugin '{found.name}' of {found.package} {found.version} does not load: "
                    f"{found.error}. Mend or reinstall that package."
                )


@cache
def installed() -> Installed:
    working: list[Definition] = []
    broken: list[InstalledPlugin] = []
    for found in installed_plugins():
        if found.error:
            broken.append(found)
            continue
        try:
            definition = Definition.of(found.plugin, found.name, found.package, found.version)
        except PluginError as error:
            cause = str(error).removesuffix(".")
            broken.append(InstalledPlugin(found.name, found.package, found.version, error=cause))
        else:
            if definition not in working:
                working.append(definition)
    return Installed(working, broken)


def describe_clash(rivals: Sequence[Definition]) -> str:
    packages = sorted({rival.package for rival in rivals})
    first = rivals[0]
    if len(packages) == 1:
        return f"{first.package} has more than one {first.title}. Give each a name of its own."
    remedy = "Uninstall one"
    if first.kind != "reader":
        remedy += f', or choose in the config with plugin = "{first.name}@{packages[0]}"'
    return f"{' and '.join(packages)} clash: each has the {first.title}. {remedy}."
