"""The exact kernel k3, by a dynamic programme that visits only matching words."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from opinionkit_plugins.similarity.word_sequence.words import MAX_WORDS, SENSES, Sequences

F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    try:
        return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
    except RuntimeError:  # Numba has found no folder in which to keep the machine code.
        return cast(F, numba.njit(nogil=True, error_model="numpy")(function))


def new_masks(sequences: Sequences) -> NDArray[np.uint64]:
    """Working space for `similarities`, which leaves it as it found it."""
    return np.zeros(sequences.senses.max() + 1, np.uint64)


@compiled
def similarities(
    sequences: Sequences, query: int, others: NDArray[np.int32], masks: NDArray[np.uint64]
) -> NDArray[np.float64]:
    """The kernel between one sentence and each of the others.

    The gaps between two words multiply to a ratio of running products. So a match takes over all
    earlier matches by one factor, `enter`, from a sum in which each stands by another, `leave`.
    """
    words, starts, decays, senses = sequences[:4]
    own = words[starts[query] : starts[query + 1]]
    enter, leave = np.empty(MAX_WORDS), np.empty(MAX_WORDS)
    gaps = 1.0
    for i, word in enumerate(own):
        enter[i] = decays[word] * gaps
        gaps *= 1 - decays[word]
        leave[i] = 1 / gaps
        for sense in senses[word]:
            masks[sense] |= np.uint64(1) << np.uint64(i)

    found = np.zeros(len(others))
    # The subsequences of one and of two words so far, by where they end in the query.
    singles, pairs = np.empty(MAX_WORDS), np.empty(MAX_WORDS)
    for n, other in enumerate(others):
        singles[: len(own)] = 0
        pairs[: len(own)] = 0
        total, gaps = 0.0, 1.0
        for position in range(starts[other], starts[other + 1]):
            word = words[position]
            decay = decays[word]
            other_enter = decay * gaps
            gaps *= 1 - decay
            mask = np.uint64(0)
            for column in range(SENSES):
                mask |= masks[senses[word, column]]
            singles_before = pairs_before = 0.0
            i = 0
            while mask:
                single, pair = singles[i], pairs[i]
                if mask & np.uint64(1):
                    entering, leaving = enter[i] * other_enter, leave[i] / gaps
                    total += entering * pairs_before
                    pairs[i] += entering * singles_before * leaving
                    singles[i] += decays[own[i]] * decay * leaving
                singles_before += single
                pairs_before += pair
                mask >>= np.uint64(1)
                i += 1
        found[n] = total

    for word in own:
        for sense in senses[word]:
            masks[sense] = 0
    return found
