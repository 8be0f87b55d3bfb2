"""A plugin under test, with what the checks need to put it to work."""

import copy
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from pydantic import ValidationError

from opinionkit.base.errors import OpinionKitError
from opinionkit.base.workers import Workers
from opinionkit.config.registry import Registry, requirements
from opinionkit.plugin.calling.blame import PluginFaultError, blame, check_sendable
from opinionkit.plugin.discovery.definitions import Definition
from opinionkit.plugin.interfaces.plugin import Expert, Plugin
from opinionkit.plugin.tables import ExpertConfig
from opinionkit.testing.samples import ODD_TEXTS, REVIEWS
from opinionkit.text.corpus import Corpus, analyse
from opinionkit.text.language import load_language
from opinionkit.text.needs import Needs
from opinionkit_corpora import Document

R = TypeVar("R")


class CheckError(OpinionKitError):
    """A check has failed. The message says what to change."""


class NotApplicableError(OpinionKitError):
    """A check cannot be made, for the reason given."""


@dataclass(frozen=True)
class Specimen:
    definition: Definition
    options: Mapping[str, Any]
    examples: Sequence[Any]
    language: str
    registry: Registry
    samples: Sequence[Document] = REVIEWS

    @cached_property
    def corpus(self) -> Corpus:
        return self.analysed("parse")

    def analysed(self, needs: Needs) -> Corpus:
        return analyse([*self.examples, *self.samples], self.language, needs=needs)

    @cached_property
    def contrary_corpus(self) -> Corpus:
        """The samples with their stars turned round."""
        turned = (replace(it, rating=it.rating and 6 - it.rating) for it in self.samples)
        return analyse(turned, self.language)

    @cached_property
    def odd_corpus(self) -> Corpus:
        return analyse(ODD_TEXTS, self.language)

    @cached_property
    def plugin(self) -> Any:
        """One that is ready to work, for the checks to share."""
        return self.prepare(self.corpus) if self.definition.kind == "expert" else self.create()

    def require_available(self) -> None:
        """Let through a plugin's own word that it cannot work here, as for a missing extra."""
        load_language(self.language)
        try:
            self.definition.create(self.options)
        except (PluginFaultError, ValidationError):
            return

    def create(self) -> Any:
        """A new plugin, with the experts that it requires fitted."""
        definition = self.definition
        if isinstance(definition.target, Plugin):
            # Or else what one copy learns would show in the next.
            with suppress(TypeError):
                definition = replace(definition, target=copy.deepcopy(definition.target))
        return self._connect(definition.title, definition.create(self.options), ())

    def prepare(self, corpus: Corpus) -> Expert:
        return _fitted(self.definition.title, self.create(), corpus)

    def in_worker(self, function: Callable[[Any], R]) -> R:
        """What the function makes of the plugin in another process."""
        check_sendable(self.definition.title, self.plugin)
        # Two tasks, since a single one would stay in this process.
        plugin = self.plugin
        result, _ = Workers(2).map(lambda _: function(plugin), range(2))
        return result

    def _connect(self, title: str, plugin: Any, waiting: tuple[str, ...]) -> Any:
        if not isinstance(plugin, Plugin):
            return plugin
        plugin.language = load_language(self.language)
        plugin.experts = {
            name: self._required(name, waiting) for name in requirements(title, plugin)
        }
        return plugin

    def _required(self, name: str, waiting: tuple[str, ...]) -> Expert:
        if name in waiting:
            raise CheckError(f"Experts require each other in a circle: {', '.join(waiting)}.")
        title = f"expert '{name}'"
        expert = self.registry.create("experts", name, ExpertConfig())
        return _fitted(title, self._connect(title, expert, (*waiting, name)), self.corpus)


def _fitted(title: str, expert: Expert, corpus: Corpus) -> Expert:
    with blame(title, "in fit"):
        expert.fit(corpus)
    return expert
