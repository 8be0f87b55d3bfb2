"""Metrics, intervals and baselines, against references that are slow and obvious."""

import itertools

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, f1_score

from opinionkit import OpinionKitError, score
from opinionkit.evaluation.baselines import polarity_baselines, strength_baselines
from opinionkit.evaluation.bootstrap import Difference
from opinionkit.evaluation.experts import ExpertSummary, summarise_experts
from opinionkit.evaluation.folds import Supervision
from opinionkit.evaluation.gold import Gold
from opinionkit.evaluation.polarity import score_polarities
from opinionkit.evaluation.strength import Ranking
from opinionkit.mem.evidence import Verdicts
from opinionkit_corpora import Document, Polarity, SentenceSpan


def review(polarities=(), ratings=(), stars=None, topic=None):
    pairs = itertools.zip_longest(polarities, ratings)
    spans = tuple(SentenceSpan(0, 1, polarity and Polarity(polarity), r) for polarity, r in pairs)
    return Document("id", "x", stars, topic=topic, sentences=spans)


@pytest.mark.parametrize("seed", range(3))
def test_polarity_metrics_match_scikit_learn(seed):
    random = np.random.default_rng(seed)
    names = [str(polarity) for polarity in Polarity]
    gold = [
        review(
            random.choice(names, random.integers(1, 9)), stars=random.integers(1, 6), topic=topic
        )
        for topic in random.choice(["a", "b", "c"], 60).tolist()
    ]
    true, stars, topics = map(
        np.array,
        zip(*((s.polarity, d.rating, d.topic) for d in gold for s in d.sentences), strict=True),
    )
    said = np.where(random.random(len(true)) < 0.4, true, random.choice(names, len(true)))
    found = score(gold, polarities=said, domains=["A", "b"])

    def macro_f1(true, said):
        return f1_score(true, said, average="macro")

    for metric, reference in ("accuracy", accuracy_score), ("macro_f1", macro_f1):
        expected = {name: reference(true[topics == name], said[topics == name]) for name in "ab"}
        assert {name: one.value for name, one in found[metric].domains.items()} == pytest.approx(
            expected
        )
        assert found[metric].value == pytest.approx(np.mean(list(expected.values())))
    contrary = np.array(
        [(x == "negative") & (stars > 3) | (x == "positive") & (stars < 3) for x in (true, said)]
    )
    assert found["contrary_f1"].value == pytest.approx(f1_score(*contrary[:, topics != "c"]))
    assert found["contrary_f1_all_domains"].value == pytest.approx(f1_score(*contrary))


@pytest.mark.parametrize("seed", range(3))
def test_strength_matches_the_list_of_pairs(seed):
    random = np.random.default_rng(seed)
    twentieths = random.integers(-40, 41, size=60)
    gold = Gold([review(ratings=ratings) for ratings in twentieths.reshape(-1, 4) / 20])
    said = (twentieths + random.normal(scale=15, size=60)) // 10
    pairs = [
        (i, j)
        for (i, a), (j, b) in itertools.permutations(enumerate(twentieths), 2)
        if a - b >= 5 and (b >= 5 or a <= -5)
    ]
    right = [1 if said[i] > said[j] else 0.5 if said[i] == said[j] else 0 for i, j in pairs]
    assert Ranking(gold).size == len(pairs)
    assert Ranking(gold, np.array(pairs)).score(said).value == pytest.approx(np.mean(right))
    for weights, found in zip(gold.weights[:5], Ranking(gold).score(said).values, strict=False):
        counts = [float(weights[i // 4] * weights[j // 4]) for i, j in pairs]
        assert found == pytest.approx(np.average(right, weights=counts))


def test_intervals_resample_reviews_and_not_sentences():
    gold = [review(["positive"] * 50)] * 100
    found = score(gold, polarities=["positive"] * 2500 + ["other"] * 2500)["accuracy"]
    standard_error = np.sqrt(0.25 / 100)
    assert found.high - found.low == pytest.approx(2 * 1.96 * standard_error, abs=0.02)


def test_a_paired_test_finds_a_gain_that_the_intervals_hide():
    gold = Gold([review(["positive"])] * 200)
    weak, strong, level = (
        score_polarities(gold, right.astype(float))["accuracy"]
        for right in (np.arange(200) < 100, np.arange(200) < 112, np.arange(200) >= 99)
    )
    assert strong.estimate().low < weak.estimate().high
    gain = Difference.between(strong, weak)
    assert gain.value == pytest.approx(0.06)
    assert gain.p_value < 0.01
    assert Difference.between(level, weak).p_value > 0.5
    assert Difference.between(weak, weak).p_value == 1


@pytest.mark.parametrize("ratings", [[1.0], [1.0, np.nan], [1.0, 2.0, 3.0]])
def test_predictions_must_match_the_sentences(ratings):
    with pytest.raises(OpinionKitError, match="The gold has 2 sentences"):
        score([review(ratings=[1, 2])], ratings=ratings)


def test_folds_count_within_each_domain():
    gold = Gold([review(["other"], topic=topic) for topic in "aabaabb"])
    assert gold.folds(3).tolist() == [0, 1, 0, 2, 0, 1, 2]
    for pooled, visible in (False, [1, 3]), (True, [1, 3, 5, 6]):
        splits = Supervision(fine=True, pooled=pooled).held_out(gold)
        assert np.flatnonzero(splits[0][1]).tolist() == visible
        assert sum(held_out for held_out, _ in splits).tolist() == [1] * 7


STARS = Verdicts.of([2.0, 2.0, 2.0, None, None])
EXPERTS = {
    "graded": Verdicts.of([-1.0, -1.0, None, 0.5, None]),
    "polar": Verdicts.of([Polarity.NEGATIVE, None, None, Polarity.NEGATIVE, None]),
}


def test_baselines_vote_and_average_over_those_that_speak():
    signs = {name: row.tolist() for name, row in polarity_baselines(STARS, EXPERTS).items()}
    assert signs["Base-graded"] == [-1, -1, 0, 1, 0]
    assert signs["DocOracle"] == [1, 1, 1, 0, 0]
    assert signs["Majority-Vote"] == [-1, 1, 1, 0, 0]
    ratings = strength_baselines(STARS, EXPERTS)
    assert "Base-polar" not in ratings
    assert ratings["Mean-Rating"].tolist() == [0.5, 0.5, 2, 0.5, 0]


def test_an_expert_is_judged_where_it_speaks():
    gold = Gold([review(["negative", "other", "other"], stars=5), review(["positive", "other"])])
    assert summarise_experts(gold, EXPERTS)["graded"] == ExpertSummary(3 / 5, 0, 1 / 3, 2 / 3)
