from datetime import date

import numpy as np
import pytest

from opinionkit_corpora import Document


def table(column, cells):
    return f"text;{column}\n" + "".join(f"A review;{cell}\n" for cell in cells)


@pytest.mark.parametrize(
    ("cell", "stars"),
    [
        *[(cell, 4) for cell in ("4", "4.0", "4/5", "4 / 5", "4.0 out of 5 stars", "4 Stars")],
        *[(cell, 4) for cell in ("four", "★★★★☆", "⭐️⭐️⭐️⭐️", "４", "'4", "Rated 4 out of 5")],
        *[(cell, 4.5) for cell in ("4,5", "4.5", "★★★★½", "4,5 von 5 Sternen")],
        *[(cell, None) for cell in ("", "N/A", "NaN", "null", "-")],
        *[(cell, 4) for cell in ("4 - Good", "Satisfied (4)", "4 étoiles", "4 Sterne")],
        *[(cell, 3.5) for cell in ("3½", "3 ½", "3 1/2", "3½ stars", "3 and a half stars")],
        *[(cell, None) for cell in ("Not rated", "unrated", "No rating", "Keine Bewertung")],
        *[(cell, None) for cell in ("0/5", "0 out of 5 stars", "☆☆☆☆☆", "RATING_UNSPECIFIED")],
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


def test_a_number_for_not_rated_moves_nobody_elses_stars(read, refusal):
    def stars(column, cells, **options):
        return [document.rating for document in read("a.csv", table(column, cells), **options)]

    assert stars("rating", [2, -1, 4]) == [2, None, 4]
    assert stars("rating", [2, 0, -1, 4], scale="1-5") == [2, None, None, 4]
    assert stars("Stars (out of 5)", [2, 0, 4]) == [2, None, 4]
    assert stars("rating", [0, -1, 7.5, 10]) == [1, None, 4, 5]
    assert stars("rating", [1, 0, 10], scale="1-10") == [1, None, 5]
    for column, cells in [("rating", [2, 0, 5]), ("stars", [1, 0, 1]), ("rating", [-1, 0, 3, 5])]:
        assert "means not rated, give --scale 1-5" in refusal("a.csv", table(column, cells))


def test_a_scale_from_0_to_10_keeps_its_values(read):
    documents = read("a.csv", table("score", [0, 7, "", 10]))
    assert [document.recommendation for document in documents] == [0, 7, None, 10]
    assert read("a.csv", table("score", [7]), scale="1-10")[0].recommendation is None


@pytest.mark.parametrize("rating", [0, 0.9, 10, -3, float("inf"), "5", True, [4]])
def test_a_document_refuses_what_is_not_stars(rating):
    with pytest.raises(ValueError, match=r"document 'a' is .*, not a number from 1 to 5"):
        Document("a", "Fine.", rating)


def test_a_document_takes_the_numbers_of_a_frame():
    ratings = [Document("a", "", cell).rating for cell in (np.nan, np.float32(4.5), np.int64(2))]
    assert repr(ratings) == "[None, 4.5, 2.0]"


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
        *("Tue Jul 31 10:00:00 +0000 2018", "Jul. 31st, 2018 at 3pm", "31JUL2018", "2018-Jul-31"),
        *("Tuesday 31/07/2018", "14:05 31/07/2018", "2:05 PM, 7/31/2018", "Di., 31.07.18 14:05"),
        *("31 juil. 2018", "mar. 31 juillet 2018 à 14h05", "31. Juli 2018", "31 de julio de 2018"),
        *("31 июля 2018 г.", "31 lipca 2018", "31 Temmuz 2018", "31-lug-18", "2018. július 31."),
        *("2018년 7월 31일", "Rezension aus Deutschland vom 31. Juli 2018", "２０１８/７/３１"),
    ],
)
def test_spellings_of_a_date(read, cell):
    assert read("a.csv", table("date", [cell]))[0].date == date(2018, 7, 31)


@pytest.mark.parametrize(
    "cell", ["Aug-18", "Aug '18", "August 2018", "août 2018", "ago-18", "08/2018", "2018-08"]
)
def test_a_month_alone_means_its_first_day(read, cell):
    assert read("a.csv", table("date", [cell]))[0].date == date(2018, 8, 1)


@pytest.mark.parametrize(
    "cell",
    [
        *("0000-00-00 00:00:00", "00/00/0000", "0", "0001-01-01T00:00:00", "Yesterday"),
        *("2 weeks ago", "Edited a year ago", "il y a 3 mois", "vor einem Monat", "3天前"),
    ],
)
def test_zeros_and_relative_dates_keep_the_review_with_no_date(read, cell):
    assert read("a.csv", table("date", [cell, "2024-01-31"]))[0].date is None


@pytest.mark.parametrize("spelling", ["{}", "Wed {}", "09:30 {}", "Posted on {} at 9:30 am"])
@pytest.mark.parametrize("order", ["%d/%m/%Y", "%m/%d/%Y", "%d-%m-%y", "%m/%d/%y", "%d %b %y"])
def test_day_and_month_are_never_swapped(read, spelling, order):
    days = [date.fromordinal(date(2023, 11, 2).toordinal() + 9 * step) for step in range(12)]
    cells = [spelling.format(day.strftime(order)) for day in days]
    assert [document.date for document in read("a.csv", table("date", cells))] == days


def test_the_order_of_day_and_month_is_told_from_other_rows_or_given(read):
    assert read("a.csv", table("date", ["01/02/2024", "25/02/2024"]))[0].date == date(2024, 2, 1)
    assert read("a.csv", table("date", ["01/02/2024", "02/25/2024"]))[0].date == date(2024, 1, 2)
    assert read("a.csv", table("date", ["01/02/03"]), date_order="ymd")[0].date == date(2001, 2, 3)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["01/02/2024"], "line 2: the date '01/02/2024' could have the day or the month first"),
        (["Wed 01/02/2024"], "could have the day or the month first"),
        (
            ["23/11/05", "23/12/28", "24/01/09"],
            "could have the year first. Give --date-order dmy, ",
        ),
        (["25/02/2024", "02/25/2024"], "line 3: the date '02/25/2024' has day and month in"),
        (["2024-01-31", "2024-02-30"], "line 3: the date '2024-02-30' is not a day"),
        (["2024-01-31", "March 3"], "line 3: the date 'March 3' is not a day"),
    ],
)
def test_a_doubtful_date_is_refused(refusal, cells, message):
    assert message in refusal("a.csv", table("date", cells))
