"""Exact inference in the hidden CRF of Täckström and McDonald, for many reviews at once.

A review's polarity d and its sentences' polarities s, each from 0 to 2, have the score

    sum_i transitions[d, s_(i-1), s_i] + emissions[i, s_i]

where the first sentence follows the state START. In `einsum`, n is a sentence, d a polarity of
its review, b the state before it and s its own.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp

from opinionkit.base.scale import Floats

STATES = 3
START = 3
UNKNOWN = -1


class Chains(NamedTuple):
    """What is known of some reviews, each of one sentence or more."""

    lengths: NDArray[np.intp]
    polarities: NDArray[np.intp]
    """Of each review, or UNKNOWN."""
    labels: NDArray[np.intp]
    """Of each sentence, or UNKNOWN."""


class Derivatives(NamedTuple):
    value: float
    by_transitions: Floats
    by_emissions: Floats


def log_partition(transitions: Floats, emissions: Floats, chains: Chains) -> Derivatives:
    """The log of the sum of exp(score) over all assignments that fit what is known.

    Its gradients are the expected count of each transition and the probability of each state.
    """
    emissions = _only(chains.labels, emissions)
    peaks = emissions.max(axis=1, keepdims=True)
    factors, potentials = np.exp(transitions), np.exp(emissions - peaks)[:, None, :]
    firsts = np.cumsum(chains.lengths) - chains.lengths
    positions = [firsts[chains.lengths > i] + i for i in range(chains.lengths.max())]

    # Forward and backward, rescaled at each sentence so that a long review does not underflow.
    before = np.zeros((len(emissions), STATES, STATES + 1))
    before[firsts, :, START] = 1
    forward = np.empty((len(emissions), STATES, STATES))
    scales = np.empty((len(emissions), STATES, 1))
    for position, rows in enumerate(positions):
        if position:
            before[rows, :, :START] = forward[rows - 1]
        reached = np.einsum("ndb,dbs->nds", before[rows], factors) * potentials[rows]
        scales[rows] = reached.sum(axis=2, keepdims=True)
        forward[rows] = reached / scales[rows]
    backward, scaled = np.ones_like(forward), potentials / scales
    for rows in reversed(positions[1:]):
        onward = scaled[rows] * backward[rows]
        backward[rows - 1] = np.einsum("dbs,nds->ndb", factors[:, :START], onward)

    by_polarity = _only(chains.polarities, np.add.reduceat(np.log(scales[..., 0]) + peaks, firsts))
    by_review = logsumexp(by_polarity, axis=1, keepdims=True)
    backward *= np.repeat(np.exp(by_polarity - by_review), chains.lengths, axis=0)[..., None]
    return Derivatives(
        float(by_review.sum()),
        factors * np.einsum("ndb,nds->dbs", before, scaled * backward),
        np.einsum("nds,nds->ns", forward, backward),
    )


def log_likelihood(transitions: Floats, emissions: Floats, chains: Chains) -> Derivatives:
    """Of what is known, with all else summed out."""
    nothing = (np.full_like(known, UNKNOWN) for known in (chains.polarities, chains.labels))
    fitting = log_partition(transitions, emissions, chains)
    free = log_partition(transitions, emissions, Chains(chains.lengths, *nothing))
    return Derivatives(
        fitting.value - free.value,
        fitting.by_transitions - free.by_transitions,
        fitting.by_emissions - free.by_emissions,
    )


def _only(known: NDArray[np.intp], scores: Floats) -> Floats:
    """Rule out, in each row, the states that go against the known one."""
    allowed = (known[:, None] == UNKNOWN) | (known[:, None] == np.arange(STATES))
    return np.where(allowed, scores, -np.inf)
