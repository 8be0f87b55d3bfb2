import gzip
import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

import opinionkit
from opinionkit import Document, Expert, OpinionKitError, Phrase
from opinionkit_corpora import read_documents

FIELDS = ["document", "index", "start", "end", "text", "rating", "polarity"]
SHARES = ["p_positive", "p_other", "p_negative"]


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def write_reviews(path, *reviews):
    path.write_text("".join(json.dumps(review) + "\n" for review in reviews))
    return path


def test_the_run_folder_holds_every_sentence_in_input_order(run_folder, reviews):
    rows = lines(run_folder / "sentences.jsonl")
    texts = {review.id: review.text for review in reviews}

    assert [row["document"] for row in rows if row["index"] == 0] == list(texts)
    for row in rows:
        assert list(row) == [*FIELDS, *SHARES, "language", "request", "opinions"]
        assert texts[row["document"]][row["start"] : row["end"]] == row["text"]
        assert -2 <= row["rating"] <= 2
        assert sum(row[share] for share in SHARES) == pytest.approx(1, abs=1e-5)
        assert f"p_{row['polarity']}" == max(SHARES, key=row.get)


def test_a_stored_run_opens_as_it_was(run_folder, sample_run):
    stored = opinionkit.load_run(run_folder)

    assert list(stored.by_document()) == list(sample_run.by_document())
    assert stored.config.to_toml() == sample_run.config.to_toml()
    assert stored.record["input_sha256"] == sample_run.record["input_sha256"]


@pytest.mark.parametrize("preset", ["paper", "default"])
def test_a_runs_config_repeats_it_byte_for_byte_in_another_process(cli, samples, tmp_path, preset):
    first, second = tmp_path / "first", tmp_path / "second"
    assert cli("run", samples / "reviews.jsonl", "--preset", preset, "--out", first).returncode == 0

    command = ["-m", "opinionkit", "run", "--config", first / "config.toml", "--out", second]
    subprocess.run([sys.executable, *command], check=True, env=os.environ | {"PYTHONHASHSEED": "7"})

    for name in ("sentences.jsonl", "config.toml", "model/weights.json"):
        assert (first / name).read_bytes() == (second / name).read_bytes()


@pytest.mark.parametrize("preset", ["paper", "default"])
def test_the_sample_gold_is_mostly_right_without_its_labels(samples, reviews, preset):
    gold = list(read_documents(samples / "gold.jsonl"))
    hidden = [
        replace(it, sentences=tuple(replace(span, polarity=None) for span in it.sentences))
        for it in gold
    ]

    found = opinionkit.fit(hidden, preset, train=reviews).sentences()

    truth = [span.polarity for document in gold for span in document.sentences]
    right = sum(it.polarity == polarity for it, polarity in zip(found, truth, strict=True))
    # Giving each sentence its review's polarity gets 53 of the 91 right.
    assert right >= 60


@pytest.mark.parametrize("preset", ["paper", "default"])
def test_a_run_follows_annotations_where_the_corpus_has_them(samples, reviews, preset):
    gold = list(read_documents(samples / "gold.jsonl"))

    found = opinionkit.fit(gold, preset, train=reviews).sentences()

    truth = [span.polarity for document in gold for span in document.sentences]
    assert sum(it.polarity != polarity for it, polarity in zip(found, truth, strict=True)) <= 3


def test_a_gzipped_table_gives_the_same_result(cli, reviews, run_folder, tmp_path):
    quoted = ((it.id, it.rating, it.text.replace('"', '""')) for it in reviews)
    table = "Id;Stars;Review\n" + "".join('{};{};"{}"\n'.format(*row) for row in quoted)
    (tmp_path / "in.csv.gz").write_bytes(gzip.compress(table.encode()))

    assert cli("run", tmp_path / "in.csv.gz", "--out", tmp_path / "run").returncode == 0

    assert lines(tmp_path / "run" / "sentences.jsonl") == lines(run_folder / "sentences.jsonl")


def test_unrated_empty_and_repeated_reviews_may_be_mixed_in(reviews):
    odd = [
        Document("x", "A terrible, useless lid."),
        Document("x", "", 5),
        Document("x", "Superb."),
    ]

    found = list(opinionkit.fit(odd + reviews).by_document())[:3]

    polarities = [[it.polarity for it in sentences] for _, sentences in found]
    assert polarities == [["negative"], [], ["positive"]]


class Silent(Expert):
    name = "silent"

    def phrases(self, sentence):
        return ()


