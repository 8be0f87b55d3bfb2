"""`label` writes a sheet, and `run --labels` learns from it."""

import csv
import json
import logging

import openpyxl
import pytest

import opinionkit
from opinionkit import Document, OpinionKitError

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
        (lambda row: [row | {"polarity": "4/5"}], "a number for a polarity"),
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


ODD = [
    Document("007", "=1+1 is what it shows.", 2),
    Document("7", "=1+1 is what it shows.", 4),
    Document("1e5", "=)", 3),
    Document("twice", "It came on Monday.", 3),
    Document("twice", "It has a lid.", 3),
    Document("=id", "- It is grey.", 3),
]


def answer_all(path):
    """Turn every prediction as the file's own program would, and return the rows."""
    if path.suffix == ".xlsx":
        book = openpyxl.load_workbook(path)
        for *_, polarity, predicted in book.active.iter_rows(min_row=2):
            polarity.value = TURNED[predicted.value]
        book.save(path)
        names, *lines = book.active.values
        return [dict(zip(names, it, strict=True)) for it in lines]
    is_csv = path.suffix == ".csv"
    rows = read(path) if is_csv else map(json.loads, path.read_text().splitlines())
    rows = [it | {"polarity": TURNED[it["predicted"]]} for it in rows]
    if is_csv:
        write(path, rows)
    else:
        path.write_text("".join(json.dumps(it) + "\n" for it in rows))
    return rows


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl"])
def test_odd_ids_and_texts_come_back_quietly_in_every_format(suffix, tmp_path, caplog):
    path = tmp_path / f"sheet{suffix}"
    assert opinionkit.fit(ODD).label(path) == 5
    rows = answer_all(path)
    caplog.set_level(logging.INFO)

    run = opinionkit.fit(ODD, labels=path)

    sure = {
        (it.document, it.text): it.polarity
        for it in run.sentences()
        if max(it.p_positive, it.p_other, it.p_negative) == 1
    }
    assert sure == {
        (it["document"].lstrip("'"), it["text"].lstrip("'")): it["polarity"] for it in rows
    }
    assert path.name not in caplog.text


@pytest.mark.parametrize(
    ("written", "saved", "twin"),
    [("007", "7", "008"), ("1e5", "1.00E+05", "1e6"), ("1-2", "02-Jan", None)],
)
def test_an_id_that_a_spreadsheet_changed_still_finds_its_review(written, saved, twin, tmp_path):
    reviews = [Document(it, "It is superb.", 5) for it in (twin, written) if it]
    row = {"document": saved, "index": 0, "text": "It is superb.", "polarity": "negative"}

    found = polarities(opinionkit.fit(reviews, labels=write(tmp_path / "a.csv", [row])))

    assert [key for key in found if found[key] == "negative"] == [(written, 0)]


def test_an_id_that_is_lost_is_refused_where_the_text_cannot_tell(tmp_path):
    reviews = [Document(it, "It is superb.", 5) for it in ("1-2", "1-3")]
    row = {"document": "02-Jan", "text": "It is superb.", "polarity": "negative"}

    with pytest.raises(OpinionKitError, match="in several reviews"):
        opinionkit.fit(reviews, labels=write(tmp_path / "a.csv", [row]))


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_the_index_tells_like_sentences_apart_in_every_preset(reviews, tmp_path, preset):
    documents = [opinionkit.Document("a", "Great!!! Great? It broke.", 5), *reviews[:9]]
    rows = [
        {"document": "a", "index": index, "text": text, "polarity": polarity}
        for index, (text, polarity) in enumerate([("Great!!!", "other"), ("Great?", "negative")])
    ]

    after = polarities(opinionkit.fit(documents, preset, labels=write(tmp_path / "a.csv", rows)))

    assert (after["a", 0], after["a", 1]) == ("other", "negative")
