"""Any column chooses reviews, and only those in a language that is read count."""

import datetime
import json
import os
import shutil

import pytest

import opinionkit
from opinionkit import Document, OpinionKitError

HOSTILE = "x'); DROP TABLE documents; -- $values {0}"
COPIED = "The seat was terrible, and nobody came to help us on the whole long flight."
FRENCH = "Le siège était très inconfortable et le repas était froid pendant tout le vol."


def flights():
    for n in range(24):
        cabin = ["Economy", "Economy", "Première", None][n % 4]
        metadata = {"Cabin Type": cabin, "version": ["4.1", "4.10"][n % 3 == 0], "delayed": n < 5}
        text = ["The seat was terrible.", "The food was delicious."][cabin != "Economy"]
        stars, day = 1 if cabin == "Economy" else 5, datetime.date(2024, 1 + n // 2, 1 + n % 2 * 27)
        yield Document(f"f{n}", text, stars, date=day, metadata=metadata | {"row": float(n % 2)})
    yield Document("a", COPIED, 2, product="A", metadata={HOSTILE: HOSTILE, "date": "soon"})
    yield Document("b", COPIED, 2, product="B")
    yield Document("fr", FRENCH, 1, product="B")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Its name would be a pattern and a partition, if it were taken for more than a name."""
    path = tmp_path_factory.mktemp("flights") / "rating=1 [a]*'"
    opinionkit.fit(list(flights()), "fast", out=path)
    return path


@pytest.fixture(scope="module")
def flown(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("opinionkit.store.runs._COPIED_BYTES", 0)
        return opinionkit.load_run(folder)


@pytest.mark.parametrize(
    ("filters", "count"),
    [
        ({"where": {"Cabin Type": "Economy"}}, 12),
        ({"where": {"cabin_typé": " premiere"}}, 6),
        ({"where": {"cabintype": ["economy", "Première"], "delayed": True}}, 4),
        ({"where": {"Cabin Type": "", "language": "English"}}, 7),
        ({"where": {"version": "4.10"}}, 8),
        ({"where": {"row": 1}}, 12),
        ({"where": {"rating": "5.0"}}, 12),
        ({"where": {"date": "28 March 2024"}}, 1),
        ({"where": {"date": "2024-03"}}, 2),
        ({"where": {"metadata.date": "soon"}}, 1),
        ({"where": {HOSTILE: HOSTILE}}, 1),
        ({"since": "2024-11"}, 4),
        ({"until": "Feb 2024"}, 4),
        ({"until": "2024"}, 24),
        ({"since": datetime.date(2024, 1, 28), "until": "28.02.2024"}, 3),
    ],
)
def test_a_filter_is_read_as_it_was_meant(flown, filters, count):
    assert sum(flown.groups("batch", **filters).values()) == count


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"where": {"cabin": "Economy"}}, "no column 'cabin'. Did you mean 'Cabin Type'"),
        ({"by": "versoin"}, "Did you mean 'version'"),
        ({"where": {"Cabin Type": "Econmy"}}, "no Cabin Type 'Econmy'. The nearest: 'Economy'"),
        ({"where": {"topic": "air"}}, "No review has a topic"),
        ({"where": {"version": "\udc80"}}, "The most reviewed: '4.1', '4.10'"),
        ({"since": "01/02/2024"}, "no clear date"),
        ({"until": "last week"}, "no clear date"),
        ({"since": "2024-05", "until": "2024-04"}, "Swap them"),
        ({"since": "2030"}, "No review matches all of: since 2030-01-01"),
    ],
)
def test_a_mistake_names_its_cause(flown, filters, message):
    with pytest.raises(OpinionKitError, match=message):
        flown.summarize(**filters)


def test_a_filtered_answer_counts_only_its_reviews(flown):
    economy, first = flown.summarize(by="cabin type", until="2024-06")

    assert (economy.where, economy.until) == (
        {"Cabin Type": ["Economy"]},
        datetime.date(2024, 6, 30),
    )
    assert ([it.reviews for it in economy.criticised], economy.praised) == ([6], [])
    assert ([it.reviews for it in first.praised], first.criticised) == ([3], [])
    assert "Reviews with no date" not in " ".join(economy.notes)
    assert "no date, which are left out: 3" in flown.track(since="2024").notes[0]


def test_a_heading_does_not_list_every_day_of_a_year(cli, folder):
    done = cli("track", folder, "--where", "date=2024")

    assert "date = 2024-01-01 or … or 2024-12-28" in done.stdout


def test_a_repeat_counts_once_in_each_group_that_has_it(flown):
    assert flown.groups("product") == {"B": 1, "A": 1}
    assert flown.summarize(product="B").duplicates == 0
    assert flown.summarize(where={"product": ["A", "B"]}).duplicates == 1


def test_a_value_with_several_spellings_is_chosen_whole_or_with_a_note():
    places = ["Süd", "Süd", "sud", "Nord"]
    reviews = [Document(it, "Superb.", 5, metadata={"place": it}) for it in places]
    run = opinionkit.fit(reviews, "fast")

    exact, loose = (run.summarize(where={"place": it}) for it in ("Süd", "SUD"))

    assert (exact.reviews, loose.reviews) == (2, 3)
    assert "Reviews whose place is spelled 'sud' count apart: 1." in exact.notes
    assert not any("spelled" in it for it in loose.notes)
    assert "differ only in letter case" in run.compare("place").notes[0]


def test_a_language_that_is_not_read_stays_in_the_results_and_out_of_answers(cli, folder, flown):
    done = cli("summarize", folder, "--product", "B", "--json")

    assert "fr" in [it.document for it in flown.sentences()]
    assert (json.loads(done.stdout)["reviews"], json.loads(done.stdout)["negative"]) == (1, 1)
    assert "1 of 2 reviews is in a language" in done.stderr
    assert "`multilingual` reads them" in done.stderr
    assert flown.summarize(where={"language": "fr"}).reviews == 0


@pytest.mark.parametrize("command", [["summarize"], ["summarize", "--about", "seat"], ["track"]])
def test_the_commands_share_their_filters(cli, folder, command):
    flags = [
        "--where",
        "row=0",
        "--where",
        "delayed=false",
        "--since",
        "2024-10",
        "--by",
        "version",
    ]

    done = cli(*command, folder, *flags)

    assert "row = 0, delayed = false, version = 4.10, since 2024-10-01" in done.stdout
    assert "version = 4.1, since" in done.stdout


@pytest.mark.skipif(os.name != "posix", reason="puts a backslash in a name")
def test_a_folder_may_have_a_backslash_and_a_star_in_its_name(folder, tmp_path, monkeypatch):
    monkeypatch.setattr("opinionkit.store.runs._COPIED_BYTES", 0)
    odd, _ = (shutil.copytree(folder, tmp_path / it) for it in ("a\\b*", "a\\bc"))

    assert opinionkit.load_run(odd).groups("version") == {"4.1": 16, "4.10": 8}


def test_a_query_reaches_no_file_but_the_runs(flown, tmp_path):
    (tmp_path / "private.csv").write_text("a\n1\n")

    with pytest.raises(OpinionKitError, match="Permission"):
        flown._scope().rows("FROM read_csv($path)", path=str(tmp_path / "private.csv"))
