"""Saying how a sentence's polarity follows from the evidence."""

REASONS = {
    "clear": "It takes a clear side.",
    "weak": "It is too faint or too divided to take a side.",
    "objective": "It leans one way, but is too mixed or too factual to count.",
    "annotated": "By itself it would not take this side; your own labels decided it.",
}


def reason_for(sign: int, hidden_rating: float, boundary: float) -> str:
    """A key of `REASONS`."""
    if sign:
        return "clear" if sign * hidden_rating > 0 else "annotated"
    return "objective" if abs(hidden_rating) > boundary else "weak"
