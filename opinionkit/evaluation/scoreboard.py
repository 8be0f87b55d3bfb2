"""Scoring systems side by side, on the same sentences and the same resamples."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from opinionkit.base.scale import Floats
from opinionkit.evaluation.baselines import opinions, polarity_baselines, strength_baselines
from opinionkit.evaluation.bootstrap import Difference, Samples
from opinionkit.evaluation.experts import summarise_experts
from opinionkit.evaluation.figures import HEADLINE, Comparison
from opinionkit.evaluation.gold import Gold, Mask
from opinionkit.evaluation.overlap import Overlap
from opinionkit.evaluation.polarity import confusion_matrix, is_contrary, score_polarities
from opinionkit.evaluation.results import Evaluation
from opinionkit.evaluation.strength import Ranking
from opinionkit.mem.observations import Observations


class Scoreboard:
    """Starts with the baselines that need no fit.

    `seen` begins with the gold's sentences, and `ranked` with those of the ranking.
    """

    def __init__(
        self,
        gold: Gold,
        seen: Observations,
        opinion_words: Mask | None,
        ranking: Ranking | None,
        ranked: Observations,
    ) -> None:
        self._gold, self._opinion_words, self._ranking = gold, opinion_words, ranking
        stars, self._experts = opinions(seen, len(gold))
        signs = polarity_baselines(stars, self._experts)
        ratings = strength_baselines(*opinions(ranked, len(ranking.gold))) if ranking else {}
        self._baselines = {
            name: self._score(signs.get(name), ratings.get(name)) for name in signs | ratings
        }
        self._systems = dict(self._baselines)
        self._comparisons: list[Comparison] = []
        self._ablation: dict[str, dict[str, Difference]] = {}

    def add_baseline(self, name: str, signs: Floats) -> None:
        self._baselines[name] = self._systems[name] = self._score(signs, None)

    def add_model(self, name: str, signs: Floats, ratings: Floats | None) -> None:
        """Test it against the best baseline so far. The last model is the one under test."""
        self._model, self._signs = name, signs
        scores = self._systems[name] = self._score(signs, ratings)
        for metric in ("accuracy", "strength"):
            rivals = {rival: its[metric] for rival, its in self._baselines.items() if metric in its}
            if metric in scores and rivals:
                best = max(rivals, key=lambda rival: rivals[rival].value)
                difference = Difference.between(scores[metric], rivals[best])
                self._comparisons.append(Comparison(name, best, metric, difference))

    def add_ablation(self, part: str, signs: Floats, ratings: Floats | None) -> None:
        whole, reduced = self._systems[self._model], self._score(signs, ratings)
        self._ablation[part] = {
            metric: Difference.between(reduced[metric], whole[metric])
            for metric in HEADLINE
            if metric in whole
        }

    def evaluation(self, overlap: Mapping[str, Overlap], record: Mapping[str, Any]) -> Evaluation:
        gold = self._gold
        counts = {
            "reviews": len(np.unique(gold.review[gold.reported])),
            "sentences": int(np.sum(gold.reported & ~np.isnan(gold.signs))),
            "contrary_sentences": int(np.sum(gold.reported & is_contrary(gold, gold.signs))),
            "pairs": self._ranking.size if self._ranking else 0,
        }
        return Evaluation(
            self._model,
            {
                name: {metric: samples.estimate() for metric, samples in scores.items()}
                for name, scores in self._systems.items()
                if scores
            },
            self._comparisons,
            confusion_matrix(gold, self._signs),
            summarise_experts(gold, self._experts),
            self._ablation,
            overlap,
            counts,
            {"domains": list(gold.domains), **record},
        )

    def _score(self, signs: Floats | None, ratings: Floats | None) -> dict[str, Samples]:
        scores = {} if signs is None else score_polarities(self._gold, signs, self._opinion_words)
        if self._ranking and ratings is not None:
            scores["strength"] = self._ranking.score(ratings)
        return scores
