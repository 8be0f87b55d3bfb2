"""No gold label may reach a model that is scored on it."""

from dataclasses import replace

import numpy as np
import pytest

import opinionkit
from opinionkit import Polarity
from opinionkit.config.registry import Registry
from opinionkit.engine.experiment import Experiment
from opinionkit.evaluation.folds import Supervision, cross_validate
from opinionkit.evaluation.gold import Gold
from opinionkit.evaluation.hcrf import HiddenCrf
from opinionkit.evaluation.study import Study

NEXT = dict(zip(Polarity, [*list(Polarity)[1:], Polarity.POSITIVE], strict=True))


def relabelled(document):
    spans = (replace(span, polarity=NEXT[span.polarity]) for span in document.sentences)
    return replace(document, sentences=tuple(spans))


def predictions(system, documents, train, supervision):
    config = opinionkit.load_config("paper" if system == "hcrf" else system)
    experiment, gold = Experiment(documents, train, config, Registry()), Gold(documents)
    if system == "hcrf":
        verdicts = cross_validate(experiment, gold, supervision, HiddenCrf.of(experiment).predict)
    else:
        verdicts, _ = Study(experiment, gold).predict(config, supervision)
    return np.column_stack([verdicts.ratings, verdicts.signs])


@pytest.mark.parametrize(
    ("system", "pooled"), [("paper", False), ("paper", True), ("default", True), ("hcrf", True)]
)
def test_changing_a_folds_labels_changes_only_the_other_folds(gold, reviews, system, pooled):
    truth = Gold(gold)
    held_out = truth.folds(3) == 0
    changed = [
        relabelled(document) if number in truth.review[held_out] else document
        for number, document in enumerate(gold)
    ]
    # The training data has a labelled copy of a held-out review, too.
    before, after = (
        predictions(system, documents, [*reviews, documents[0]], Supervision(True, pooled))
        for documents in (gold, changed)
    )
    assert np.array_equal(before[held_out], after[held_out])
    assert not np.array_equal(before[~held_out], after[~held_out])


def test_a_coarse_fit_sees_no_label_of_the_gold_or_the_training_data(gold):
    before, after = (
        predictions("paper", documents[:12], documents[12:], Supervision())
        for documents in (gold, list(map(relabelled, gold)))
    )
    assert np.array_equal(before, after)


def test_tuning_sees_no_label_outside_its_domains(gold, quick):
    changed = [relabelled(one) if one.topic == "novels" else one for one in gold]
    space = {"model.sparsity": [0.0, 0.3]}
    before, after = (
        opinionkit.tune(documents, quick, space=space, domains=["gadgets"], pooled=True).trials
        for documents in (gold, changed)
    )
    assert before == after
