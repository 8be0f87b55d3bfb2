"""The models that rate text with no fit."""

from opinionkit.base.errors import OpinionKitError
from opinionkit.base.workers import Workers
from opinionkit.config.loading import resolve
from opinionkit.config.presets import CLASSIC_PRESET
from opinionkit.config.registry import Registry
from opinionkit.engine.model import FittedModel
from opinionkit.engine.model_folder import GENERAL, load_model
from opinionkit.mem.combiner import Combiner
from opinionkit.plugin.calling.blame import blame
from opinionkit.text.language import load_language
from opinionkit.text.parsing import Parser
from opinionkit.text.pipeline import Pipeline


def general_model(preset: str, workers: int, scheduler: str, pipeline: str) -> FittedModel:
    """A preset whose weights were fitted beforehand is a model as it stands."""
    if preset == CLASSIC_PRESET:
        return load_model(GENERAL, (), workers, scheduler, pipeline)
    registry = Registry()
    compute = {"workers": workers, "scheduler": scheduler, "cache": False}
    config = resolve({"extends": preset, "compute": compute}, {}, registry)
    if not config.model.weights:
        raise OpinionKitError(
            f"The preset '{preset}' must learn from reviews first: opinionkit run REVIEWS "
            f"--preset {preset} --out DIR. Then give --model DIR."
        )
    language = load_language(config.analysis.language)
    plugins = registry.assemble(config, language)
    for name, expert in plugins.experts.items():
        with blame(f"expert '{name}'", "in restore"):
            expert.restore({})
    return FittedModel(
        Combiner(config, plugins.labels, config.model.weights),
        plugins.experts,
        Parser(language, Pipeline.of(language, pipeline), False, plugins.needs),
        registry.packages(config),
        Workers(workers, scheduler),
    )
