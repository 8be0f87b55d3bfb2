"""Replacing a run or a model deletes only what opinionkit wrote for it."""

import itertools
import shutil
from pathlib import Path

import pytest

import opinionkit
from opinionkit import Document, OpinionKitError

USERS_OWN = ["notes.txt", ".git/HEAD", "report-kettle.html", "model/a.md", "model/experts/a.json"]


def cheer(sentence):
    return 1.0


@pytest.fixture(scope="module")
def other_run():
    config = {"extends": "none", "labels": {"stars": {"plugin": "rating", "source": "document"}}}
    documents = [Document("a", "Good.", 5), Document("b", "Bad.", 1)]
    return opinionkit.fit(documents, config, plugins=[cheer])


def plant(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("mine")
    return dict.fromkeys(names, b"mine")


@pytest.mark.parametrize("header", ['{"tool": "x"}', '{"format": 1}', "[]", "{", '{"format": 99}'])
@pytest.mark.parametrize("kind", ["run", "model"])
def test_another_programs_marker_makes_no_folder_ours(other_run, tmp_path, contents, kind, header):
    plant(tmp_path, ["chapters/one.txt", "config.toml", "weights.json"])
    (tmp_path / f"{kind}.json").write_text(header)
    before = contents(tmp_path)

    for overwrite in (False, True):
        with pytest.raises(OpinionKitError, match="never replaced"):
            (other_run if kind == "run" else other_run.model).save(tmp_path, overwrite=overwrite)

    assert contents(tmp_path) == before


def test_a_new_run_takes_the_old_ones_place_and_other_files_stay(run, other_run, contents, caplog):
    mine = plant(run, USERS_OWN)
    (run / "data").symlink_to("../elsewhere")

    other_run.save(run, overwrite=True)
    other_run.save("fresh")

    found, fresh = contents(run), contents(Path("fresh"))
    assert found.keys() == fresh.keys() | mine.keys()
    assert found.items() >= mine.items()
    assert (run / "data").is_symlink()
    assert list(opinionkit.load_run(run).sentences()) == list(other_run.sentences())
    assert "earlier run: .git, data, model/a.md, model/experts/a.json, notes.txt and 1 more" in (
        caplog.text
    )


def test_a_new_model_leaves_other_files_too(run, other_run, contents):
    mine = plant(run / "model", ["a.md", "experts/a.json"])

    other_run.model.save(run / "model", overwrite=True)

    written = {"model.json", "weights.json", "experts/cheer.json"}
    assert contents(run / "model").keys() == written | mine.keys()


def test_a_run_lists_all_its_files_as_its_own(run, sample_run, caplog):
    sample_run.save(run, overwrite=True)

    assert caplog.text == ""


@pytest.mark.parametrize("name", ["model/experts/cheer.json", "report.html/notes.txt"])
def test_a_users_file_that_is_in_the_way_is_never_replaced(run, other_run, contents, name):
    (run / "report.html").unlink()
    plant(run, [name])
    before = contents(run)

    with pytest.raises(OpinionKitError, match=r"is in the way\. Nothing there was changed"):
        other_run.save(run, overwrite=True)

    assert contents(run) == before


def test_a_model_cannot_name_other_files_as_its_experts(run, other_run):
    plant(run.parent, ["outside.json", "run/notes.json"])
    marker = run / "model" / "model.json"
    named = '"experts": {"../../../outside": {}, "../../notes": {},'
    marker.write_text(marker.read_text().replace('"experts": {', named, 1))

    with pytest.raises(OpinionKitError, match="damaged"):
        opinionkit.load(run)
    other_run.save(run, overwrite=True)

    assert Path("outside.json").exists()
    assert (run / "notes.json").exists()


@pytest.mark.parametrize("error", [OSError(28, "No space left"), KeyboardInterrupt()])
def test_a_failure_at_any_move_leaves_the_earlier_run(run, other_run, contents, monkeypatch, error):
    plant(run, USERS_OWN)
    before, rename = contents(run), Path.rename
    for failing in itertools.count():
        moves = itertools.count()

        def faulty(source, target, moves=moves, failing=failing):
            rename(source, target)
            if next(moves) == failing:
                raise error

        monkeypatch.setattr(Path, "rename", faulty)
        try:
            other_run.save(run, overwrite=True)
            break
        except (OpinionKitError, KeyboardInterrupt):
            assert contents(run) == before
    assert failing > 20


def test_the_working_folder_can_take_a_run(other_run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    other_run.save(".")
    other_run.save(".", overwrite=True)

    assert len(opinionkit.load_run(".").documents) == 2


def test_an_input_may_lie_beside_the_run_that_it_replaces(cli, run, samples):
    source = shutil.copy(samples / "gold.jsonl", run)

    done = cli("run", source, "--out", run, "--overwrite")

    assert done.returncode == 0
    assert "Kept what was no part of the earlier run: gold.jsonl" in done.stderr
    assert (run / "gold.jsonl").exists()


@pytest.mark.parametrize(
    "command",
    [
        "predict --text Good. --output run/sentences.jsonl",
        "explain run --learned --output run/config.toml",
        "corpus convert in.jsonl --output run/model/weights.json",
        "evaluate in.jsonl --model run --output run/run.json",
        "tune in.jsonl --overwrite --output run/config.toml",
    ],
)
def test_no_output_replaces_a_part_of_a_run(cli, run, contents, command):
    Path("in.jsonl").write_text('{"text": "Good."}\n')
    before = contents(run)

    done = cli(*command.split())

    assert "is a part of a" in done.stderr
    assert (done.returncode, contents(run)) == (1, before)
