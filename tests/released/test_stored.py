"""What 0.1.0 stored opens whole, and gives the results that it gave then."""

import json
import tomllib
from importlib.util import find_spec
from pathlib import Path

import pytest
import spacy

import opinionkit
from opinionkit_corpora import read_documents, to_native

EXTRAS = {"chinese": "spacy_pkuseg", "embeddings": "usearch", "neural": "transformers"}
REPEATABLE = ["default", "default-annotated", "paper", "paper-annotated", "chinese", "plugins"]
RUNS = [*REPEATABLE, "embeddings", "neural"]


def need_extra(name):
    if name in EXTRAS and not find_spec(EXTRAS[name]):
        pytest.skip(f"needs the {name} extra")


def plugins(name):
    return ["plugins/acme.py"] if name == "plugins" else []


def tolerance(name):
    """Pretrained networks round differently on different processors."""
    return 2e-3 if name in ("embeddings", "neural") else 1e-4


def rows(sentences):
    return [json.loads(sentence.to_json()) for sentence in sentences]


def new_texts(name):
    return list(read_documents(f"inputs/new{'-zh' * (name == 'chinese')}.jsonl"))


def toml(path):
    return tomllib.loads(Path(path).read_text("utf-8"))


@pytest.mark.parametrize("name", RUNS)
def test_a_run_opens_whole(name, json_lines, assert_holds):
    folder = Path("runs", name)
    record = json.loads((folder / "run.json").read_text("utf-8"))
    del record["format"]

    run = opinionkit.load_run(folder)

    assert_holds(rows(run.sentences()), json_lines(folder / "sentences.jsonl"), 1e-6)
    assert_holds([to_native(it) for it in run.documents], json_lines(folder / "documents.jsonl"))
    assert_holds(run.record, record)
    assert_holds(tomllib.loads(run.config.to_toml()), toml(folder / "config.toml"))


@pytest.mark.parametrize("name", [*RUNS, "general"])
def test_a_model_gives_its_results_also_once_saved_again(name, json_lines, assert_holds, tmp_path):
    need_extra(name)
    recorded = json_lines(f"results/{name}.jsonl")
    folder = "models/general" if name == "general" else f"runs/{name}/model"

    model = opinionkit.load(folder, plugins=plugins(name))
    assert_holds(rows(model.predict(new_texts(name))), recorded, tolerance(name))

    model.save(tmp_path / "model")
    again = opinionkit.load(tmp_path / "model", plugins=plugins(name))
    assert_holds(rows(again.predict(new_texts(name))), recorded, tolerance(name))


@pytest.mark.parametrize("name", ["default", "paper", "plugins"])
def test_a_run_can_be_saved_again(name, json_lines, assert_holds, tmp_path):
    run = opinionkit.load_run(f"runs/{name}", plugins=plugins(name))

    run.save(tmp_path / "run")

    again = opinionkit.load_run(tmp_path / "run")
    assert_holds(rows(again.sentences()), json_lines(f"runs/{name}/sentences.jsonl"), 1e-6)
    assert again.summarize() == run.summarize()


@pytest.mark.parametrize("name", REPEATABLE)
def test_the_config_of_a_run_repeats_it(name, json_lines, assert_holds):
    need_extra(name)

    run = opinionkit.fit(config=f"runs/{name}/config.toml", plugins=plugins(name))

    assert_holds(rows(run.sentences()), json_lines(f"runs/{name}/sentences.jsonl"))
    assert_holds(rows(run.model.predict(new_texts(name))), json_lines(f"results/{name}.jsonl"))


@pytest.mark.parametrize("name", ["default", "paper", "chinese", "embeddings", "neural"])
def test_a_template_means_what_the_filled_preset_meant(name, assert_holds):
    filled = toml(f"runs/{name}/config.toml")
    del filled["corpora"]

    template = opinionkit.load_config(f"configs/template-{name}.toml")

    assert_holds(tomllib.loads(template.to_toml()), filled)
    repeated = opinionkit.load_config(f"runs/{name}/config.toml")
    for section in ("experts", "labels", "similarities"):
        assert getattr(template, section) == getattr(repeated, section)
        enabled = {key for key, table in getattr(template, section).items() if table.enabled}
        assert enabled == set(filled.get(section, ()))


def test_a_fit_starts_from_a_stored_model(json_lines, assert_holds):
    start = {"model.start_from": "models/general"}

    run = opinionkit.fit(config="runs/default/config.toml", overrides=start)

    assert_holds(rows(run.sentences()), json_lines("runs/default/sentences.jsonl"))


def test_a_saved_spacy_pipeline_gives_its_results(json_lines):
    first = new_texts("default")[0]
    recorded = [it for it in json_lines("results/default.jsonl") if it["document"] == first.id]

    doc = spacy.load("models/spacy")(first.text)

    expected = pytest.approx([it["rating"] for it in recorded], abs=1e-4)
    assert [sentence._.rating for sentence in doc.sents] == expected
