"""Fitting the numbers in the presets: how far the experts, the stars and the neighbours count.

They maximise the likelihood of labels that no network learned from, both with and without the
stars. The held-out model-labelled reviews cover all domains. The development domains of Täckström
and McDonald say where people draw the line around `other`.
"""

import logging
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w
from scipy.optimize import minimize

from opinionkit import Document, Floats, Polarity, load_config, polarity_of
from opinionkit.config import presets
from opinionkit.config.registry import Registry
from opinionkit.config.schema import Config
from opinionkit.engine.experiment import Experiment
from opinionkit.engine.observing import observe
from opinionkit.mem.combiner import Combiner
from opinionkit.mem.evidence import Verdicts
from opinionkit_corpora import SentenceSpan, TextSection, read_documents
from training.examples import HELD_OUT, MIXED, UNREADABLE, data_folder, labelled_reviews, reviews_of

log = logging.getLogger(__name__)

DEVELOPMENT = ("dvds", "videogames")
_FOLDER = Path(presets.__file__).parent / "bundled"
_READOUT = ("boundary", "subjectivity", "conviction")
_CONTRARY_WEIGHT = 1.5
"""A complaint in a good review is rare, and what users most want found."""
_LINE = ("readout", "subjectivity")
_POSITIVE = ("variance", "boundary", "conviction")


def development() -> list[Document]:
    gold = read_documents(data_folder() / "gold" / "finegrained.txt")
    return [document for document in gold if document.topic in DEVELOPMENT]


def held_out() -> list[Document]:
    def polarity(grade: Any) -> Polarity | None:
        return None if grade == UNREADABLE else polarity_of(0 if grade == MIXED else grade)

    return [
        Document(
            review["id"],
            review["text"],
            review["rating"],
            sections=_pros_and_cons(reviews_of(review["source"])[review["id"]]),
            sentences=tuple(
                SentenceSpan(it["span"][0], it["span"][1], polarity(it["grade"]))
                for it in review["sentences"]
            ),
        )
        for review in labelled_reviews(HELD_OUT)
    ]


def _pros_and_cons(review: Mapping[str, Any]) -> tuple[TextSection, ...]:
    """Reviews of employers keep the two columns that their text was made from."""
    if not (review.get("pros") and review.get("cons")):
        return ()
    middle, end = len(review["pros"]), len(review["text"])
    return (
        TextSection("pros", 0, middle, Polarity.POSITIVE),
        TextSection("cons", middle, end, Polarity.NEGATIVE),
    )


def fit(preset: str) -> None:
    """Rewrite the preset's file. What it inherits is written out too, since all depends on all."""
    config, registry = load_config(preset), Registry()
    people, model = (Experiment(it(), [], config, registry) for it in (development, held_out))
    losses = [_loss_on(experiment) for experiment in (people, model)]
    table, start = config.model_dump(), _numbers(config)

    def loss(values: Floats) -> float:
        """The last value moves the line around `other` for the model's labels, and is not kept."""
        own = dict(zip(start, values[:-1], strict=True))
        moved = own | {_LINE: own[_LINE] + values[-1]}
        configs = (Config.model_validate(presets.merge(table, _nested(it))) for it in (own, moved))
        return sum(each(it) for each, it in zip(losses, configs, strict=True)) / 2

    bounds = [(0.01 if key[-1] in _POSITIVE else None, None) for key in [*start, _LINE]]
    options = {"eps": 1e-5, "ftol": 1e-6}
    best = minimize(loss, [*start.values(), 0], method="L-BFGS-B", bounds=bounds, options=options)
    log.info(f"{preset}: loss {best.fun:.4f}")
    path = _FOLDER / f"{preset}.toml"
    text = path.read_text("utf-8")
    fitted = _nested(dict(zip(start, best.x[:-1].round(3), strict=True)))
    heading = text[: text.index("extends")]
    path.write_text(heading + tomli_w.dumps(presets.merge(tomllib.loads(text), fitted)), "utf-8")


def _loss_on(experiment: Experiment) -> Callable[[Config], float]:
    starred = observe(experiment.parts, experiment.evidence(experiment.config))
    starless = replace(starred, document=Verdicts.of_signs(np.full(len(starred), np.nan)))
    known = np.flatnonzero(~np.isnan(experiment.gold))
    truth = experiment.gold[known].astype(int) + 1

    contrary = (experiment.gold * starred.document.signs < 0)[known]
    weights = np.where(contrary, _CONTRARY_WEIGHT, 1.0)

    def loss(config: Config) -> float:
        labels = experiment.registry.assemble(config, experiment.language).labels
        combiner = Combiner(config, labels, config.model.weights)
        shares = [combiner.rate(seen).probabilities[known, truth] for seen in (starred, starless)]
        return float(np.average(-np.log(np.array(shares) + 1e-3).mean(axis=0), weights=weights))

    return loss


def _numbers(config: Config) -> dict[tuple[str, ...], float]:
    """The readout's variance is left out, which fixes the scale of the hidden rating."""
    stars = config.labels["document"]
    return {
        **{
            ("model", "weights", e, name): w
            for e, its in config.model.weights.items()
            for name, w in its.items()
        },
        **{
            ("experts", name, "subjectivity_weight"): it.subjectivity_weight
            for name, it in config.experts.items()
            if it.subjectivity_weight
        },
        ("labels", "document", "variance"): stars.variance,
        ("labels", "document", "bias"): stars.options["bias"],
        **{("readout", key): getattr(config.readout, key) for key in _READOUT},
    }


def _nested(numbers: Mapping[tuple[str, ...], float]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for (*path, last), value in numbers.items():
        reduce(lambda inner, key: inner.setdefault(key, {}), path, table)[last] = float(value)
    return table
