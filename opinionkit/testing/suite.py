"""Running the checks that suit a plugin's kind."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from opinionkit.base.errors import OpinionKitError, PluginError, suggest
from opinionkit.config.registry import Registry
from opinionkit.plugin.calling.blame import blame
from opinionkit.plugin.discovery.definitions import Definition
from opinionkit.plugin.discovery.installed import installed
from opinionkit.plugin.discovery.local_files import run_file, send_by_value, split_reference
from opinionkit.testing import declarations, experts, labels, readers, similarities
from opinionkit.testing.specimen import NotApplicableError, Specimen
from opinionkit_corpora import CorpusError

Status: TypeAlias = Literal["passed", "failed", "skipped"]

_CHECKS: Mapping[str, Iterable[Callable[[Specimen], str | None]]] = {
    "expert": experts.CHECKS,
    "label": labels.CHECKS,
    "similarity": similarities.CHECKS,
    "reader": readers.CHECKS,
}
_FOUNDATIONS = ("options", "results")
"""If one of these fails, the later checks would only say the same again."""


@dataclass(frozen=True)
class CheckResult:
    """The outcome of one check of one plugin."""

    plugin: str
    kind: str
    check: str
    status: Status
    message: str = ""
    """What to change, why the check was skipped, or a note on one that passed."""


def check_plugin(
    plugin: object,
    *,
    options: Mapping[str, Any] | None = None,
    examples: Iterable[Any] = (),
    language: str = "en",
    plugins: Iterable[object] = (),
) -> None:
    """Raise `AssertionError` with all that fails. The arguments are as for `run_checks`."""
    __tracebackhide__ = True
    results = run_checks(
        plugin, options=options, examples=examples, language=language, plugins=plugins
    )
    if failed := [result for result in results if result.status == "failed"]:
        lines = (f"{result.plugin} fails '{result.check}': {result.message}" for result in failed)
        raise AssertionError("\n".join(lines))


def run_checks(
    plugin: object,
    *,
    options: Mapping[str, Any] | None = None,
    examples: Iterable[Any] = (),
    language: str = "en",
    plugins: Iterable[object] = (),
) -> list[CheckResult]:
    """Check a class, an instance, a function, an installed plugin's name or `file.py:Name`.

    `examples` are texts or documents on which the plugin has something to say, or files for a
    reader. `plugins` supplies the experts that it requires, where they are not installed.
    A plugin that cannot be found, or that says it cannot work here, raises `PluginError`.
    """
    given = (examples,) if isinstance(examples, str | os.PathLike) else tuple(examples)
    registry = Registry(plugins)
    return [
        result
        for definition in definitions_of(plugin)
        for result in _run(Specimen(definition, options or {}, given, language, registry))
    ]


def definitions_of(plugin: object) -> list[Definition]:
    if not isinstance(plugin, str | os.PathLike):
        send_by_value(plugin)
        return [Definition.of(plugin)]
    reference = os.fspath(plugin)
    if local := split_reference(reference):
        if found := run_file(local[0]).select(local[1]):
            return found
        raise PluginError(f"{reference} has no plugin class. Name a function as {reference}:name.")
    if found := installed().named(reference):
        return found
    installed().refuse_broken(reference)
    known = {definition.name for definition in installed().working}
    raise PluginError(
        f"No plugin '{reference}' is installed. {suggest(reference, known)} "
        "Install its package first, or name a local file, as file.py:Name."
    )


def _run(specimen: Specimen) -> Iterator[CheckResult]:
    definition = specimen.definition
    specimen.require_available()
    obstacle = ""
    for check in (*declarations.CHECKS, *_CHECKS[definition.kind]):
        name = check.__name__.removeprefix("check_")
        if obstacle:
            yield CheckResult(definition.name, definition.kind, name, "skipped", obstacle)
            continue
        status, message = _outcome(name, check, specimen)
        if status != "passed" and name in _FOUNDATIONS:
            obstacle = f"It needs '{name}' to pass."
        yield CheckResult(definition.name, definition.kind, name, status, message)


def _outcome(
    name: str, check: Callable[[Specimen], str | None], specimen: Specimen
) -> tuple[Status, str]:
    try:
        with blame(specimen.definition.title, f"in the check '{name}'"):
            return "passed", check(specimen) or ""
    except NotApplicableError as reason:
        return "skipped", str(reason)
    except (OpinionKitError, CorpusError) as error:
        return "failed", str(error)
