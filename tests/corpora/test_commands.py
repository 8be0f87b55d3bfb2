"""`opinionkit corpus`, and the reading flags on the commands that use a model."""

import json

import pytest

from opinionkit_corpora import read_documents

ASSESSORS = [
    "--format",
    "assessors",
    "--reader-option",
    "polarity=polarity_a,polarity_b,polarity_c",
]


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("news.sgml", {"format": "trec", "documents": 4, "empty_texts": 1}),
        ("topics.txt", {"format": "trec-topics", "topics": 2}),
        ("qrels.txt", {"format": "qrels", "judgements": 4, "grades": {"0": 2, "1": 1, "2": 1}}),
        ("export.json", {"ratings": {"2": 1, "5": 1}, "first_date": "2024-05-22", "skipped": 0}),
    ],
)
def test_info_counts(cli, formats, name, expected):
    summary = json.loads(cli("corpus", "info", formats / name, "--json").stdout)
    assert {key: summary[key] for key in expected} == expected


def test_info_shows_the_columns_and_what_was_skipped(cli, save):
    path = save("a.csv", "[bold]Body\x1b[0m,Stars\nGood,5\nOdd,lots\n")
    done = cli("corpus", "info", path, "--skip-bad", "--column", "text=1")
    assert done.returncode == 0
    assert "[bold]Body\\x1b[0m" in done.stdout
    assert "'lots'" in done.stdout
    assert "skipped: 1" in done.stderr


def test_validation_lists_breaches_and_fails(cli, save, samples):
    assert cli("corpus", "info", "--validate", samples / "annotators").returncode == 0
    path = save("a.sgml", "<OPINION_SEG>A\n<SENTIMENT_KW>B</SENTIMENT_KW>")
    done = cli("corpus", "info", "--validate", "--json", path)
    assert done.returncode == 1
    assert [breach["line"] for breach in json.loads(done.stdout)["breaches"]] == [1, 2]


def test_convert_passes_every_table_flag_on_and_reads_a_pipe(cli):
    flags = ["--column", "text=Said", "--scale", "0-4", "--date-order", "dmy"]
    done = cli("corpus", "convert", "-", *flags, stdin="Said;Stars;Date\nGood;3;01/02/2024\n")
    assert lines(done.stdout) == [
        {"id": "stdin:1", "text": "Good", "rating": 4, "date": "2024-02-01"}
    ]


def test_predict_says_what_it_read_and_never_joins_columns_into_a_sentence(cli, save, run_folder):
    path = save("a.csv", "Up,Down,Town\nwarm bread,a cold room,Ely\n")
    flags = ["--column", "text=Up", "--column", "text=Down", "--model", run_folder]
    done = cli("predict", path, *flags)
    assert [result["text"] for result in lines(done.stdout)] == ["warm bread", "a cold room"]
    assert "text from 'Up + Down'; metadata: 'Town'" in done.stderr


def test_convert_joins_topics_and_judgements(cli, formats):
    flags = ["--topics", formats / "topics.txt", "--judgements", formats / "qrels.txt"]
    first, *_ = lines(cli("corpus", "convert", formats / "news.sgml", *flags).stdout)
    assert (first["query"], first["grade"]) == ("Ferry fares rise", 1)


@pytest.mark.parametrize(
    ("name", "format"), [("a.jsonl", "jsonl"), ("a.CSV.gz", "csv"), ("a.xml", "trec")]
)
def test_the_outputs_name_chooses_its_format(cli, formats, tmp_path, name, format):
    cli("corpus", "convert", formats / "reviews.csv", "-o", tmp_path / name)
    copy = read_documents(tmp_path / name, format)
    assert list(copy) == list(read_documents(formats / "reviews.csv"))


@pytest.mark.parametrize("given", ["a.csv", ".", "*.csv"])
def test_an_input_is_never_overwritten(cli, save, tmp_path, given):
    path = save("a.csv", "text\nGood\n")
    done = cli("corpus", "convert", tmp_path / given, "-o", path)
    assert (done.returncode, path.read_text()) == (1, "text\nGood\n")
    assert "also an input" in done.stderr


def test_a_fault_is_one_message_and_leaves_no_output(cli, save, tmp_path):
    path = save("a.csv", "text,rating\nGood,5\nOdd,lots\n")
    done = cli("corpus", "convert", path, "-o", tmp_path / "out.jsonl")
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [path])
    [_, message] = done.stderr.splitlines()
    assert message.startswith(f"Error: {path}, line 3: 'lots'")


def test_agree_takes_files_or_their_folder(cli, samples):
    folder = samples / "annotators"
    tables = cli("corpus", "agree", *sorted(folder.iterdir())).stdout
    assert "a vs b 66.67% 80.00% 100.00%" in " ".join(tables.split())
    assert cli("corpus", "agree", folder).stdout == tables
    strict = json.loads(cli("corpus", "agree", folder, "--strict", "--json").stdout)
    assert strict["sentence"]["dropped"] == 2


def test_agree_and_gold_take_a_table_of_assessors(cli, formats):
    path = formats / "assessors.csv"
    levels = json.loads(cli("corpus", "agree", path, *ASSESSORS, "--json").stdout)
    assert levels["sentence"]["all_agree"] == pytest.approx(1 / 3)
    gold = lines(cli("corpus", "gold", path, *ASSESSORS).stdout)
    polarities = [sentence["polarity"] for document in gold for sentence in document["sentences"]]
    assert polarities == ["other", "negative", "positive"]


def test_every_reader_feeds_predict(cli, formats, run_folder):
    results = lines(cli("predict", formats, "--model", run_folder).stdout)
    documents = [document for document in read_documents(formats) if document.text]
    openings = [result for result in results if result["index"] == 0]
    for document, opening in zip(documents, openings, strict=True):
        assert (opening["document"], opening["text"]) == (
            document.id,
            document.text[: opening["end"]],
        )
