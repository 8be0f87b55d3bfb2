import csv
import gzip
import json

import openpyxl
import pyarrow.parquet
import pytest
from openpyxl.utils.escape import unescape

from opinionkit import OpinionKitError
from opinionkit.base import table_files
from opinionkit.base.table_files import write_table
from opinionkit_corpora.output import without_apostrophe

SUFFIXES = [".jsonl", ".csv", ".tsv", ".xlsx", ".parquet", ".CSV.gz"]
TEXTS = ["=1+1", "@SUM(A1)", "-2 stars", "#N/A", "007", 'a,"b"\n\tc', "\x1b[2J 好 😀", "_x0041_"]


def read(path):
    if path.suffix == ".parquet":
        return pyarrow.parquet.read_table(path).to_pylist()
    if path.suffix == ".xlsx":
        names, *rows = openpyxl.load_workbook(path).active.iter_rows()
        assert {cell.data_type for row in rows for cell in row} <= {"s", "n", "b"}
        return [
            {
                name.value: unescape(cell.value) if cell.data_type == "s" else cell.value
                for name, cell in zip(names, row, strict=True)
            }
            for row in rows
        ]
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", newline="") as file:
        if path.suffix == ".jsonl":
            return [json.loads(line) for line in file]
        rows = list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))
    assert not any(cell.startswith(("=", "@")) for row in rows for cell in row.values())
    return [{name: without_apostrophe(cell) for name, cell in row.items()} for row in rows]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_text_stays_text_and_a_nested_value_becomes_json(tmp_path, suffix):
    nested = [{"term": "lid", "start": None}]
    path = tmp_path / f"rows{suffix}"

    write_table(({"text": text, "rating": -1.5, "opinions": nested} for text in TEXTS), path)

    rows = read(path)
    assert [row["text"] for row in rows] == TEXTS
    assert rows[0]["rating"] == ("-1.5" if "sv" in suffix.lower() else -1.5)
    assert rows[0]["opinions"] == (nested if suffix == ".jsonl" else json.dumps(nested))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_predict_writes_what_it_prints_in_the_format_of_the_suffix(cli, tmp_path, suffix):
    arguments = "predict", "--text", "=Great kettle \udc80. Awful lid."
    printed = [json.loads(line) for line in cli(*arguments).stdout.splitlines()]

    assert cli(*arguments, "--output", tmp_path / f"o{suffix}").returncode == 0

    first, second = read(tmp_path / f"o{suffix}")
    assert list(first) == list(printed[0])
    assert first["text"].startswith("=Great kettle")
    assert (second["polarity"], float(second["rating"])) == ("negative", printed[1]["rating"])


def test_a_columns_type_may_show_late(tmp_path, monkeypatch):
    monkeypatch.setattr(table_files, "_BATCH", 1)
    rows = [{"term": None, "rating": 1}, {"term": "lid", "rating": 0.5}]

    write_table(rows, tmp_path / "rows.parquet")

    assert read(tmp_path / "rows.parquet") == rows


def test_a_table_with_no_rows_has_its_columns(tmp_path):
    write_table([], tmp_path / "rows.csv", ["a", "b"])
    write_table([], tmp_path / "rows.parquet", ["a", "b"])

    assert (tmp_path / "rows.csv").read_text() == "a,b\n"
    assert pyarrow.parquet.read_table(tmp_path / "rows.parquet").column_names == ["a", "b"]


def test_an_unknown_suffix_gets_json_lines_and_a_warning(tmp_path, caplog):
    write_table([{"a": 1}], tmp_path / "rows.out")

    assert (tmp_path / "rows.out").read_text() == '{"a": 1}\n'
    assert "is written as .jsonl" in caplog.text


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_failure_half_way_leaves_the_earlier_file(tmp_path, suffix):
    def rows():
        yield from [{"a": 1}] * 3
        raise OpinionKitError("a bad record")

    path = tmp_path / f"rows{suffix}"
    path.write_text("earlier")

    with pytest.raises(OpinionKitError, match="a bad record"):
        write_table(rows(), path)

    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "earlier")


@pytest.mark.parametrize(
    ("name", "texts", "message"),
    [
        ("rows.xlsx", ["a" * 32_768], "row 1 has more than 32,767 characters"),
        ("rows.xlsx", ["a"] * 4, "more than 3 rows"),
        ("rows.xlsx.gz", ["a"], "compressed already"),
    ],
)
def test_what_a_workbook_cannot_hold_is_refused(tmp_path, monkeypatch, name, texts, message):
    monkeypatch.setattr(table_files, "_MAX_SHEET_ROWS", 3)

    with pytest.raises(OpinionKitError, match=message):
        write_table([{"text": text} for text in texts], tmp_path / name)

    assert list(tmp_path.iterdir()) == []


def test_results_have_the_same_columns_with_no_rows(cli, tmp_path):
    for name, text in (("none", " "), ("one", "Good.")):
        (tmp_path / "in.jsonl").write_text(json.dumps({"text": text}))
        cli(
            "predict",
            tmp_path / "in.jsonl",
            "--preset",
            "fast",
            "--output",
            tmp_path / f"{name}.csv",
        )

    (header,) = (tmp_path / "none.csv").read_text().splitlines()
    assert header == (tmp_path / "one.csv").read_text().splitlines()[0]
