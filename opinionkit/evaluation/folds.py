"""Cross-validation by review: which labels each fit may see, and which sentences it answers for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from opinionkit.base.errors import OpinionKitError
from opinionkit.base.progress import with_progress
from opinionkit.base.scale import Floats
from opinionkit.engine.experiment import Experiment
from opinionkit.evaluation.gold import Gold, Mask, fingerprint, sentence_texts
from opinionkit.mem.evidence import Verdicts


@dataclass(frozen=True)
class Supervision:
    """Which sentence labels a model learns from. By default none, as in MEM-Coarse."""

    fine: bool = False
    pooled: bool = False
    """The other folds of all domains, and not only of the held-out one."""
    folds: int = 3

    def __post_init__(self) -> None:
        if self.folds < 2:
            raise OpinionKitError("Cross-validation needs 2 folds or more. Raise --folds.")

    @property
    def name(self) -> str:
        return "Fine" if self.fine else "Coarse"

    def check(self, gold: Gold) -> None:
        if self.fine and not any(
            np.isfinite(gold.signs[visible]).any() for _, visible in self.held_out(gold)
        ):
            raise OpinionKitError(
                "--fine learns from the sentence polarities of other reviews in the same domain, "
                "and there are none. Add labelled reviews, or use all domains with --pooled."
            )

    def held_out(self, gold: Gold) -> list[tuple[Mask, Mask]]:
        """For each fit, the gold sentences that it predicts and those whose labels it sees."""
        everything = np.ones(len(gold), bool)
        if not self.fine:
            return [(everything, ~everything)]
        folds = gold.folds(self.folds)
        return [
            (group & (folds == fold), group & (folds != fold))
            for group in ([everything] if self.pooled else gold.domains.values())
            for fold in np.unique(folds[group])
        ]


def cross_validate(
    experiment: Experiment,
    gold: Gold,
    supervision: Supervision,
    predict: Callable[[Floats], Verdicts],
) -> Verdicts:
    """Gather each gold sentence's verdict from the call of `predict` that lacked its label.

    `predict` takes the annotations of the experiment, whose first sentences are the gold's.
    """
    gathered = Verdicts(np.full(len(gold), np.nan), np.full(len(gold), np.nan))
    total = len(supervision.held_out(gold))
    for held_out, annotations in with_progress(
        _splits(experiment, gold, supervision), "Folds", total
    ):
        verdicts = predict(annotations)
        gathered.ratings[held_out] = verdicts.ratings[held_out]
        gathered.signs[held_out] = verdicts.signs[held_out]
    return gathered


def _splits(
    experiment: Experiment, gold: Gold, supervision: Supervision
) -> Iterator[tuple[Mask, Floats]]:
    labelled = np.flatnonzero(~np.isnan(experiment.gold))
    fingerprints = list(_labelled_fingerprints(experiment))
    for held_out, visible in supervision.held_out(gold):
        annotations = np.full_like(experiment.gold, np.nan)
        if supervision.fine:
            # Labels are withheld by text, since a labelled copy would give the answer away.
            secret = {fingerprint(gold.texts[sentence]) for sentence in np.flatnonzero(~visible)}
            shown = labelled[np.array([one not in secret for one in fingerprints], bool)]
            annotations[shown] = experiment.gold[shown]
        yield held_out, annotations


def _labelled_fingerprints(experiment: Experiment) -> Iterator[str]:
    for part in experiment.parts:
        for document in part.documents:
            for span, text in zip(document.sentences or (), sentence_texts(document), strict=True):
                if span.polarity is not None:
                    yield fingerprint(text)
