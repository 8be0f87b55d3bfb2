"""The hidden CRF's inference and gradient, against enumeration."""

import itertools

import numpy as np
import pytest
from scipy.special import logsumexp

from opinionkit.evaluation.chain import START, UNKNOWN, Chains, log_likelihood, log_partition


def assignments(transitions, emissions, polarity, labels):
    """Each assignment of one review that fits what is known, with its score."""
    choices = [range(3) if known == UNKNOWN else [known] for known in (polarity, *labels)]
    for review, *states in itertools.product(*choices):
        steps = itertools.pairwise([START, *states])
        score = sum(transitions[review, a, b] + emissions[i, b] for i, (a, b) in enumerate(steps))
        yield states, score


def by_review(emissions, chains):
    cuts = np.cumsum(chains.lengths)[:-1]
    parts = np.split(emissions, cuts), chains.polarities, np.split(chains.labels, cuts)
    return zip(*parts, strict=True)


def enumerated_likelihood(transitions, emissions, chains):
    def log_sum(*known):
        return logsumexp([score for _, score in assignments(transitions, *known)])

    return sum(
        log_sum(own, polarity, labels) - log_sum(own, UNKNOWN, [UNKNOWN] * len(labels))
        for own, polarity, labels in by_review(emissions, chains)
    )


@pytest.fixture(params=range(4))
def case(request):
    random = np.random.default_rng(request.param)
    lengths = random.permutation([1, 2, 4])
    labels = np.where(random.random(7) < 0.3, random.integers(3, size=7), UNKNOWN)
    chains = Chains(lengths, random.permutation([UNKNOWN, *random.integers(3, size=2)]), labels)
    return random.normal(size=(3, 4, 3)), 2 * random.normal(size=(7, 3)), chains


def test_marginals_match_enumeration(case):
    transitions, emissions, chains = case
    expected = []
    for review in by_review(emissions, chains):
        states, scores = zip(*assignments(transitions, *review), strict=True)
        chances = np.exp(scores - logsumexp(scores))
        expected += list(np.tensordot(chances, np.eye(3)[np.array(states)], axes=1))
    assert log_partition(*case).by_emissions == pytest.approx(np.array(expected))


def test_likelihood_and_gradient_match_enumeration(case):
    transitions, emissions, chains = case
    found = log_likelihood(*case)
    value = enumerated_likelihood(*case)
    assert found.value == pytest.approx(value)
    for parameter, gradient in (transitions, found.by_transitions), (emissions, found.by_emissions):
        for cell in np.ndindex(parameter.shape):
            parameter[cell] += 1e-6
            slope = (enumerated_likelihood(transitions, emissions, chains) - value) / 1e-6
            parameter[cell] -= 1e-6
            assert gradient[cell] == pytest.approx(slope, abs=1e-5)


def test_a_long_review_with_extreme_scores_does_not_underflow():
    random = np.random.default_rng(0)
    chains = Chains(np.array([2000]), np.array([0]), random.integers(-1, 3, size=2000))
    found = log_partition(
        random.normal(size=(3, 4, 3)), 500 * random.normal(size=(2000, 3)), chains
    )
    assert found.by_emissions.sum(axis=1) == pytest.approx(1)
