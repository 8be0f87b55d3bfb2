"""Pairing each Label with what its source observed (section 4.3)."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from opinionkit.base.scale import Floats
from opinionkit.mem.observations import Observations
from opinionkit.mem.star_trust import StarTrust
from opinionkit.plugin.calling.labels import checked_loss
from opinionkit.plugin.interfaces.label import Label, Loss
from opinionkit.plugin.tables import LabelConfig


@dataclass(frozen=True)
class InitialLabels:
    """The labels of one source, on the sentences that have one."""

    label: Label
    sentences: NDArray[np.intp]
    observed: Floats
    variance: Floats
    name: str = ""
    """Of its table in the config, for messages."""

    def loss(self, ratings: Floats) -> Loss:
        own = ratings[self.sentences]
        return checked_loss(self.name, self.label, own, self.observed, self.variance)


def initial_labels(
    labels: Mapping[str, Label],
    tables: Mapping[str, LabelConfig],
    seen: Observations,
    star_trust: StarTrust | None,
) -> dict[str, InitialLabels]:
    paired = {}
    for name, label in labels.items():
        source = seen.source(tables[name].source)
        observed = source.signs if label.observes == "polarity" else source.ratings
        sentences = np.flatnonzero(~np.isnan(observed))
        if len(sentences):
            variance = _variance(tables[name], seen, star_trust)
            paired[name] = InitialLabels(
                label, sentences, observed[sentences], variance[sentences], name
            )
    return paired


def _variance(table: LabelConfig, seen: Observations, star_trust: StarTrust | None) -> Floats:
    if star_trust and table.agreement_precision:
        return 1 / (table.agreement_precision * star_trust.probabilities(seen))
    neutral = table.neutral_variance or table.variance
    return np.where(seen.document.signs == 0, neutral, table.variance)
