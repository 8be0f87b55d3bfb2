"""Gold and training reviews, read and parsed once for any number of fits."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from opinionkit.api.inputs import Inputs, read_corpora, read_inputs
from opinionkit.base.errors import OpinionKitError
from opinionkit.base.scale import Floats
from opinionkit.config.schema import Config
from opinionkit.engine.experiment import Experiment
from opinionkit.engine.model import FittedModel
from opinionkit.evaluation.folds import Supervision, cross_validate
from opinionkit.evaluation.gold import Gold, has_gold, with_gold_sentences
from opinionkit.mem.evidence import Verdicts
from opinionkit_corpora import Document

log = logging.getLogger(__name__)

_FEW_REVIEWS = 5


def read_gold(
    inputs: Inputs, config: Config, domains: Iterable[str]
) -> tuple[Gold, list[Document]]:
    """The reviews that have gold sentences, and the rest."""
    documents = with_gold_sentences(read_inputs(inputs) or read_corpora(config, train=False))
    if not documents:
        raise OpinionKitError("No gold was given. Name a file, or add [[corpora]] to the config.")
    labelled = [document for document in documents if has_gold(document)]
    if not labelled:
        raise OpinionKitError(
            "No sentence of the gold has a polarity or a rating, so there is nothing to score. "
            "Give a table with the columns text and polarity, or each review as: "
            '{"rating": 5, "sentences": [{"text": "Fine.", "polarity": "positive"}]}. '
            "Reviews with stars alone go after --train."
        )
    rest = [document for document in documents if not has_gold(document)]
    if rest:
        log.info("Reviews with no gold sentence, which are not scored: %s.", f"{len(rest):,}")
    gold = Gold(labelled, domains, config.seed)
    _warn_of_small_domains(gold)
    return gold, rest


def _warn_of_small_domains(gold: Gold) -> None:
    """A domain is resampled by itself, so one with a single review would show no doubt at all."""
    sizes = {name: len(np.unique(gold.review[among])) for name, among in gold.domains.items()}
    if small := [name for name, size in sizes.items() if size < _FEW_REVIEWS]:
        log.warning(
            "Domains with under %d reviews: %d (the first is '%s'). The intervals and p-values "
            "will look surer than they are. Label more reviews, or merge their topics.",
            _FEW_REVIEWS,
            len(small),
            small[0],
        )


@dataclass(frozen=True)
class Study:
    experiment: Experiment
    """Its requested documents are the gold's."""
    gold: Gold

    def predict(self, config: Config, supervision: Supervision) -> tuple[Verdicts, FittedModel]:
        """The verdicts on the gold, each by a fit that lacked its label, and the last model."""
        models: list[FittedModel] = []

        def fit(annotations: Floats) -> Verdicts:
            fitted = self.experiment.fit(config, annotations)
            models[:] = [fitted.model]
            return Verdicts(fitted.scores.ratings, fitted.scores.signs.astype(np.float64))

        return cross_validate(self.experiment, self.gold, supervision, fit), models[0]
