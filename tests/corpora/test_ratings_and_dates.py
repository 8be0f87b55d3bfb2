from datetime import date

import pytest


def table(column, cells):
    return f"text;{column}\n" + "".join(f"A review;{cell}\n" for cell in cells)


@pytest.mark.parametrize(
    ("cell", "stars"),
    [
        *[(cell, 4) for cell in ("4", "4.0", "4/5", "4 / 5", "4.0 out of 5 stars", "4 Stars")],
        *[(cell, 4) for cell in ("four", "★★★★☆", "⭐️⭐️⭐️⭐️", "４", "'4", "Rated 4 out of 5")],
        *[(cell, 4.5) for cell in ("4,5", "4.5", "★★★★½", "4,5 von 5 Sternen")],
        *[(cell, None) for cell in ("", "N/A", "NaN", "null", "-")],
    ],
)
def test_spellings_of_a_rating(read, cell, stars):
    assert read("a.csv", table("rating", [cell, 1]))[0].rating == stars


@pytest.mark.parametrize(
    ("column", "cells", "options", "stars"),
    [
        ("rating", [0, 2, 4], {"scale": "0-4"}, [1, 3, 5]),
        ("rating", [0, 1], {"scale": (0, 4)}, [1, 2]),
        ("rating", [-2, 0, 2], {"scale": "-2..2"}, [1, 3, 5]),
        ("rating", [1, 6], {"scale": "6-1"}, [5, 1]),
        ("rating", [0, 7.5, 10], {}, [1, 4, 5]),
        ("rating", ["1/10", "10/10"], {}, [1, 5]),
        ("rating", ["50%", "100%"], {}, [3, 5]),
        ("Rating (0-10)", [0, 5], {}, [1, 3]),
    ],
)
def test_other_scales_are_mapped_onto_stars(read, column, cells, options, stars):
    assert [d.rating for d in read("a.csv", table(column, cells), **options)] == stars


@pytest.mark.parametrize(
    ("column", "cells"),
    [("rating", [0, 2, 4]), ("rating", [2, 9]), ("rating", [0, 3, 5]), ("label", [1, 2])],
)
def test_a_scale_that_cannot_be_told_is_asked_for(refusal, column, cells):
    assert "--scale" in refusal("a.csv", table(column, cells))


def test_the_last_row_counts_towards_the_scale(refusal):
    assert "line 3002" in refusal("a.csv", table("rating", [1, 3, 5] * 1000 + [9]))


def test_many_ratings_that_never_reach_five_are_warned_of(read, caplog):
    assert read("a.csv", table("rating", [1, 2, 3] * 10))[2].rating == 3
    assert "stop at 3" in caplog.text


def test_one_slip_among_stars_can_be_skipped_but_another_scale_cannot(read, refusal):
    documents = read("a.csv", table("rating", [4, 1, 55]), skip_bad=True)
    assert [document.rating for document in documents] == [4, 1]
    for cells in ([2, 4, 7, 9], [0, 2, 4]):
        assert "--scale" in refusal("a.csv", table("rating", cells), skip_bad=True)


def test_a_rating_off_the_given_scale_is_refused(refusal):
    message = refusal("a.csv", table("rating", [3, 11]), scale="0-10")
    assert "line 3: the rating 11 is not within 0 to 10" in message


@pytest.mark.parametrize("column", ["rating", "sentiment"])
@pytest.mark.parametrize(
    ("cells", "polarities"),
    [
        (["pos", "NEG", "Neutral"], ["positive", "negative", "other"]),
        (["Very positive", "negative.", "ＮＥＧ"], ["positive", "negative", "negative"]),
        ([1, 0], ["positive", "negative"]),
        ([1, 0, -1], ["positive", "other", "negative"]),
    ],
)
def test_labels_are_polarities_and_not_stars(read, column, cells, polarities):
    documents = read("a.csv", table(column, cells))
    assert [(d.polarity, d.rating) for d in documents] == [(p, None) for p in polarities]


@pytest.mark.parametrize(
    "cell",
    [
        *("2018-07-31", "2018/7/31", "2018-07-31T23:30:00-05:00", "20180731", "2018年7月31日"),
        *("31-Jul-18", "July 31, 2018", "Tue, 31 Jul 2018 10:00:00 GMT", "31st July 2018"),
        *("31/07/2018", "7/31/18 9:05 AM", "31.07.2018", "07 31, 2018"),
        *("1533038400", "1533038400000", "43312", "Reviewed in India on 31 July 2018"),
    ],
)
def test_spellings_of_a_date(read, cell):
    assert read("a.csv", table("date", [cell]))[0].date == date(2018, 7, 31)


def test_the_order_of_day_and_month_is_told_from_other_rows_or_given(read):
    assert read("a.csv", table("date", ["01/02/2024", "25/02/2024"]))[0].date == date(2024, 2, 1)
    assert read("a.csv", table("date", ["01/02/2024", "02/25/2024"]))[0].date == date(2024, 1, 2)
    assert read("a.csv", table("date", ["01/02/03"]), date_order="ymd")[0].date == date(2001, 2, 3)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["01/02/2024"], "line 2: the date '01/02/2024' could have the day or the month first"),
        (["25/02/2024", "02/25/2024"], "line 3: the date '02/25/2024' has day and month in"),
        (["2024-01-31", "2024-02-30"], "line 3: the date '2024-02-30' is not a day"),
        (["2024-01-31", "March 3"], "line 3: the date 'March 3' is not a day"),
    ],
)
def test_a_doubtful_date_is_refused(refusal, cells, message):
    assert message in refusal("a.csv", table("date", cells))
