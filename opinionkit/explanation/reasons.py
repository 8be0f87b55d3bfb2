"""Saying how a sentence's polarity follows from its rating."""

REASONS = {
    "clear": "The rating is far enough from zero to take a side.",
    "weak": "The rating is too near zero to take a side.",
    "objective": "The rating leans one way, but it is doubtful that this is an opinion at all.",
    "annotated": "The rating alone would not take this side; annotated sentences decided it.",
}


def reason_for(sign: int, rating: float, boundary: float) -> str:
    """A key of `REASONS`."""
    if sign:
        return "clear" if sign * rating > 0 else "annotated"
    return "objective" if abs(rating) > boundary else "weak"
