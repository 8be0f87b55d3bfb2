"""Any expert can give opinions. A planted one makes the right answers known."""

import re

import numpy as np
import pytest

import opinionkit
from opinionkit import Document, Expert, Phrase, PluginError
from opinionkit.answers.summary.impact import regress

STARS = {"plugin": "rating", "source": "document"}
SAID = {"plugin": "rating", "source": "verdicts", "variance": 0.01}
ALONE = {"extends": "none", "labels": {"stars": STARS, "said": SAID}, "model": {"bigrams": False}}


class Verdicts(Expert):
    """Reads "Lift bad." and "Lift good.", and takes "Lift wanted." for a request."""

    needs = "sentences"

    def phrases(self, sentence):
        for it in re.finditer(r"(\w+) (bad|good|wanted)", sentence.text):
            side = "positive" if it[2] == "good" else "negative"
            said, term = slice(*it.span(2)), slice(*it.span(1))
            yield Phrase(said, polarity=side, target=term, request=it[2] == "wanted")


def fit(documents):
    return opinionkit.fit(documents, ALONE, plugins=[Verdicts])


def test_targets_with_no_meanings_are_grouped_by_their_words():
    texts = {"Lift bad.": 1, "Lifts bad, pool good.": 3, "Sauna wanted.": 4}
    summary = fit([Document(text, text, stars) for text, stars in texts.items()]).summarize()

    lists = summary.criticised, summary.praised, summary.requested
    assert [{it.aspect: it.reviews for it in each} for each in lists] == [
        {"lift": 2, "sauna": 1},
        {"pool": 1},
        {"sauna": 1},
    ]
    assert summary.criticised[0].impact is None


def test_beside_the_encoder_they_are_grouped_by_meaning(tmp_path):
    def stains(sentence):
        if "§" in sentence.text:
            yield Phrase(slice(0, 1), rating=-1, target="hygiene")

    stains.needs = "sentences"
    (tmp_path / "mine.toml").write_text("[cleanliness]\n[staff]")
    documents = [Document("a", "§ The staff were lovely.", 3), Document("b", "Bad.", 1)]

    run = opinionkit.fit(documents, plugins=[stains], themes=tmp_path / "mine.toml")

    found = {(it.theme, it.polarity) for it in next(run.sentences()).opinions}
    assert found == {("cleanliness", "negative"), ("staff", "positive")}


@pytest.mark.parametrize(
    ("fields", "message"),
    [({"target": slice(0, 99)}, "ends past the end"), ({"meaning": [np.nan]}, "not finite")],
)
def test_a_wrong_opinion_is_the_experts_fault(fields, message):
    class Wrong(Verdicts):
        name = "verdicts"

        def phrases(self, sentence):
            yield Phrase(sentence, rating=1, **{"target": ""} | fields)

    with pytest.raises(PluginError, match=f"expert 'verdicts'.*{message}"):
        opinionkit.fit([Document("a", "Good.", 5)], ALONE, plugins=[Wrong])


def test_impact_finds_what_was_planted_and_not_what_goes_with_it():
    """The pool costs nothing, but is criticised most, along with noise and at the worse inn."""
    chance, documents = np.random.default_rng(0), []
    for number in range(1500):
        worse, noise, lift = (chance.random(3) < (0.5, 0.2, 0.1)).tolist()
        pool = chance.random() < 0.1 + 0.4 * noise + 0.4 * worse
        text = "Stayed." + " Noise bad." * noise + " Lift bad." * lift + " Pool bad." * pool
        stars = 4.4 - worse - 1.2 * noise - 0.5 * lift + chance.uniform(-0.6, 0.6)
        documents.append(Document(str(number), text, stars, product=f"inn {worse}"))
    run = fit(documents)

    for product in (None, "inn True"):
        found = run.summarize(product=product).criticised
        assert [it.aspect for it in found] == ["noise", "lift", "pool"]
        for it, effect in zip(found, (1.2, 0.5, 0), strict=True):
            low, high = it.impact.interval
            assert low <= effect * it.share <= high < low + 0.1
            assert it.impact.stars == pytest.approx(effect * it.share, abs=0.025)


def test_the_regression_matches_least_squares_with_a_column_for_each_group():
    chance = np.random.default_rng(1)
    causes, groups = (chance.random((200, 3)) < 0.3).astype(float), chance.integers(0, 4, 200)
    stars = groups - causes @ [1, 0.5, 0] + chance.normal(size=200) * (1 + causes[:, 0])
    design = np.column_stack([causes, np.eye(4)[groups]])
    solver = np.linalg.pinv(design)
    squares = (stars - design @ solver @ stars) ** 2 / (1 - np.diag(design @ solver))

    means, variances = regress(causes, stars, groups, 0, 1e9)

    assert means == pytest.approx((solver @ stars)[:3])
    assert variances == pytest.approx((solver**2 @ squares)[:3])


def test_a_review_that_repeats_another_counts_once_unless_it_is_short():
    long = "Lift bad. We had to carry the pram up six floors, twice a day."
    texts = [(long, "A"), (long.upper() + " ", "A"), (long, "B"), *[("Lift bad.", "A")] * 2]
    run = fit([Document(str(n), text, 1, product=inn) for n, (text, inn) in enumerate(texts)])

    assert [(copy.id, first.id) for copy, first in run.duplicates()] == [("1", "0"), ("2", "0")]
    summary = run.summarize()
    assert (summary.reviews, summary.duplicates, summary.criticised[0].reviews) == (3, 2, 3)
    assert run.about("lift").reviews == 3
    assert run.groups() == {"A": 3, "B": 1}
    assert len({sentence.document for sentence in run.sentences()}) == 5
