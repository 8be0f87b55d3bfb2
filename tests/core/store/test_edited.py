"""A run that was changed by hand gives its own answers or a message, and never wrong ones."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import opinionkit
from opinionkit import Document, OpinionKitError


def lines(change):
    return lambda path: path.write_bytes(b"".join(change(path.read_bytes().splitlines(True))))


def content(text):
    return lambda path: path.write_text(text)


def keys(**changed):
    return lambda path: path.write_text(json.dumps(json.loads(path.read_text()) | changed))


def arrays(change, *names):
    def edit(path):
        stored = dict(np.load(path))
        np.savez(path, **stored | {name: change(stored[name]) for name in names or stored})

    return edit


def without_checksum(run):
    """As version 0.1.0 wrote it."""
    header = json.loads((run / "run.json").read_text())
    del header["checksum"]
    (run / "run.json").write_text(json.dumps(header))


EDITS = [
    ("sentences.jsonl", lines(lambda rows: rows[:5])),
    ("sentences.jsonl", lines(lambda rows: rows + rows[:1])),
    ("sentences.jsonl", lines(lambda rows: [it.replace(b': "pos', b': "neg') for it in rows])),
    ("sentences.jsonl", lambda path: path.unlink()),
    ("documents.jsonl", lines(reversed)),
    ("documents.jsonl", lines(lambda rows: rows[1:])),
    ("documents.jsonl", lines(lambda rows: [it.replace(b" the ", b" ") for it in rows])),
    ("documents.jsonl", content("a note\n")),
    ("run.json", keys(documents=9999)),
    ("run.json", keys(sentences=-1)),
    ("run.json", keys(format=0)),
    ("run.json", content('{"format": 1}')),
    ("opinions.json", keys(themes=[])),
    ("opinions.json", keys(said=[""])),
    ("opinions.npz", arrays(lambda it: it + 10_000, "sentence")),
    ("opinions.npz", arrays(lambda it: it + 10_000, "term")),
    ("opinions.npz", arrays(lambda it: it * np.nan, "rating")),
    ("opinions.npz", arrays(lambda it: it[:-1], "requests")),
    ("scores.npz", arrays(lambda it: it[::-1], "ratings")),
    ("scores.npz", arrays(lambda it: it[:-1], "probabilities")),
    ("contributions.npz", arrays(lambda it: it[:-1])),
    ("contributions.npz", arrays(lambda it: it * np.nan)),
]


@pytest.mark.parametrize("older", [False, True])
@pytest.mark.parametrize(("name", "edit"), EDITS)
def test_an_edit_is_refused_with_the_files_name(cli, run, name, edit, older):
    if older:
        without_checksum(run)
    edit(run / name)

    for command in ("summarize", "report", "track"):
        done = cli(command, run)
        assert (done.returncode, done.stdout) == (1, "")
        assert "damaged or was edited" in done.stderr
        assert name in done.stderr
        assert "--skip-bad" not in done.stderr


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("aspects.json", keys(words=[""])),
        ("aspects.json", keys(forms=[[]] * 1000)),
        ("aspects.json", keys(forms=[[1]] * 1000)),
        ("aspects.npz", arrays(lambda it: it + 10_000, "sentence")),
        ("aspects.npz", arrays(lambda it: it + 10_000, "end")),
    ],
)
def test_an_edit_to_the_aspects_of_format_1_is_refused(tmp_path, name, edit):
    run = shutil.copytree(Path(__file__).parents[2] / "released/v0_1_0/runs/paper", tmp_path / "r")
    edit(run / name)

    with pytest.raises(OpinionKitError, match=f"damaged or was edited.*{name}"):
        opinionkit.load_run(run)


@pytest.mark.parametrize("junk", [b"", b"null", b"[[1, 2]]", b'{"a": 1}', b"[" * 100_000, b"\xff"])
def test_junk_in_any_file_is_one_message(run, junk):
    for path in filter(lambda it: it.is_file() and it.suffix != ".html", run.rglob("*")):
        whole = path.read_bytes()
        path.write_bytes(junk)
        try:
            opened = opinionkit.load_run(run)
            opened.report("page.html")
            assert opened.model.predict("Good.")
        except OpinionKitError:
            pass
        path.write_bytes(whole)


@pytest.mark.parametrize("junk", [1, "a", [1], {"a": "b"}])
def test_junk_under_any_key_of_a_model_is_one_message(run, junk):
    marker = run / "model" / "model.json"
    header = json.loads(marker.read_text())
    for key in header:
        marker.write_text(json.dumps(header | {key: junk}))
        try:
            assert opinionkit.load(run).predict(Document("a", "Good.", 5))
        except OpinionKitError as error:
            assert "damaged" in str(error)  # noqa: PT017 (junk under some keys does no harm)


def test_new_line_ends_change_nothing(run, sample_run):
    for name in ("documents.jsonl", "sentences.jsonl", "run.json", "config.toml"):
        (run / name).write_bytes((run / name).read_bytes().replace(b"\n", b"\r\n"))

    assert opinionkit.load_run(run).summarize() == sample_run.summarize()


def test_odd_text_is_not_taken_for_an_edit(tmp_path):
    texts = [" Bad\r\n\r\nlid. ", "Good \ud83d\x00 one.\u2028Ok.", "", "\ufeff=1 &amp; <b>e\u0301"]
    run = opinionkit.fit([Document("", text, 1 + n) for n, text in enumerate(texts)])
    run.save(tmp_path)
    without_checksum(tmp_path)

    opened = opinionkit.load_run(tmp_path)

    assert [it.text for it in opened.documents] == [it.replace("\ud83d", "\ufffd") for it in texts]
