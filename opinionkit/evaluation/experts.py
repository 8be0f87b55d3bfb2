"""How each expert behaves on the gold sentences, and which of those have opinion words."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from opinionkit.evaluation.gold import Gold, Mask
from opinionkit.mem.evidence import Verdicts
from opinionkit.plugin.interfaces.plugin import Expert
from opinionkit.text.corpus import Part
from opinionkit.text.needs import Needs


@dataclass(frozen=True)
class ExpertSummary:
    """Shares of the reported sentences. Each is None if there is nothing to take a share of."""

    coverage: float | None
    """Those on which it gives a verdict. The other figures are shares of these."""
    star_agreement: float | None
    """It gives the review's polarity."""
    conflict: float | None
    """Another expert gives another polarity."""
    accuracy: float | None
    """It gives the gold polarity."""


def summarise_experts(gold: Gold, experts: Mapping[str, Verdicts]) -> dict[str, ExpertSummary]:
    ballots = np.array([verdicts.signs for verdicts in experts.values()])
    summaries = {}
    for name, signs in zip(experts, ballots, strict=True):
        speaks = gold.reported & ~np.isnan(signs)
        summaries[name] = ExpertSummary(
            _share(speaks, gold.reported),
            _share(signs == gold.review_signs, speaks & ~np.isnan(gold.review_signs)),
            _share((np.abs(ballots - signs) > 0).any(axis=0), speaks),
            _share(signs == gold.signs, speaks & ~np.isnan(gold.signs)),
        )
    return summaries


def opinion_word_needs(experts: Iterable[Expert]) -> Needs:
    """How far `have_opinion_words` needs the text analysed."""
    return "tags" if any(expert.word_ratings() for expert in experts) else "sentences"


def have_opinion_words(parts: Iterable[Part], experts: Iterable[Expert]) -> Mask | None:
    """Whether each sentence has a word that some expert rates. None if no expert lists any."""
    words = {word for expert in experts for word, rating in expert.word_ratings().items() if rating}
    if not words:
        return None
    return np.array(
        [
            any(token.norm in words or token.lemma in words for token in tokens)
            for part in parts
            for tokens in part.shard.sentence_tokens()
        ]
    )


def _share(hits: Mask, among: Mask) -> float | None:
    return float(hits[among].mean()) if among.any() else None
