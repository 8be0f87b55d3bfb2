"""Inference and learning in the hidden CRF of Täckström and McDonald (2011).

A review's polarity d and its sentences' polarities s, each from 0 to 2, have the score

    sum_i transitions[d, s_(i-1), s_i] + emissions[i, s_i]

where the first sentence follows the state START, and emissions are linear in its features.
"""

import numba
import numpy as np
from numpy.typing import NDArray

from opinionkit.interfaces.label import Floats

STATES = 3
START = 3
UNKNOWN = -1

_compiled = numba.njit(cache=True, nogil=True)


@_compiled  # type: ignore[untyped-decorator]
def _chain(factors: Floats, potentials: Floats) -> tuple[float, Floats, Floats]:
    """Forward-backward for one polarity of the review, rescaled at each sentence."""
    length = len(potentials)
    forward, scales = np.zeros((length + 1, STATES + 1)), np.zeros(length)
    forward[0, START] = 1
    for i in range(length):
        for state in range(STATES):
            for before in range(STATES + 1):
                forward[i + 1, state] += forward[i, before] * factors[before, state]
            forward[i + 1, state] *= potentials[i, state]
            scales[i] += forward[i + 1, state]
        for state in range(STATES):
            forward[i + 1, state] /= scales[i]
    backward = np.zeros((length + 1, STATES + 1))
    backward[length] = 1
    states, steps = np.zeros((length, STATES)), np.zeros((STATES + 1, STATES))
    for i in range(length - 1, -1, -1):
        for state in range(STATES):
            onward = potentials[i, state] * backward[i + 1, state] / scales[i]
            states[i, state] = forward[i + 1, state] * backward[i + 1, state]
            for before in range(STATES + 1):
                backward[i, before] += factors[before, state] * onward
                steps[before, state] += forward[i, before] * factors[before, state] * onward
    return np.log(scales).sum(), states, steps


@_compiled  # type: ignore[untyped-decorator]
def expectations(
    transitions: Floats, emissions: Floats, polarity: int, labels: NDArray[np.intp]
) -> tuple[float, Floats, Floats]:
    """Sum over all assignments that fit the review's `polarity` and its sentences' `labels`.

    Either may be UNKNOWN. Returns the log of the sum and its gradients in the emissions and the
    transitions, which are the probability of each state and the expected count of each step.
    """
    potentials, shift = np.zeros_like(emissions), 0.0
    for i, label in enumerate(labels):
        first, last = (0, STATES) if label == UNKNOWN else (label, label + 1)
        peak = emissions[i, first:last].max()
        shift += peak
        for state in range(first, last):
            potentials[i, state] = np.exp(emissions[i, state] - peak)
    log_sum, states, steps = -np.inf, np.zeros_like(emissions), np.zeros_like(transitions)
    for review in range(STATES):
        if polarity in (UNKNOWN, review):
            log_part, its_states, its_steps = _chain(np.exp(transitions[review]), potentials)
            log_sum = np.logaddexp(log_sum, log_part)
            part = np.exp(log_part - log_sum)
            states *= 1 - part
            states += part * its_states
            steps *= 1 - part
            steps[review] = part * its_steps
    return log_sum + shift, states, steps


@_compiled  # type: ignore[untyped-decorator]
def log_likelihood(
    transitions: Floats, emissions: Floats, polarity: int, labels: NDArray[np.intp]
) -> tuple[float, Floats, Floats]:
    """Of what is known of a review, with its gradients in the emissions and the transitions."""
    known = expectations(transitions, emissions, polarity, labels)
    free = expectations(transitions, emissions, UNKNOWN, np.full_like(labels, UNKNOWN))
    return known[0] - free[0], known[1] - free[1], known[2] - free[2]


@_compiled  # type: ignore[untyped-decorator]
def emissions_of(weights: Floats, starts: NDArray[np.intp], columns: NDArray[np.int32]) -> Floats:
    """Sentence i has the features `columns[starts[i] : starts[i + 1]]`."""
    emissions = np.zeros((len(starts) - 1, STATES))
    for i in range(len(emissions)):
        for column in columns[starts[i] : starts[i + 1]]:
            for state in range(STATES):
                emissions[i, state] += weights[column, state]
    return emissions


@_compiled  # type: ignore[untyped-decorator]
def ascend(
    transitions: Floats,
    weights: Floats,
    order: NDArray[np.intp],
    rates: Floats,
    review_starts: NDArray[np.intp],
    polarities: NDArray[np.intp],
    labels: NDArray[np.intp],
    starts: NDArray[np.intp],
    columns: NDArray[np.int32],
) -> None:
    """Take a gradient step on the log likelihood of each review in `order`, in place."""
    for step, review in enumerate(order):
        first, last = review_starts[review], review_starts[review + 1]
        emissions = emissions_of(weights, starts[first : last + 1], columns)
        _, by_state, by_step = log_likelihood(
            transitions, emissions, polarities[review], labels[first:last]
        )
        transitions += rates[step] * by_step
        for i in range(first, last):
            for column in columns[starts[i] : starts[i + 1]]:
                for state in range(STATES):
                    weights[column, state] += rates[step] * by_state[i - first, state]
