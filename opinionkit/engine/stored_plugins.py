"""The plugins of a saved model, which may be missing and must not bring code of their own."""

import logging
from collections.abc import Iterable, Mapping
from pathlib import PureWindowsPath
from typing import Any

from pydantic import ValidationError

from opinionkit.base.errors import PluginError
from opinionkit.base.scale import Floats
from opinionkit.config.registry import Registry, TableError
from opinionkit.plugin.discovery.definitions import Definition
from opinionkit.plugin.discovery.installed import describe_clash, installed
from opinionkit.plugin.discovery.local_files import split_reference
from opinionkit.plugin.interfaces.label import Label, Loss
from opinionkit.plugin.tables import KINDS, PluginConfig

log = logging.getLogger(__name__)


class StoredRegistry(Registry):
    """Runs only the local files that the user names, whichever the model's config names."""

    def __init__(self, given: Iterable[object], origins: Mapping[str, Mapping[str, str]]) -> None:
        super().__init__(given)
        self._origins = origins

    def create(self, section: str, name: str, table: PluginConfig) -> Any:
        key = KINDS[section], table.plugin or name
        try:
            self._found[key] = self._recover(*key, self._origins.get(f"{section}.{name}", {}))
            return super().create(section, name, table)
        except (TableError, ValidationError) as error:
            raise PluginError(
                f"The {self._found[key].title} no longer takes the options that the model was "
                f"fitted with. Go back to the earlier version of it, or fit again. ({error})"
            ) from None
        except PluginError as error:
            if section == "labels":
                return _MissingLabel(str(error))
            raise

    def _recover(self, kind: str, reference: str, origin: Mapping[str, str]) -> Definition:
        local = split_reference(reference)
        # Either slash may part the folders, since the model may come from another system.
        file, name = (PureWindowsPath(local[0]).name, local[1]) if local else ("", reference)
        package, version = origin.get("package", ""), origin.get("version", "")
        file = file or (package if package.endswith(".py") else "")
        found = self._among_given(kind, name, file, by_python_name=bool(local))
        if found is None and not local:
            found = _among_installed(kind, name, package)
        if found is None:
            raise PluginError(_how_to_get(f"{kind} '{name}'", file, package, version))
        changed = (found.package, found.version) != (package, version)
        if changed and package and found.package and not package == found.package == "opinionkit":
            log.warning(
                "The model was fitted with the %s of %s %s, and now uses that of %s %s. "
                "Fit it again if the plugin's results have changed.",
                *(found.title, package, version, found.package, found.version),
            )
        return found

    def _among_given(
        self, kind: str, name: str, file: str, by_python_name: bool
    ) -> Definition | None:
        candidates = [self._given.get((kind, name))] if not by_python_name else []
        named_files = sorted(self._files, key=lambda named: named.path.name != file)
        if file or not installed().named(name, kind):
            candidates += (named.find(name) for named in named_files)
        if by_python_name:
            candidates += (it for it in self._given.values() if name in (it.name, _python_name(it)))
        return next((found for found in candidates if found and found.kind == kind), None)


class _MissingLabel(Label):
    """Lets a model rate all text for which this label has nothing to observe."""

    def __init__(self, message: str) -> None:
        super().__init__()
        self._message = message

    def loss(self, ratings: Floats, observed: Floats, variance: Floats) -> Loss:
        raise PluginError(self._message)


def _among_installed(kind: str, name: str, package: str) -> Definition | None:
    matches = installed().named(name, kind)
    matches = [found for found in matches if found.package == package] or matches
    if len(matches) > 1:
        raise PluginError(describe_clash(matches))
    if not matches:
        installed().refuse_broken(name)
    return matches[0] if matches else None


def _python_name(definition: Definition) -> str:
    return getattr(definition.target, "__name__", type(definition.target).__name__)


def _how_to_get(title: str, file: str, package: str, version: str) -> str:
    if file:
        return (
            f"The model needs the {title} of the local file {file}, and runs no file unless you "
            f'name it. If you trust that file, give --plugin {file} (plugins=["{file}"] in Python).'
        )
    if package:
        return (
            f"The model needs the {title}, which is not installed. It was fitted with {package} "
            f"{version}: pip install {package}=={version}"
        )
    return (
        f"The model needs the {title}, which was passed in Python when it was fitted. Pass it "
        "again as plugins=[...], or name a file that holds it with --plugin FILE."
    )
