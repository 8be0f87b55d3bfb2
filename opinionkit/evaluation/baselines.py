"""The baselines of section 5.1 that need no fit, over whichever experts the config has."""

from collections.abc import Mapping

import numpy as np

from opinionkit.base.scale import TYPICAL_RATING, Floats
from opinionkit.engine.word_features import WORD_FEATURES
from opinionkit.evaluation.bootstrap import mean_of_known
from opinionkit.mem.evidence import Verdicts
from opinionkit.mem.observations import Observations


def opinions(seen: Observations, count: int) -> tuple[Verdicts, dict[str, Verdicts]]:
    """What the stars and each expert say of the first `count` sentences."""

    def first(verdicts: Verdicts) -> Verdicts:
        return Verdicts(verdicts.ratings[:count], verdicts.signs[:count])

    experts = {
        name: first(found.verdicts)
        for name, found in seen.evidence.items()
        if name not in WORD_FEATURES
    }
    return first(seen.document), experts


def polarity_baselines(stars: Verdicts, experts: Mapping[str, Verdicts]) -> dict[str, Floats]:
    """Each baseline's signs. One that has nothing to say of a sentence calls it `other`."""
    systems = {f"Base-{name}": verdicts.signs for name, verdicts in experts.items()}
    if not np.isnan(stars.signs).all():
        systems["DocOracle"] = stars.signs
    systems["Majority-Vote"] = _majority_vote(stars, experts)
    return {name: np.nan_to_num(signs) for name, signs in systems.items()}


def strength_baselines(stars: Verdicts, experts: Mapping[str, Verdicts]) -> dict[str, Floats]:
    """Each baseline's ratings, which are zero where it has nothing to say."""
    systems = {f"Base-{name}": said.ratings for name, said in experts.items() if _grades(said)}
    if not np.isnan(stars.ratings).all():
        systems["DocOracle"] = stars.ratings
    if systems:
        systems["Mean-Rating"] = mean_of_known(np.array(list(systems.values())), axis=0)
    return {name: np.nan_to_num(ratings) for name, ratings in systems.items()}


def _majority_vote(stars: Verdicts, experts: Mapping[str, Verdicts]) -> Floats:
    """A tie goes to the stars if they are part of it, and otherwise to `other`."""
    signs = np.array([-1.0, 0.0, 1.0])
    ballots = np.array([stars.signs, *(verdicts.signs for verdicts in experts.values())])
    votes = (ballots[..., None] == signs).sum(axis=0) + 0.5 * (stars.signs[:, None] == signs)
    leading = votes == votes.max(axis=1, keepdims=True)
    return np.where(leading.sum(axis=1) == 1, signs[votes.argmax(axis=1)], 0.0)


def _grades(verdicts: Verdicts) -> bool:
    """Whether an expert gave ratings of its own, and not only polarities."""
    return bool(np.any(np.abs(verdicts.ratings - TYPICAL_RATING * verdicts.signs) > 0))
