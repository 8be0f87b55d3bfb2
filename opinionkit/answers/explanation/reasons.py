"""Saying how a sentence's polarity follows from the evidence."""

REASONS = {
    "clear": "The evidence leans far enough to take a side.",
    "weak": "The evidence is too faint or too divided to take a side.",
    "objective": "The evidence leans one way, but it is doubtful that this is an opinion at all.",
    "annotated": "The evidence alone would not take this side; annotated sentences decided it.",
}


def reason_for(sign: int, hidden_rating: float, boundary: float) -> str:
    """A key of `REASONS`."""
    if sign:
        return "clear" if sign * hidden_rating > 0 else "annotated"
    return "objective" if abs(hidden_rating) > boundary else "weak"
