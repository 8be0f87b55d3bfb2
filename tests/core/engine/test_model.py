import json
import shutil

import numpy as np
import pytest

import opinionkit
from opinionkit import Document, OpinionKitError
from opinionkit_corpora import read_documents

TEXTS = ["The hinge is flimsy. I love the sound.", Document("rated", "It boils water.", 5)]


@pytest.fixture
def model_folder(run_folder, tmp_path):
    return shutil.copytree(run_folder / "model", tmp_path / "model")


def edit_header(folder, change):
    header = json.loads((folder / "model.json").read_text())
    change(header)
    (folder / "model.json").write_text(json.dumps(header))


@pytest.mark.parametrize("preset", ["paper", "default"])
def test_a_loaded_model_predicts_as_the_fitted_one(samples, tmp_path, preset):
    model = opinionkit.fit([samples / "reviews.jsonl", samples / "gold.jsonl"], preset).model

    model.save(tmp_path / "model")

    assert opinionkit.load(tmp_path / "model").predict(TEXTS) == model.predict(TEXTS)


def test_a_text_is_rated_the_same_alone_and_among_others(sample_run, reviews):
    alone = sample_run.model.predict(reviews[3])

    together = [it for it in sample_run.model.predict(reviews) if it.document == reviews[3].id]

    assert [it.rating for it in together] == pytest.approx([it.rating for it in alone], abs=1e-5)


def test_stars_move_a_prediction_and_gold_labels_do_not(sample_run, samples):
    low, none, high = (Document("1", "It boils water.", stars) for stars in (1, None, 5))
    ratings = [it.rating for it in sample_run.model.predict([low, none, high])]
    assert ratings[0] < ratings[1] < ratings[2]

    gold = next(read_documents(samples / "gold.jsonl"))
    assert sample_run.model.predict(gold) == sample_run.model.predict(
        Document(gold.id, gold.text, gold.rating)
    )


def test_predict_writes_json_lines_for_texts_files_and_standard_input(cli, run_folder, tmp_path):
    review = '{"id": "7", "text": "Superb sound. Awful hinge."}\n'
    (tmp_path / "in.jsonl").write_text(review)
    model = "--model", run_folder

    printed = cli("predict", tmp_path / "in.jsonl", *model).stdout

    rows = [json.loads(line) for line in printed.splitlines()]
    assert [(row["document"], row["polarity"]) for row in rows] == [
        ("7", "positive"),
        ("7", "negative"),
    ]
    assert cli("predict", *model, stdin=review).stdout == printed
    assert cli("predict", tmp_path / "in.jsonl", *model, "--output", tmp_path / "o").stdout == ""
    assert (tmp_path / "o").read_text() == printed
    typed = cli("predict", "--text", "Superb sound. Awful hinge.", *model).stdout
    assert typed == printed.replace('"7"', '"1"')


def test_predict_never_writes_over_its_input(cli, tmp_path):
    source = tmp_path / "in.jsonl"
    source.write_text('{"text": "Good."}\n')

    assert cli("predict", source, "--output", source).returncode == 1
    assert source.read_text() == '{"text": "Good."}\n'


def test_a_folder_that_is_no_model_is_named(tmp_path):
    with pytest.raises(OpinionKitError, match="is not a model"):
        opinionkit.load(tmp_path)


def test_a_newer_format_asks_for_an_upgrade(model_folder):
    edit_header(model_folder, lambda header: header.update(format=99))

    with pytest.raises(OpinionKitError, match="Upgrade opinionkit"):
        opinionkit.load(model_folder)


@pytest.fixture
def classic_folder(planted_folder, tmp_path):
    """The default's experts keep no state."""
    return shutil.copytree(planted_folder / "model", tmp_path / "classic")


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        ("model_folder", "model.json"),
        ("model_folder", "weights.json"),
        ("classic_folder", "experts/socal.json"),
    ],
)
@pytest.mark.parametrize("content", ['{"for', "[1]", '{"socal": {"a": NaN}}'])
def test_a_damaged_model_is_reported(request, folder, name, content):
    model_folder = request.getfixturevalue(folder)
    (model_folder / name).write_text(content)

    with pytest.raises(OpinionKitError, match=r"damaged|failed in restore"):
        opinionkit.load(model_folder).predict("Good.")


def test_a_pickle_in_a_model_is_not_unpickled(classic_folder):
    np.savez(classic_folder / "experts" / "socal.npz", table=np.array([{}], dtype=object))

    with pytest.raises(OpinionKitError, match="allow_pickle"):
        opinionkit.load(classic_folder)


@pytest.mark.parametrize("pipeline", ["this", "some/folder"])
def test_a_model_cannot_name_code_as_its_pipeline(model_folder, pipeline):
    edit_header(model_folder, lambda header: header["config"]["analysis"].update(pipeline=pipeline))

    with pytest.raises(OpinionKitError, match="--pipeline"):
        opinionkit.load(model_folder)
