import numpy as np
import pytest

import opinionkit
from opinionkit import Document, analyse
from opinionkit_plugins.experts.adaptation import Lesson, word_corrections
from opinionkit_plugins.experts.ngrams import Terms

JARGON = [
    Document(f"{stars}-{number}", f"The {thing} is {word}.", stars)
    for word, stars in (("zorbly", 5), ("plonky", 1))
    for number, thing in enumerate(["lid", "cable", "box", "plot", "menu"] * 6)
]


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("It is not loud, but bright.", ["not:loud"]),
        ("It isn't loud and it works.", ["not:loud"]),
        ("It would be nice.", ["if:be", "if:nice"]),
        ("It is loud.", []),
    ],
)
def test_words_are_marked_to_the_end_of_their_clause(text, marked):
    corpus = analyse([text])
    words, _ = Terms(corpus.language).of(next(corpus.sentences()))

    assert [word for word in words if ":" in word] == marked


def test_it_learns_the_words_of_a_corpus_and_saves_them(tmp_path):
    opinionkit.fit(JARGON, "classic").save(tmp_path / "run")
    model = opinionkit.load(tmp_path / "run")

    learned = {it.text: it.rating for it in model.learned() if it.source == "ngrams"}
    good, bad = model.predict(["The hinge is zorbly.", "The hinge is plonky."])
    assert learned["plonky"] < -0.3 < 0.3 < learned["zorbly"]
    assert bad.rating < 0 < good.rating


def test_without_adaptation_it_learns_none():
    model = opinionkit.fit(JARGON, overrides={"experts.ngrams.adaptation": 0}).model

    assert [it for it in model.learned() if it.source == "ngrams"] == []


@pytest.mark.parametrize("seed", range(3))
def test_the_corrections_solve_the_normal_equations(seed):
    random = np.random.default_rng(seed)
    values, (ratings, expected) = random.random((40, 5)), random.normal(size=(2, 40))
    weights, prior_variance = random.uniform(0.5, 2, 40), 0.3
    words = [dict(zip("abcde", row, strict=True)) for row in values]

    found = word_corrections(map(Lesson, words, ratings, expected, weights), prior_variance)

    design = np.column_stack([values, np.ones(40)])
    normal = design.T * weights @ design + np.diag([1 / prior_variance] * 5 + [0])
    exact = np.linalg.solve(normal, design.T * weights @ (ratings - expected))
    assert [found.get(word, 0) for word in "abcde"] == pytest.approx(exact[:5], abs=0.011)
