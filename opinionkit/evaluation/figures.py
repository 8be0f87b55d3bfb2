"""What an evaluation found."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from opinionkit.evaluation.bootstrap import Difference, Estimate
from opinionkit.evaluation.experts import ExpertSummary
from opinionkit.evaluation.overlap import Overlap

HEADLINE = ("accuracy", "macro_f1", "contrary_f1", "strength")


@dataclass(frozen=True)
class Comparison:
    """A paired test of a model against the best baseline."""

    system: str
    baseline: str
    metric: str
    difference: Difference


@dataclass(frozen=True)
class Figures:
    """Each is a share from 0 to 1."""

    system: str
    """The name of the model under test, such as MEM-Coarse."""
    systems: Mapping[str, Mapping[str, Estimate]]
    """For each baseline and model, each metric that the gold allows."""
    comparisons: Sequence[Comparison]
    confusion: Mapping[str, Mapping[str, int]]
    """For the model under test: by gold polarity, and then by predicted polarity."""
    experts: Mapping[str, ExpertSummary]
    ablation: Mapping[str, Mapping[str, Difference]]
    """For each part of the config, how each metric changes without it."""
    overlap: Mapping[str, Overlap]
    """What the training data shares with the `gold`, and with the `strength` data."""
    counts: Mapping[str, int]
    record: Mapping[str, Any]
    """The protocol, the filled config, the seed, package versions and a hash of the input."""

    def headline(self) -> dict[str, float | None]:
        """Accuracy, macro-F1, contrary F1 and strength of the model under test."""
        scores = self.systems[self.system]
        return {name: scores[name].value if name in scores else None for name in HEADLINE}

    def to_json(self) -> str:
        """What `evaluate --json` prints."""
        content = {"format": 1, **self.headline(), **asdict(self)}
        return json.dumps(content, indent=1, allow_nan=False)
