"""Explanations for people who know nothing of the model."""

import pytest

import opinionkit
from opinionkit import Document

REVIEW = "We loved the view. The bed was wonderful, but the shower was filthy. We left on Monday."


@pytest.mark.parametrize("preset", ["default", "classic"])
def test_the_plain_parts_add_up_to_the_rating(preset, reviews):
    for explanation in opinionkit.load(preset=preset).explain(reviews[:20]):
        assert sum(explanation.parts.values()) == pytest.approx(
            explanation.sentence.rating, abs=1e-5
        )
        assert "your own labels" not in explanation.parts


def test_the_words_come_first_and_then_the_stars_and_the_neighbours():
    _, mixed, _ = opinionkit.load().explain(Document("1", REVIEW, 5))

    assert [(it.text, it.rating > 0) for it in mixed.deciding] == [
        ("wonderful", True),
        ("filthy", False),
    ]
    assert next(iter(mixed.parts)) == "its words"
    assert mixed.parts["the review's stars"] > 0
    assert "the sentences around it" in mixed.parts


def test_internal_names_are_shown_only_when_asked_for(cli):
    plain, detailed = (
        cli("explain", "--text", REVIEW, "--rating", 4, *it).stdout for it in ([], ["--details"])
    )

    for name in ("encoder", "label:", "features:", "subjectivity"):
        assert name not in plain
        assert name in detailed
