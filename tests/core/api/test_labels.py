"""`label` writes a sheet, and `run --labels` learns from it."""

import csv

import pytest

import opinionkit
from opinionkit import OpinionKitError

TURNED = {"positive": "negative", "negative": "other", "other": "positive"}


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write(path, rows, **dialect):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0], **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


def polarities(run):
    return {(it.document, it.index): it.polarity for it in run.sentences()}


@pytest.fixture(scope="module")
def sheet(sample_run, tmp_path_factory):
    path = tmp_path_factory.mktemp("labels") / "sheet.csv"
    sample_run.label(path, count=12)
    return read(path)


def test_the_sheet_has_doubtful_sentences_and_leaves_the_polarity_to_a_person(sheet, sample_run):
    sureness = {it[:2]: max(it[-3:]) for it in sample_run.sentences()}
    chosen = [sureness[row["document"], int(row["index"])] for row in sheet]

    assert list(sheet[0]) == ["document", "index", "text", "polarity", "predicted"]
    assert {row["polarity"] for row in sheet} == {""}
    assert len({row["document"] for row in sheet}) == 12
    assert max(chosen) < sorted(sureness.values())[len(sureness) // 4]


@pytest.mark.parametrize("one_way", [False, True])
def test_corrections_are_taken_and_leave_the_rest_nearly_alone(
    sheet, sample_run, reviews, tmp_path, one_way
):
    rows = [it | {"polarity": "positive" if one_way else TURNED[it["predicted"]]} for it in sheet]

    before, after = (
        polarities(sample_run),
        polarities(opinionkit.fit(reviews, labels=write(tmp_path / "a.csv", rows))),
    )

    for row in rows:
        assert after.pop((row["document"], int(row["index"]))) == row["polarity"]
    assert sum(before[key] != after[key] for key in after) <= 0.02 * len(after)


def test_a_sheet_may_be_saved_as_spreadsheets_and_people_do(sheet, reviews, tmp_path):
    typed = [
        it | {"polarity": word}
        for it, word in zip(sheet, ["Negative ", "NEUTRAL", "pos", ""], strict=False)
    ]
    path = write(
        tmp_path / "a.csv",
        [{k.title(): v for k, v in it.items()} for it in typed[::-1]],
        delimiter=";",
    )

    after = polarities(opinionkit.fit(reviews, labels=path))

    found = [after[it["document"], int(it["index"])] for it in typed[:3]]
    assert found == ["negative", "other", "positive"]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda row: [row], "no row has a polarity"),
        (lambda row: [row | {"polarity": "other", "text": "Never said."}], "is not in the reviews"),
        (lambda row: [row | {"polarity": it} for it in ("positive", "other")], "two polarities"),
    ],
)
def test_a_sheet_that_cannot_be_followed_is_refused(sheet, reviews, tmp_path, edit, message):
    with pytest.raises(OpinionKitError, match=message):
        opinionkit.fit(reviews, labels=write(tmp_path / "a.csv", edit(sheet[0])))


def test_the_commands_go_through_excel_and_never_overwrite_a_sheet(
    cli, run_folder, samples, tmp_path
):
    import openpyxl

    path = tmp_path / "sheet.xlsx"
    assert cli("label", run_folder, "--count", 3, "--output", path).returncode == 0
    book = openpyxl.load_workbook(path)
    document, index, _, polarity, predicted = book.active[2]
    polarity.value = TURNED[predicted.value]
    book.save(path)

    again = cli("label", run_folder, "--output", path)
    done = cli("run", samples / "reviews.jsonl", "--labels", path, "--out", tmp_path / "run")

    assert "may hold somebody's work" in again.stderr
    assert done.returncode == 0, done.stderr
    assert (
        polarities(opinionkit.load_run(tmp_path / "run"))[document.value, index.value]
        == polarity.value
    )
