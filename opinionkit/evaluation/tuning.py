"""Searching for the values of config keys that score best on development data."""

import itertools
import logging
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

from opinionkit.api.inputs import Inputs, read_corpora, read_inputs
from opinionkit.base.errors import ConfigError, OpinionKitError, suggest
from opinionkit.config.loading import ConfigSource, resolve
from opinionkit.config.presets import DEFAULT_PRESET
from opinionkit.config.registry import Registry
from opinionkit.config.schema import ANNOTATIONS, Config
from opinionkit.engine.experiment import Experiment
from opinionkit.evaluation.figures import HEADLINE
from opinionkit.evaluation.folds import Supervision
from opinionkit.evaluation.gold import NO_DOMAIN, Gold
from opinionkit.evaluation.overlap import find_overlap
from opinionkit.evaluation.polarity import score_polarities
from opinionkit.evaluation.strength import Ranking
from opinionkit.evaluation.study import Study, read_gold
from opinionkit.mem.evidence import Verdicts

log = logging.getLogger(__name__)

Space: TypeAlias = Mapping[str, Sequence[Any]]

MAX_GRID = 10_000
_FIXED = ("analysis", "compute", "corpora", "extends")
"""The parts of a config that all trials share."""


class Trial(NamedTuple):
    overrides: dict[str, Any]
    score: float


@dataclass(frozen=True)
class Tuning:
    """Get one from `tune`."""

    config: Config
    """The best one, filled in."""
    best: Trial
    trials: Sequence[Trial]
    """In the order in which they ran. The first is the config as it was given."""


def tune(
    gold: Inputs = (),
    config: ConfigSource = DEFAULT_PRESET,
    *,
    space: Space | None = None,
    train: Inputs = (),
    overrides: Mapping[str, Any] | None = None,
    plugins: Iterable[object] = (),
    domains: Iterable[str] = (),
    fine: bool = False,
    pooled: bool = False,
    folds: int = 3,
    metric: str = "accuracy",
    grid: bool = False,
) -> Tuning:
    """Find the best of the values that `space` lists for each dotted key.

    The search changes one key at a time until none helps, or with `grid` tries every combination.
    Gold outside `domains` is neither scored nor learned from. The rest is as for `evaluate`.
    """
    registry = Registry(plugins)
    start = resolve(config, overrides or {}, registry, tried=space or ())
    supervision = Supervision(fine or pooled, pooled, folds)
    space = space or _default_space(start, supervision.fine, metric)
    _check_space(space, start, registry, grid)
    everything, unscored = read_gold(gold, start, domains)
    development = []
    for document in everything.documents:
        if (document.topic or NO_DOMAIN) in everything.domains:
            development.append(document)
        else:
            bare = (replace(span, polarity=None, rating=None) for span in document.sentences or ())
            unscored.append(replace(document, sentences=tuple(bare)))
    truth = Gold(development, seed=start.seed)
    supervision.check(truth)
    measure = _measure(truth, metric)
    background = (read_inputs(train) or read_corpora(start, train=True)) + unscored
    experiment = Experiment(development, background, start, registry)
    find_overlap(truth, experiment.parts[len(experiment.requested) :])
    trials: dict[str, Trial] = {}

    def attempt(changes: dict[str, Any]) -> Trial:
        candidate = resolve(start, changes, registry)
        if (key := candidate.to_toml()) not in trials:
            verdicts, _ = Study(experiment, truth).predict(candidate, supervision)
            trials[key] = Trial(changes, measure(verdicts))
            log.info("Trial %d: %.1f, %s", len(trials), 100 * trials[key].score, describe(changes))
        return trials[key]

    best = (_search_grid if grid else _search_by_key)(space, attempt)
    return Tuning(resolve(start, best.overrides, registry), best, list(trials.values()))


def describe(changes: Mapping[str, Any]) -> str:
    return " ".join(f"{key}={value}" for key, value in changes.items()) or "as given"


def _search_grid(space: Space, attempt: Callable[[dict[str, Any]], Trial]) -> Trial:
    combinations = (
        dict(zip(space, row, strict=True)) for row in itertools.product(*space.values())
    )
    return max(map(attempt, [{}, *combinations]), key=lambda trial: trial.score)


def _search_by_key(space: Space, attempt: Callable[[dict[str, Any]], Trial]) -> Trial:
    best, previous = attempt({}), None
    while best is not previous:
        previous = best
        for key, values in space.items():
            for value in values:
                trial = attempt(best.overrides | {key: value})
                best = trial if trial.score > best.score else best
    return best


def _default_space(config: Config, fine: bool, metric: str) -> Space:
    """A third and three times each number that weighs one term of the model against another."""
    keys = (
        "feature_variance",
        "rating_variance",
        "significance" if config.model.weights else "sparsity",
    )
    now = {f"model.{key}": getattr(config.model, key) for key in keys}
    for name, label in config.labels.items():
        if label.enabled and fine and label.agreement_precision:
            now[f"labels.{name}.agreement_precision"] = label.agreement_precision
        elif label.enabled and (fine or label.source != ANNOTATIONS):
            now[f"labels.{name}.variance"] = label.variance
    for name, similarity in config.similarities.items():
        if similarity.enabled:
            now[f"similarities.{name}.weight"] = similarity.weight
    if metric == "strength" and config.readout.strength_floor is not None:
        for name, expert in config.experts.items():
            if expert.enabled and expert.strength_weight:
                now[f"experts.{name}.strength_weight"] = expert.strength_weight
    return {
        key: [float(f"{value / 3:.2g}"), value, float(f"{value * 3:.2g}")]
        for key, value in now.items()
    }


def _check_space(space: Space, config: Config, registry: Registry, grid: bool) -> None:
    """Find a wrong key or value now, and not after an hour of trials."""
    for key, values in space.items():
        if key.partition(".")[0] in _FIXED:
            raise ConfigError(f"{key} cannot be tuned, as all trials share it. Set it with --set.")
        if isinstance(values, str) or not len(values):
            raise ConfigError(f"{key} needs a list of values, as in model.sparsity=0.01,0.03.")
        for value in values:
            resolve(config, {key: value}, registry)
    if grid and math.prod(map(len, space.values())) > MAX_GRID:
        raise ConfigError(f"The grid has over {MAX_GRID:,} points. Try fewer, or drop --grid.")


def _measure(gold: Gold, metric: str) -> Callable[[Verdicts], float]:
    if metric not in HEADLINE:
        raise OpinionKitError(f"Unknown metric '{metric}'. {suggest(metric, HEADLINE)}")

    def measure(verdicts: Verdicts) -> float:
        if metric == "strength":
            return Ranking(gold).score(verdicts.ratings).value
        scores = score_polarities(gold, verdicts.signs)
        return scores[metric].value if metric in scores else math.nan

    if math.isnan(measure(Verdicts(gold.ratings, gold.signs))):
        raise OpinionKitError(f"The gold has nothing to measure {metric} on. Change --metric.")
    return measure
