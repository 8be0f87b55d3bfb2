import pytest

from opinionkit.testing import consult


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("My only complaint is the lid.", -1),
        ("The only real gripes concern the lid.", -1),
        ("The one thing I don't like is the lid.", -1),
        ("ON THE PLUS SIDE, it is light.", 1),
        ("Its saving grace is the handle.", 1),
        ("That is not my only complaint.", None),
        ("It is not heavy, and my only complaint is the lid.", -1),
        ("I sent only a complaint.", None),
        ("It is the only", None),
    ],
)
def test_a_cue_announces_a_complaint_or_a_concession(text, verdict):
    (finding,) = consult("cues", text)

    assert finding.verdict == verdict
