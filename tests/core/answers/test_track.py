import datetime
import json

import numpy as np
import pytest
from scipy import stats

import opinionkit
from opinionkit import Document, OpinionKitError
from opinionkit.answers.trends.statistics import steepest_rise


def test_the_planted_complaint_is_dated(planted):
    [rise] = planted.track(product="Slate", period="month").rises
    assert (rise.aspect, rise.first, rise.last) == ("battery", "2024-07", "2024-12")
    assert (rise.before, rise.during, rise.complaints, rise.clear) == (0, 0.6, 36, True)


def test_a_steady_complaint_has_no_rise(planted):
    assert planted.track(product="Kettle", period="month").rises == []


def test_the_largest_change_names_the_aspect_behind_it(planted):
    change = planted.track(product="Slate", period="quarter").changes[0]
    assert (change.periods, change.clear) == (("2024-Q2", "2024-Q3"), True)
    assert change.ratings[0] > change.ratings[1]
    assert {d.aspect: (d.criticised, d.praised) for d in change.drivers} == {
        "battery": ((0, 0.6), (0, 0)),
        "screen": ((0, 0), (1, 0.4)),
    }


def test_counts_and_intervals_match_a_plain_calculation(sample_run):
    points = sample_run.track(period="month").points
    assert len(points) == 12
    for point in points:
        reviews = [s for d, s in sample_run.by_document() if d.date.month == point.start.month]
        means = [np.mean([sentence.rating for sentence in review]) for review in reviews]
        negative = [sum(s.polarity == "negative" for s in review) for review in reviews]
        assert (point.reviews, point.negative) == (len(reviews), sum(negative))
        assert point.rating == pytest.approx(np.mean(means), abs=1e-3)
        interval = stats.ttest_1samp(means, 0).confidence_interval()
        assert point.rating_interval == pytest.approx(np.clip(interval, -2, 2), abs=1e-3)
        wilson = stats.binomtest(np.count_nonzero(negative), len(reviews)).proportion_ci(
            method="wilson"
        )
        assert point.complaint_interval == pytest.approx(tuple(wilson), abs=1e-3)


def test_an_aspect_is_tracked_alone(planted):
    points = planted.track(product="Slate", aspect="battery life", period="quarter").points
    assert [(p.reviews, p.complaints) for p in points] == [(30, 0), (30, 0), (30, 18), (30, 18)]
    assert points[0].rating is None
    assert points[3].rating < -0.5


@pytest.mark.parametrize("share", [0.02, 0.1, 0.4])
def test_chance_seldom_passes_for_a_rise(share):
    random = np.random.default_rng(0)
    totals = random.integers(5, 60, (400, 18))
    found = [steepest_rise(random.binomial(own, share), own, 1) for own in totals]
    assert np.mean([bool(window) for window in found]) <= 0.05


@pytest.mark.parametrize(("start", "stop"), [(5, 6), (4, 9), (9, 18)])
def test_a_spike_and_a_step_are_both_found(start, stop):
    hits = np.full(18, 2)
    hits[start:stop] = 20
    assert steepest_rise(hits, np.full(18, 50), 30) == (start, stop)


def test_a_rise_must_stand_out_among_all_the_themes_searched():
    hits, totals = np.array([2, 10]), np.array([50, 50])
    chance = stats.fisher_exact([[10, 40], [2, 48]], alternative="greater").pvalue
    most = int(0.05 / chance)
    assert steepest_rise(hits, totals, most) == (1, 2)
    assert steepest_rise(hits, totals, most + 1) is None


def test_periods_follow_the_calendar_and_undated_reviews_are_counted():
    days = [datetime.date(2020, 12, 31), datetime.date(2021, 1, 3), datetime.date(2021, 4, 1), None]
    run = opinionkit.fit(Document("x", "Good.", n + 2, date=day) for n, day in enumerate(days))
    for period, expected in {
        "day": {"2020-12-31": 1, "2021-01-03": 1, "2021-04-01": 1},
        "week": {"2020-W53": 2, "2021-W13": 1},
        "month": {"2020-12": 1, "2021-01": 1, "2021-04": 1},
        "quarter": {"2020-Q4": 1, "2021-Q1": 1, "2021-Q2": 1},
        "year": {"2020": 1, "2021": 2},
    }.items():
        assert {p.period: p.reviews for p in run.track(period=period).points} == expected
    assert run.track().period == "month"
    assert run.track().notes == ["Reviews with no date, which are left out of trends: 1."]
    with pytest.raises(OpinionKitError, match="month"):
        run.track(period="months")


def test_the_command_tracks_by_aspect(cli, planted_folder):
    shown = cli("track", planted_folder, "--product", "Slate", "--period", "quarter").stdout
    assert "battery: criticised 0% → 60%" in shown
    done = cli("track", planted_folder, "--by", "aspect", "--limit", 2, "--json")
    assert [trend["aspect"] for trend in json.loads(done.stdout)] == ["handle", "screen"]


def test_a_run_without_dates_says_so(cli, bare_folder):
    done = cli("track", bare_folder)
    assert (done.returncode, done.stdout) == (0, "All reviews: no dates, so no trend.\n")
    assert "--column date=NAME" in done.stderr