STARS_ONLY = {
    "extends": "none",
    "labels": {"stars": {"plugin": "rating", "source": "document"}},
    "model": {"bigrams": False, "feature_variance": 1, "rating_variance": 1e9},
}


def test_with_no_expert_firing_the_stars_decide():
    documents = [Document("a", "One. Two.", 5), Document("b", "Three.", 1), Document("c", "Four.")]

    run = opinionkit.fit(documents, STARS_ONLY, plugins=[Silent()])

    assert [it.rating for it in run.sentences()] == [1, 1, -1, 0]


class Everything(Expert):
    name = "everything"

    def phrases(self, sentence):
        yield Phrase(sentence, features={"constant": 1.0})


@pytest.mark.parametrize(("balance", "expected"), [(True, 0.0), (False, 1.2)])
def test_skewed_stars_are_weighted_to_count_the_same(balance, expected):
    documents = [Document("a", "Up.", 5)] * 8 + [Document("b", "Down.", 1)] * 2
    overrides = {"model.balance": balance, "model.sparsity": 0, "model.tolerance": 1e-7}

    run = opinionkit.fit(documents, STARS_ONLY, overrides=overrides, plugins=[Everything()])

    assert run.model.predict("Anything.")[0].rating == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("rows", "preset", "message"),
    [
        ([], "default", "in.jsonl"),
        (
            [{"text": " ", "rating": 1}, {"text": "", "rating": 5}],
            "default",
            "every review is empty",
        ),
        ([{"text": "Good."}, {"text": "Bad."}], "paper", "No review has a rating"),
    ],
)
def test_nothing_to_learn_from_is_one_message_and_no_folder(cli, tmp_path, rows, preset, message):
    source = write_reviews(tmp_path / "in.jsonl", *rows)

    result = cli("run", source, "--preset", preset, "--out", tmp_path / "run")

    assert result.returncode == 1
    assert message in result.stderr
    assert list(tmp_path.iterdir()) == [source]


@pytest.mark.parametrize("preset", ["paper", "default"])
@pytest.mark.parametrize("stars", [1, 3, 5])
def test_one_star_value_gives_a_result_and_a_warning(caplog, preset, stars):
    run = opinionkit.fit([Document("1", "The lid is excellent. The cord is awful.", stars)], preset)

    praise, complaint = run.sentences()
    assert praise.rating > complaint.rating
    assert "same rating" in caplog.text


def test_without_ratings_the_general_model_decides(caplog):
    run = opinionkit.fit([Document("1", "The lid is excellent."), Document("2", "It is awful.")])

    assert [it.polarity for it in run.sentences()] == ["positive", "negative"]
    assert "No review has a rating" in caplog.text


def test_an_earlier_run_is_replaced_only_when_asked(cli, run_folder, tmp_path):
    folder = shutil.copytree(run_folder, tmp_path / "run")
    rows = {"text": "Good.", "rating": 5}, {"text": "Bad.", "rating": 1}
    source = write_reviews(tmp_path / "in.jsonl", *rows)

    assert "--overwrite" in cli("run", source, "--out", folder).stderr
    inside = cli("run", folder / "sentences.jsonl", "--out", folder, "--overwrite")
    assert inside.returncode == 1
    assert lines(folder / "sentences.jsonl") == lines(run_folder / "sentences.jsonl")

    assert cli("run", source, "--out", folder, "--overwrite").returncode == 0
    assert len(lines(folder / "sentences.jsonl")) == 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "run"]


def test_a_folder_of_other_things_is_never_replaced(sample_run, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")

    with pytest.raises(OpinionKitError, match="never replaced"):
        sample_run.save(tmp_path, overwrite=True)

    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_review_cannot_steer_the_terminal(cli, tmp_path):
    text = "[bold]The lid is terrible \x1b[2J."
    source = write_reviews(
        tmp_path / "in.jsonl", {"text": text, "rating": 4}, {"text": text, "rating": 1}
    )

    printed = cli("run", source, "--out", tmp_path / "run").stdout

    assert r"[bold]The lid is terrible \x1b[2J." in printed


def test_a_repeated_complaint_is_shown_once(cli, tmp_path):
    rows = ["The lid is terrible.,4", "The lid is terrible.,4", "THE LID IS TERRIBLE.,4", "Junk.,1"]
    (tmp_path / "in.csv").write_text("\n".join(["text,stars", *rows]))

    shown = cli("run", tmp_path / "in.csv", "--out", tmp_path / "run").stdout

    assert "lid  3 reviews" in shown
    assert shown.lower().count("the lid is terrible") == 1
