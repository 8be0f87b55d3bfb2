"""Bringing an unbounded score onto a scale."""

import math


def squash(score: float, limit: float = 2.0) -> float:
    """Leave small scores as they are, and keep large ones within the limit and in their order."""
    return limit * math.tanh(score / limit)
