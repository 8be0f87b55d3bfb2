"""Which of many sets of reviews gather among the latest more than chance would have it.

Reviews are numbered from the newest, so a window is a count. The sets must be made with no regard
to that order. Shuffling it then shows exactly how far the luckiest set gets by chance, however the
sets overlap: a permutation test of the maximum (Westfall and Young, 1993).
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from opinionkit.base.scale import Numbers
from opinionkit.engine.opinions import Vectors

_ROUNDS, _SHUFFLES = 5, 200
_TIE = 1e-3


class Candidates(NamedTuple):
    members: sparse.csr_array
    """A row for each set, with how surely each review belongs to it, from 0 to 1."""
    strata: Numbers
    """For each review. It is compared and shuffled only with those of the same stratum."""
    odds: float
    """The rise that is looked for: how many times better a member's odds of being late are."""
    level: float
    """How often any of these sets may pass by chance."""


class Standout(NamedTuple):
    family: int
    row: int
    window: int


def standouts(families: Sequence[Candidates], windows: Sequence[int]) -> Iterator[Standout]:
    """The strongest first. A review that one accounts for is no evidence for the next."""
    bars = [_bar(family, windows) for family in families]
    unexplained = np.ones(families[0].members.shape[1], np.float32)
    while True:
        best, lead = None, _TIE
        for number, (family, bar) in enumerate(zip(families, bars, strict=True)):
            if bar < np.inf:
                rest = family._replace(members=(family.members * unexplained).tocsr())
                margins = _observed(rest, windows) - bar
                if margins.max() > lead:
                    window, row = np.unravel_index(margins.argmax(), margins.shape)
                    best, lead = Standout(number, int(row), windows[int(window)]), margins.max()
        if best is None:
            return
        yield best
        unexplained[families[best.family].members[[best.row]].indices] = 0


def evidence(candidates: Candidates, late: NDArray[np.bool_]) -> Vectors:
    """The log likelihood ratio of a rise, for each set and each column that marks late reviews."""
    members, strata, odds, _ = candidates
    shares = np.bincount(strata, late[:, 0]) / np.bincount(strata).clip(1)
    scale = (1 / (1 + (odds - 1) * shares)).astype(np.float32)[strata[members.indices]]
    if_late, if_early = members.copy(), members.copy()
    if_late.data, if_early.data = (np.log1p(members.data * (it * scale - 1)) for it in (odds, 1))
    ratios: Vectors = (if_late - if_early) @ late + if_early.sum(axis=1)[:, None]
    return ratios


def _observed(candidates: Candidates, windows: Sequence[int]) -> Vectors:
    places = np.arange(candidates.members.shape[1])[:, None]
    return np.array([evidence(candidates, places < it)[:, 0] for it in windows])


def _bar(candidates: Candidates, windows: Sequence[int]) -> float:
    """The evidence that a set must exceed. It is infinite as soon as it is plain that none will."""
    observed = _observed(candidates, windows).max(initial=0)
    allowed = int(candidates.level * (_ROUNDS * _SHUFFLES + 1))
    places = np.tile(np.arange(candidates.members.shape[1], dtype=np.int32)[:, None], _SHUFFLES)
    chance, luckiest, bar = np.random.default_rng(0), [0.0] * allowed, 0.0
    for _ in range(_ROUNDS):
        if bar >= observed:
            return np.inf
        for stratum in np.unique(candidates.strata):
            own = candidates.strata == stratum
            places[own] = chance.permuted(places[own], axis=0)
        peaks = [evidence(candidates, places < it).max(axis=0) for it in windows]
        luckiest += np.max(peaks, axis=0).tolist()
        bar = sorted(luckiest)[-allowed]
    return bar
