"""Opinions, themes and requests as the default preset finds them, and the themes file."""

import json
import pickle
import shutil
import tomllib
from pathlib import Path

import pytest

import opinionkit
from opinionkit import ConfigError, Document, OpinionKitError

STAYS = [
    (1, "The room was dirty."),
    (1, "The carpet was filthy."),
    (2, "The wifi was slow."),
    (2, "The internet was terrible."),
    (1, "It is overpriced."),
    (1, "The staff were rude."),
    (1, "The bed bugs were disgusting."),
    (3, "Please add a gym."),
    (5, "The staff were friendly."),
    (5, "The breakfast was delicious."),
    (5, "I love this hotel."),
]


@pytest.fixture(scope="module")
def stays():
    return [Document(str(n), text, stars) for n, (stars, text) in enumerate(STAYS * 3)]


@pytest.fixture(scope="module")
def saved(stays, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stays") / "run"
    opinionkit.fit(stays).save(folder)
    return folder


@pytest.fixture
def folder(saved, tmp_path):
    return shutil.copytree(saved, tmp_path / "run")


def theme_by_text(sentences):
    return {it.text: it.opinions[0].theme for it in sentences if it.opinions}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_each_target_has_its_own_side_and_offsets_in_the_document(cli):
    text = "It came today. Great screen, but the battery is poor. It is overpriced."
    _, mixed, implied = map(json.loads, cli("predict", "--text", text).stdout.splitlines())

    found = [
        (it["term"], text[it["start"] : it["end"]], it["polarity"]) for it in mixed["opinions"]
    ]
    assert found == [("screen", "screen", "positive"), ("battery", "battery", "negative")]
    [opinion] = implied["opinions"]
    assert opinion.pop("rating") < 0
    nowhere = dict.fromkeys(["term", "start", "end"])
    assert opinion == nowhere | {"polarity": "negative", "theme": "price"}


def test_a_result_keeps_its_opinions_when_it_is_copied():
    [result] = opinionkit.load().predict("Please fix the terrible login screen.")
    assert result.request
    assert result.opinions
    for copy in (pickle.loads(pickle.dumps(result)), result._replace(index=0)):
        assert (len(copy), copy.to_json()) == (10, result.to_json())


def test_opinions_are_grouped_by_meaning(saved):
    themes = theme_by_text(opinionkit.load_run(saved).sentences())
    assert themes["The room was dirty."] == themes["The carpet was filthy."] == "cleanliness"
    assert themes["The wifi was slow."] == themes["The internet was terrible."] is not None
    assert themes["I love this hotel."] == "overall"


def test_a_theme_opens_into_its_complaints_and_a_quote_shows_its_opinion(saved):
    dirt = opinionkit.load_run(saved).about("hygiene").criticised
    assert dirt.aspect == "cleanliness"
    assert {"room", "carpet"} <= {it.name for it in dirt.specifics if it.reviews == 3}
    marked = {(it.text[slice(*it.span)], it.text[slice(*it.phrase)]) for it in dirt.examples}
    assert {("room", "dirty"), ("carpet", "filthy")} <= marked


def test_a_question_finds_what_is_no_theme(saved):
    answer = opinionkit.load_run(saved).about("What do people say about the carpets?")
    assert [quote.text for quote in answer.criticised.examples] == ["The carpet was filthy."]


def test_requests_are_listed_by_theme(cli, saved):
    [wanted] = opinionkit.load_run(saved).summarize().requested
    assert (wanted.reviews, wanted.examples[0].text) == (3, "Please add a gym.")
    assert "Please add a gym." in cli("summarize", saved).stdout.partition("Requested")[2]


def test_a_runs_model_files_new_text_as_the_run_did(saved, stays):
    run = opinionkit.load_run(saved)
    assert theme_by_text(opinionkit.load(saved).predict(stays)) == theme_by_text(run.sentences())


def test_a_name_is_enough_and_what_fits_none_gets_none(cli, stays, tmp_path):
    file = tmp_path / "mine.toml"
    file.write_bytes(b'\xef\xbb\xbf[Hygiene]\r\n["Wi-Fi & internet"]\r\n')
    texts = ["The room was dirty.", "The wifi was slow.", "The staff were rude."]

    themes = theme_by_text(opinionkit.fit(stays, themes=file).sentences())
    lines = cli("predict", "--themes", file, "--text", " ".join(texts)).stdout.splitlines()

    expected = ["Hygiene", "Wi-Fi & internet", None]
    assert [themes[text] for text in texts] == expected
    assert [json.loads(line)["opinions"][0]["theme"] for line in lines] == expected


def test_an_unedited_file_changes_nothing(cli, folder, tmp_path):
    before = contents(folder)
    assert cli("themes", folder, "--output", tmp_path / "themes.toml").returncode == 0
    assert cli("themes", folder, "--apply", tmp_path / "themes.toml").returncode == 0
    for name in ("sentences.jsonl", "report.html"):
        assert (folder / name).read_bytes() == before[folder / name]


def test_themes_are_renamed_merged_and_added_without_rating_again(cli, folder, monkeypatch):
    file = folder / "themes.toml"
    cli("themes", folder, "--output", file)
    tables = tomllib.loads(file.read_text("utf-8"))
    merged = json.dumps(tables["cleanliness"]["examples"] + tables["staff"]["examples"])
    file.write_text(f'[People]\nexamples = {merged}\n[pests]\nexamples = ["bed bugs"]\n[sailing]')
    ratings = [it.rating for it in opinionkit.load_run(folder).sentences()]

    with monkeypatch.context() as patch:
        patch.delattr("opinionkit_plugins.experts.encoder.Encoder.read")
        done = cli("themes", folder, "--apply", file, "--json")

    assert [it["criticised"] for it in json.loads(done.stdout)] == [9, 3, 0]
    assert "No opinion fits sailing" in done.stderr
    assert [it.rating for it in opinionkit.load_run(folder).sentences()] == ratings
    assert all("People" in (folder / it).read_text() for it in ("sentences.jsonl", "report.html"))
    assert opinionkit.load(folder).predict("The room was dirty.")[0].opinions[0].theme == "People"
    assert file.exists()


def test_a_failure_to_regroup_leaves_the_run_as_it_was(cli, folder, tmp_path, monkeypatch):
    def fail(*_, **__):
        raise OSError(28, "No space left on device")

    (tmp_path / "mine.toml").write_text("[noise]")
    before = contents(folder)
    monkeypatch.setattr("opinionkit.store.runs.save_model", fail)

    assert cli("themes", folder, "--apply", tmp_path / "mine.toml").returncode == 1
    assert contents(folder) == before


def test_an_edited_file_is_never_replaced(cli, saved, tmp_path):
    (tmp_path / "mine.toml").write_text("[noise]")
    assert "somebody's work" in cli("themes", saved, "--output", tmp_path / "mine.toml").stderr
    assert (tmp_path / "mine.toml").read_text() == "[noise]"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has 0 themes"),
        ("[room size]", r'line 1.*\["room size"\]'),
        ("[noise]\n[noise]", "line 2"),
        ("[noise]\nexample = []", r"toml:2: .*unknown key 'example'.*examples"),
        ("[a]\n[noise]\nexamples = [1]", r"toml:3: noise.examples: give a list"),
        ("noise = 1", "toml:1: noise: this is no theme"),
        ('[" "]', "needs a word"),
        ("[a]\nexamples = " + "[" * 5000, "Begin each theme"),
    ],
    ids=range(8),
)
def test_a_wrong_file_is_refused_before_any_work(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(ConfigError, match=message):
        opinionkit.fit("no such file.csv", themes=tmp_path / "mine.toml")


def test_a_run_of_format_1_says_that_it_has_no_themes():
    run = opinionkit.load_run(Path(__file__).parents[2] / "released/v0_1_0/runs/paper")
    with pytest.raises(OpinionKitError, match="Repeat the run"):
        run.themes()


@pytest.mark.parametrize("label", ["positive", "other"])
def test_a_sentence_that_a_sheet_turned_is_no_complaint(stays, tmp_path, label):
    rows = [f"{it.id},0,{it.text},{label}" for it in stays if "carpet" in it.text]
    (tmp_path / "sheet.csv").write_text("\n".join(["document,index,text,polarity", *rows]))

    summary = opinionkit.fit(stays, labels=tmp_path / "sheet.csv").summarize(examples=10)

    quoted = [quote.text for it in summary.criticised for quote in it.examples]
    assert "The room was dirty." in quoted
    assert "The carpet was filthy." not in quoted
