"""A run's tables in files, in frames and in a notebook."""

import datetime
import json
import pickle
import sys

import openpyxl
import pandas as pd
import pytest

import opinionkit
from opinionkit import Document, OpinionKitError
from opinionkit.base import table_files

FORMULA = '=HYPERLINK("x") <b>The lid is terrible.</b>'
OWN = {"zip": "007", "version": "4.5", "age": "33", "weight": 1.5, "gift": True, "text": "=1+1"}
REVIEWS = [
    Document("a", f"{FORMULA}\nThe handle is great.", 2, product="Kettle", metadata=OWN),
    Document("b", "Superb sound.", 5, date=datetime.date(2024, 3, 1), metadata={"weight": 2}),
    Document("c", "", metadata={'o"d/d $1': ["x"]}),
    Document("d", "Le couvercle est très fragile et la poignée ne tient pas du tout.", 1),
]
READERS = {
    ".parquet": pd.read_parquet,
    ".xlsx": lambda path: pd.read_excel(path, dtype=object),
    ".csv": lambda path: pd.read_csv(path, dtype={"zip": str}),
    ".jsonl": lambda path: pd.DataFrame(map(json.loads, path.read_text().splitlines())),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "run"
    opinionkit.fit(REVIEWS, "fast", out=path)
    return path


@pytest.fixture(scope="module")
def run(folder):
    return opinionkit.load_run(folder)


def test_the_tables_hold_what_the_results_do_and_join(sample_run):
    results = list(sample_run.sentences())
    sentences, opinions = map(sample_run.to_frame, ("sentences", "opinions"))
    keys, stated = list(results[0]._fields), ["document", "index", *opinionkit.Opinion._fields]

    def rows(frame):
        return frame.astype(object).where(frame.notna(), None).to_numpy().tolist()

    assert rows(sentences[keys]) == [pytest.approx(list(it), abs=2e-6) for it in results]
    assert rows(opinions[stated]) == [
        pytest.approx([it.document, it.index, *each], abs=2e-3)
        for it in results
        for each in it.opinions
    ]
    assert len(opinions.merge(sentences, on=["document", "index"])) == len(opinions)
    documents = sample_run.to_frame("documents")
    assert documents["document"].tolist() == [it.id for it in sample_run.documents]
    assert documents["negative_sentences"].sum() == (sentences["polarity"] == "negative").sum()


def test_own_columns_keep_their_values_and_no_review_is_dropped(run):
    frame = run.to_frame("documents")

    assert frame.loc[0, ["zip", "version", "age", "weight", "gift", "metadata.text"]].tolist() == [
        *("007", "4.5", 33, 1.5, True, "=1+1")
    ]
    assert frame.loc[2, ['o"d/d $1', "sentences"]].tolist() == ['["x"]', 0]
    assert frame["excluded"].fillna("").tolist() == ["", "", "", "language"]
    assert frame.loc[1, "date"] == pd.Timestamp(2024, 3, 1)


@pytest.mark.parametrize("suffix", READERS)
@pytest.mark.parametrize("table", ["documents", "sentences", "opinions"])
def test_each_table_is_written_in_each_format(cli, folder, run, tmp_path, table, suffix):
    path, expected = tmp_path / f"out{suffix}", run.to_frame(table, product="Kettle")

    done = cli("export", folder, "--table", table, "--output", path, "--where", "age=33")

    assert f": {len(expected)} row" in done.stdout
    written = READERS[suffix](path)
    assert list(written) == list(expected)
    assert written["rating"].tolist() == pytest.approx(expected["rating"].tolist())
    assert written.loc[0, ["zip", "age"]].tolist() == ["007", 33]
    assert written.loc[0, "metadata.text"] == "'" * (suffix == ".csv") + "=1+1"
    if suffix == ".xlsx":
        assert "f" not in {
            it.data_type for row in openpyxl.load_workbook(path).active for it in row
        }


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_a_table_with_no_rows_has_its_columns(run, tmp_path, suffix):
    path = tmp_path / f"out{suffix}"

    assert run.export(path, "opinions", where={"id": "c"}) == 0
    assert "theme" in READERS[suffix](path)


@pytest.mark.parametrize(
    ("name", "table", "message"),
    [
        ("out.xlsx", "documents", "4 rows, and so more than 3, which Excel cannot hold"),
        ("out.xls", "documents", "end the name in one of"),
        ("out.csv", "opinion", "opinions"),
    ],
)
def test_a_mistake_is_refused_and_writes_nothing(run, tmp_path, monkeypatch, name, table, message):
    monkeypatch.setattr(table_files, "_MAX_SHEET_ROWS", 3)

    with pytest.raises(OpinionKitError, match=message):
        run.export(tmp_path / name, table)

    assert list(tmp_path.iterdir()) == []


def test_neither_the_input_nor_a_part_of_the_run_is_replaced(cli, tmp_path):
    source, folder = tmp_path / "in.csv", tmp_path / "run"
    source.write_text("text,rating\nSuperb.,5\nAwful.,1\n")
    cli("run", source, "--preset", "fast", "--out", folder)

    assert "is also an input" in cli("export", folder, "--output", source).stderr
    assert "part of a run" in cli("export", folder, "--output", folder / "sentences.jsonl").stderr


@pytest.mark.parametrize("suffix", [*READERS, ".tsv.gz"])
def test_only_an_earlier_export_is_replaced(run, tmp_path, suffix):
    path = tmp_path / f"week{suffix}"
    table_files.write_table([{"text": "Superb.", "review_number": 1}], path)
    for content in (path.read_bytes(), b"PK\x03\x04\xff junk"):
        path.write_bytes(content)
        with pytest.raises(OpinionKitError, match="is not an earlier export"):
            run.export(path)
        assert path.read_bytes() == content

    path.write_bytes(b"")
    run.export(path, "opinions")
    run.export(path, "opinions", where={"id": "c"})  # It has no rows.
    assert run.export(path, "documents") == len(REVIEWS)


def test_half_an_emoji_beside_a_decimal_is_exported():
    review = Document("a", "Superb.", 5, metadata={"weight": 1.5, "name": "Al \ud83d"})

    [row] = opinionkit.fit([review], "fast").to_frame("documents").to_dict("records")

    assert (row["weight"], row["name"]) == (1.5, "Al \ufffd")


def test_each_answer_is_a_frame_and_a_table(sample_run):
    answers = {
        "impact": sample_run.summarize(),
        "product": sample_run.summarize(by="product", top=1),
        "example": sample_run.about("battery"),
        "complaint_share": sample_run.track(),
        "share": sample_run.compare("product"),
        "criticised": sample_run.themes(),
        "opinions": sample_run.model.predict(pd.Series(["Superb sound."])),
    }
    for column, answer in answers.items():
        assert answer.to_frame()[column].notna().any()
        assert answer._repr_html_().count("<tr>") > 1
        assert pickle.loads(pickle.dumps(answer)).to_frame().equals(answer.to_frame())
    first = answers["impact"].criticised[0]
    assert answers["impact"].to_frame().iloc[0, :3].tolist() == [
        *("criticised", first.aspect, first.reviews)
    ]


def test_a_notebook_shows_text_as_text_and_needs_no_pandas(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)

    for shown in (run._repr_html_(), run.model.predict(FORMULA)._repr_html_()):
        assert "&lt;b&gt;" in shown
        assert "<b>" not in shown
    with pytest.raises(OpinionKitError, match="pip install pandas"):
        run.to_frame()
