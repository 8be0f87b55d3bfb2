"""The config with each of its parts left out in turn."""

from collections.abc import Iterator
from typing import Any

from opinionkit.config.loading import resolve
from opinionkit.config.schema import ANNOTATIONS, Config
from opinionkit.engine.experiment import Experiment

_SILENCED: dict[str, Any] = {"features": False, "subjectivity_weight": 0.0, "strength_weight": 0.0}


def ablations(experiment: Experiment, fine: bool) -> dict[str, Config]:
    """Each reduced config, under the key of the part that it lacks."""
    return {
        part: resolve(experiment.config, overrides, experiment.registry)
        for part, overrides in _removals(experiment, fine)
    }


def _removals(experiment: Experiment, fine: bool) -> Iterator[tuple[str, dict[str, Any]]]:
    config = experiment.config
    plugins = experiment.plugins(config)
    required = {
        name
        for section in (plugins.experts, plugins.labels, plugins.similarities)
        for plugin in section.values()
        for name in plugin.requires()
    }
    for name in plugins.experts:
        # An expert that another plugin builds on stays, but no longer speaks to the model.
        changes = _SILENCED if name in required else {"enabled": False}
        overrides = {f"experts.{name}.{key}": value for key, value in changes.items()}
        for label in plugins.labels:
            if config.labels[label].source == name:
                overrides[f"labels.{label}.enabled"] = False
        yield f"experts.{name}", overrides
    for key in ("bigrams", "jargon"):
        if getattr(config.model, key):
            yield f"model.{key}", {f"model.{key}": False}
    for name in plugins.labels:
        if fine or config.labels[name].source != ANNOTATIONS:
            yield f"labels.{name}", {f"labels.{name}.enabled": False}
    for name in plugins.similarities:
        yield f"similarities.{name}", {f"similarities.{name}.enabled": False}
