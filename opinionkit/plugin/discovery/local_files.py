"""Plugins that are in no package, and their way to worker processes."""

import hashlib
import inspect
import site
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from opinionkit.base.errors import PluginError, suggest
from opinionkit.plugin.calling.blame import blame
from opinionkit.plugin.discovery.definitions import Definition, kind_of, name_of


@dataclass(frozen=True)
class LocalFile:
    """A Python file that the user has named, and that has been run."""

    path: Path
    module: ModuleType
    digest: str

    def classes(self) -> list[Definition]:
        """The plugin classes written in it, but for those that only serve the others as bases."""
        own = [target for target in self._own().values() if isinstance(target, type)]
        bases = {base for target in own for base in target.__mro__[1:]}
        return [self._define(it) for it in own if it not in bases or "name" in vars(it)]

    def find(self, name: str) -> Definition | None:
        """By its Python name or its plugin name."""
        if name in vars(self.module):
            return self._define(getattr(self.module, name))
        return next((self._define(it) for it in self._own().values() if name_of(it) == name), None)

    def select(self, name: str) -> list[Definition]:
        return [self.get(name)] if name else self.classes()

    def get(self, name: str) -> Definition:
        if found := self.find(name):
            return found
        raise PluginError(f"{self.path} has no '{name}'. {suggest(name, self._own())}")

    def _own(self) -> dict[str, object]:
        return {
            name: target
            for name, target in vars(self.module).items()
            if not name.startswith("_")
            and kind_of(target)
            and getattr(target, "__module__", None) == self.module.__name__
        }

    def _define(self, target: object) -> Definition:
        return Definition.of(target, package=self.path.name, version=f"sha256:{self.digest[:12]}")


def split_reference(reference: str) -> tuple[Path, str] | None:
    """The two parts of `file.py:Name`, with an empty name for `file.py`. None for a plain name."""
    if reference.endswith(".py"):
        return Path(reference), ""
    file, colon, name = reference.rpartition(":")
    return (Path(file), name) if colon else None


def run_file(path: Path) -> LocalFile:
    try:
        path = path.expanduser().resolve()
        return _run(path, path.read_bytes())
    except OSError as error:
        raise PluginError(
            f"{path}: {error.strerror}. A local plugin is named as file.py:Name."
        ) from None


@cache
def _run(path: Path, code: bytes) -> LocalFile:
    """Cached by content, so that a file runs once, and again after an edit."""
    digest = hashlib.sha256(code).hexdigest()
    # A name of its own, so that a file called emoji.py or random.py shadows nothing.
    module = ModuleType(f"_opinionkit_local_{hashlib.sha256(bytes(path) + code).hexdigest()[:16]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    with blame(f"file {path}", "to load"), _importing_beside(path):
        exec(compile(code, path, "exec", dont_inherit=True), vars(module))
    _register(module)
    return LocalFile(path, module, digest)


@contextmanager
def _importing_beside(path: Path) -> Iterator[None]:
    """Let the file import its neighbours, as a script can."""
    folder, before = path.parent, set(sys.modules)
    sys.path.append(str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        for name in sys.modules.keys() - before:
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            if file in (folder / f"{name}.py", folder / name / "__init__.py"):
                _register(sys.modules[name])


def send_by_value(target: object) -> None:
    """Have workers get the code of a plugin from a script's module, which they cannot import."""
    module = inspect.getmodule(getattr(target, "func", target))
    if module is None or not getattr(module, "__file__", None):
        return
    in_package = module.__package__ and PathFinder.find_spec(module.__name__.partition(".")[0])
    if not (in_package or str(module.__file__).startswith(tuple(site.getsitepackages()))):
        _register(module)


def _register(module: ModuleType) -> None:
    cloudpickle.register_pickle_by_value(module)
    cloudpickle.Pickler.dispatch_table[type(_run)] = _reduce_cached


def _reduce_cached(function: Any) -> str | tuple[Callable[..., Any], tuple[Any, ...]]:
    """cloudpickle would send a function under `@cache` by name, even where its module is not."""
    by_value = {"__main__", *cloudpickle.list_registry_pickle_by_value()}
    if function.__module__.partition(".")[0] in by_value or function.__module__ in by_value:
        return _cache_again, (function.__wrapped__, function.cache_parameters())
    return str(function.__qualname__)


def _cache_again(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)
