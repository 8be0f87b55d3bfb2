"""Evaluating a config, or a saved model, in one call."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from opinionkit.api.inputs import Inputs, read_corpora, read_inputs
from opinionkit.api.model import Model, engine_of
from opinionkit.base.errors import OpinionKitError
from opinionkit.base.progress import with_progress
from opinionkit.base.scale import Floats
from opinionkit.config.loading import ConfigSource, resolve
from opinionkit.config.presets import DEFAULT_PRESET
from opinionkit.config.registry import Registry
from opinionkit.config.schema import Config
from opinionkit.engine.asking import ask, gather
from opinionkit.engine.experiment import Experiment
from opinionkit.engine.observing import observe
from opinionkit.engine.provenance import provenance
from opinionkit.evaluation.ablation import ablations
from opinionkit.evaluation.experts import have_opinion_words, opinion_word_needs
from opinionkit.evaluation.folds import Supervision, cross_validate
from opinionkit.evaluation.gold import Gold
from opinionkit.evaluation.hcrf import HiddenCrf
from opinionkit.evaluation.overlap import find_overlap
from opinionkit.evaluation.results import Evaluation
from opinionkit.evaluation.scoreboard import Scoreboard
from opinionkit.evaluation.strength import Ranking, graded_ranking, read_pairs
from opinionkit.evaluation.study import Study, read_gold
from opinionkit.text.corpus import Part


def evaluate(
    gold: Inputs = (),
    config: ConfigSource = DEFAULT_PRESET,
    *,
    train: Inputs = (),
    overrides: Mapping[str, Any] | None = None,
    plugins: Iterable[object] = (),
    domains: Iterable[str] = (),
    fine: bool = False,
    pooled: bool = False,
    folds: int = 3,
    strength: Inputs = (),
    pairs: str | os.PathLike[str] | None = None,
    hcrf: bool = False,
    ablate: bool = False,
) -> Evaluation:
    """Fit a config without the gold's labels, and score it on them beside the baselines.

    `fine` also cross-validates a fit that has the other folds' labels: those of the same domain,
    or with `pooled` of all. `domains` are the ones reported. `strength` (graded sentences) and
    `pairs` (a file of ranked pairs) are never learned from. The rest is as for `fit`.
    """
    registry = Registry(plugins)
    resolved = resolve(config, overrides or {}, registry)
    supervision = Supervision(fine or pooled, pooled, folds)
    truth, unscored = read_gold(gold, resolved, domains)
    supervision.check(truth)
    ranking = _ranking(truth, strength, pairs, resolved.seed)
    background = (read_inputs(train) or read_corpora(resolved, train=True)) + unscored
    experiment = Experiment(truth.documents, background, resolved, registry)
    return evaluate_study(Study(experiment, truth), supervision, ranking, hcrf, ablate)


def evaluate_model(
    model: Model,
    gold: Inputs,
    *,
    domains: Iterable[str] = (),
    strength: Inputs = (),
    pairs: str | os.PathLike[str] | None = None,
) -> Evaluation:
    """Score a fitted model, which rates the gold as new text. The rest is as for `evaluate`."""
    config, fitted = model.config, engine_of(model)
    truth, _ = read_gold(gold, config.model_copy(update={"corpora": []}), domains)
    ranking = _ranking(truth, strength, pairs, config.seed)
    needs = opinion_word_needs(fitted.experts.values())
    reading = ranked = fitted.read(truth.documents, needs)
    if ranking and ranking.gold is not truth:
        ranked = fitted.read(ranking.gold.documents)
    words = have_opinion_words([reading.part], fitted.experts.values())
    board = Scoreboard(truth, reading.seen, words, ranking, ranked.seen)
    signs = fitted.rate(reading).signs.astype(np.float64)
    board.add_model("Model", signs, fitted.rate(ranked).rounded_ratings)
    return board.evaluation({}, _record([reading.part], config, fitted.packages))


def evaluate_study(
    study: Study, supervision: Supervision, ranking: Ranking | None, hcrf: bool, ablate: bool
) -> Evaluation:
    experiment, gold, config = study.experiment, study.gold, study.experiment.config
    outside = ranking.gold if ranking and ranking.gold is not gold else None
    overlap = {"gold": find_overlap(gold, experiment.parts[len(experiment.requested) :])}
    experts = experiment.plugins(config).experts
    experiment.analyse(opinion_word_needs(experts.values()))
    ranked = seen = observe(experiment.parts, experiment.evidence(config))
    if outside:
        overlap["strength"] = find_overlap(outside, experiment.parts, "strength data")
        part = Part(outside.documents, experiment.parser.parse(outside.documents))
        sentences = [sentence for review in part.reviews() for sentence in review.sentences]
        ranked = observe(
            [part], gather(ask(experts, sentences), (), sentences, experiment.language)
        )
    words = have_opinion_words(experiment.requested, experts.values())
    board = Scoreboard(gold, seen, words, ranking, ranked)

    def predict(config: Config, supervision: Supervision) -> tuple[Floats, Floats]:
        verdicts, model = study.predict(config, supervision)
        if not outside:
            return verdicts.signs, verdicts.ratings
        # No label need be held out from a model that is scored on other text.
        model = experiment.fit(config).model if supervision.fine else model
        return verdicts.signs, model.score(outside.documents).rounded_ratings

    crf = HiddenCrf.of(experiment) if hcrf else None
    has_stars = not np.isnan(seen.document.ratings).all()
    for level in [Supervision(), supervision] if supervision.fine and has_stars else [supervision]:
        if crf:
            signs = cross_validate(experiment, gold, level, crf.predict).signs
            board.add_baseline(f"HCRF-{level.name}", signs)
        board.add_model(f"MEM-{level.name}", *predict(config, level))
    reduced = ablations(experiment, supervision.fine) if ablate else {}
    for name in with_progress(reduced, "Ablating", len(reduced)):
        board.add_ablation(name, *predict(reduced[name], supervision))
    record = _record(experiment.parts, config, experiment.registry.packages(config))
    return board.evaluation(overlap, asdict(supervision) | record)


def _ranking(
    gold: Gold, strength: Inputs, pairs: str | os.PathLike[str] | None, seed: int
) -> Ranking | None:
    graded = read_inputs(strength)
    if graded and pairs:
        raise OpinionKitError("Give --strength or --pairs, not both.")
    if graded:
        ranking = graded_ranking(graded, seed)
    else:
        ranking = read_pairs(pairs, gold, seed) if pairs else Ranking(gold)
    if not ranking.size and np.isnan(gold.signs[gold.reported]).all():
        raise OpinionKitError(
            "There is nothing to score: no reported sentence has a gold polarity, and the gold "
            "ratings make no pair. Add labels, or choose other --domains."
        )
    return ranking if ranking.size else None


def _record(
    parts: Sequence[Part], config: Config, packages: Mapping[str, Mapping[str, str]]
) -> dict[str, Any]:
    filled = config.model_dump(mode="json", exclude_none=True)
    return provenance(parts, config, packages) | {"config": filled}
