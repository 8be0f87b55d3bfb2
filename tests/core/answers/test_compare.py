"""Themes against groups, and answers from 0 to 10."""

import json

import numpy as np
import pytest
from scipy.stats import fisher_exact, hypergeom

import opinionkit
from opinionkit import Document, OpinionKitError
from opinionkit.answers.trends.statistics import fisher

# For each cabin: its reviews, and how many of them criticise the seat and the food.
CABINS = {"Economy": (60, 40, 12), "Business": (40, 4, 9), "=First": (12, 1, 2)}


def flights():
    for cabin, (size, seats, meals) in CABINS.items():
        for n in range(size):
            seat = "The seat was terrible." if n < seats else "The seat was great."
            text = seat + " The food was awful." * (size - n <= meals)
            answer = 3 if n < seats else 7 + n % 4
            metadata = {"cabin": cabin, "late": n % 2 == 0, "airline": "Tern"}
            yield Document(f"{cabin}{n}", text, recommendation=answer, metadata=metadata)
    yield Document("unknown", "The seat was terrible.")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    home = tmp_path_factory.mktemp("compare")
    (home / "themes.toml").write_text("[seat]\n[food]\n[wifi]\n")
    opinionkit.fit(list(flights()), "fast", themes=home / "themes.toml", out=home / "run")
    return home / "run"


@pytest.fixture(scope="module")
def flown(folder):
    return opinionkit.load_run(folder)


def test_each_cell_has_its_count_and_only_a_real_difference_is_marked(flown):
    comparison = flown.compare("Cabin")

    assert [(it.name, it.reviews) for it in comparison.groups] == [
        (name, counts[0]) for name, counts in CABINS.items()
    ]
    seat, food = comparison.themes
    assert [(it.reviews, it.difference) for it in seat.criticised] == [
        (40, "higher"),
        (4, "lower"),
        (1, None),
    ]
    assert (seat.criticised[0].share, seat.criticised[0].others) == (0.6667, round(5 / 52, 4))
    assert [(it.reviews, it.difference) for it in food.criticised] == [
        (12, None),
        (9, None),
        (2, None),
    ]
    assert comparison.notes == ["Reviews with no cabin, which are left out: 1."]


def test_the_test_allows_for_the_number_of_cells(flown):
    alone = fisher_exact([[1, 11], [44, 56]], "less").pvalue

    assert 2 * alone < 0.05
    assert flown.compare("cabin").themes[0].criticised[2].difference is None


def test_groups_that_are_not_shown_still_count_among_the_others(flown):
    comparison = flown.compare("cabin", limit=1, top=1)

    assert comparison.themes[0].criticised == flown.compare("cabin").themes[0].criticised[:1]
    assert len(comparison.themes) == 1
    assert "1 largest of 3" in comparison.notes[-1]


@pytest.mark.parametrize("by", ["late", "airline"])
def test_groups_that_are_alike_get_no_mark(flown, by):
    assert flown.compare(by).to_frame()["difference"].isna().all()


def test_a_column_with_no_values_is_named(flown):
    with pytest.raises(OpinionKitError, match="No review has a product"):
        flown.compare("product")


@pytest.mark.parametrize("total", [30, 1000, 1_000_000])
def test_fishers_tail_is_the_hypergeometric(total):
    chance = np.random.default_rng(total)
    for hits, size in chance.integers(1, total, (20, 2)).tolist():
        own = min(-(-hits * size // total) + int(chance.integers(hits**0.5 + 1)), hits, size)
        expected = hypergeom.sf(own - 1, total, hits, size)
        assert fisher(own, hits, total - size, total) == pytest.approx(expected, rel=1e-6)


def test_the_net_score_and_what_drives_each_side(flown):
    answers = np.array([it.recommendation for it in flights()][:-1])
    promoters, detractors = (answers >= 9).sum(), (answers <= 6).sum()

    net = flown.summarize().net_score

    assert (net.answers, net.promoters, net.detractors) == (112, promoters, detractors)
    assert net.score == round(100 * (promoters - detractors) / 112, 1)
    margin = 196 * ((answers >= 9) * 1 - (answers <= 6)).std() / 112**0.5
    assert net.interval == pytest.approx((net.score - margin, net.score + margin), abs=1)
    assert [vars(it) for it in net.detractors_criticise] == [
        {"theme": "seat", "reviews": 45, "share": 1, "others": 0}
    ]
    assert [it.theme for it in net.promoters_praise] == ["seat"]
    for group in flown.compare("cabin").groups:
        assert group.net_score == flown.summarize(where={"cabin": group.name}).net_score


def test_a_theme_that_all_criticise_about_as_often_drives_nothing():
    texts = ["The seat was terrible.", "The food was delicious."]
    answers = [(0, 2)] * 6 + [(1, 2)] * 5 + [(0, 10)] * 5 + [(1, 10)] * 6
    reviews = [
        Document(str(n), texts[side], 1 + 4 * side, recommendation=answer)
        for n, (side, answer) in enumerate(answers)
    ]

    summary = opinionkit.fit(reviews, "fast").summarize()

    assert summary.criticised[0].reviews == 11
    assert summary.net_score.detractors_criticise == summary.net_score.promoters_praise == []


def test_stars_alone_give_no_net_score(sample_run):
    assert sample_run.summarize().net_score is None
    assert {it.net_score for it in sample_run.compare("product").groups} == {None}


def test_the_commands_print_the_matrix_and_the_score(cli, folder):
    printed = " ".join(cli("compare", folder, "--by", "cabin").stdout.split())
    filtered = cli("compare", folder, "--by", "cabin", "--where", "late=true", "--json")

    assert "criticised Economy Business =First" in printed
    assert "seat 40 (67%)▲ 4 (10%)▼ 1 (8.3%) food" in printed
    assert "Economy 60 17% 67% -50 (-67 to -29)" in printed
    assert [it["reviews"] for it in json.loads(filtered.stdout)["groups"]] == [30, 20, 6]
    assert "Net score -10 (" in cli("summarize", folder).stdout


def test_a_narrow_terminal_gets_the_matrix_in_parts(cli, folder, monkeypatch):
    monkeypatch.setattr("opinionkit.cli.console.out.width", 30)

    printed = " ".join(cli("compare", folder, "--by", "cabin").stdout.split())

    assert "seat 40 (67%)▲ food" in printed
    assert "seat 4 (10%)▼" in printed
