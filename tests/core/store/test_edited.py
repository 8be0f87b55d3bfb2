"""A run that was changed by hand gives its own answers or a message, and never wrong ones."""

import json
import re

import numpy as np
import pyarrow.parquet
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


def reversed_rows(path):
    table = pyarrow.parquet.read_table(path)
    pyarrow.parquet.write_table(table.take(np.arange(len(table))[::-1]), path)


def outside_part(path):
    path.write_text(re.sub(r'"name": "\d+-\w+"', '"name": "../../../other"', path.read_text()))


EDITS = [
    ("sentences.jsonl", lines(lambda rows: rows[:5])),
    ("sentences.jsonl", lines(lambda rows: rows + rows[:1])),
    ("sentences.jsonl", lines(lambda rows: [it.replace(b': "pos', b': "neg') for it in rows])),
    ("sentences.jsonl", lambda path: path.unlink()),
    ("run.json", keys(documents=9999)),
    ("run.json", keys(sentences=-1)),
    ("run.json", keys(format=0)),
    ("run.json", content('{"format": 1}')),
]
EDITS_OF_FORMAT_2 = [
    ("run.json", keys(tables={})),
    ("run.json", outside_part),
    ("tables/documents/*", reversed_rows),
    ("tables/sentences/*", lambda path: path.write_bytes(path.read_bytes()[:-20])),
    ("tables/opinions/*", lambda path: path.unlink()),
]
EDITS_OF_FORMAT_1 = [
    ("documents.jsonl", lines(reversed)),
    ("documents.jsonl", lines(lambda rows: rows[1:])),
    ("documents.jsonl", lines(lambda rows: [it.replace(b" the ", b" ") for it in rows])),
    ("documents.jsonl", content("a note\n")),
    ("scores.npz", arrays(lambda it: it[::-1], "ratings")),
    ("scores.npz", arrays(lambda it: it[:-1], "probabilities")),
    ("contributions.npz", arrays(lambda it: it[:-1])),
    ("contributions.npz", arrays(lambda it: it * np.nan)),
    ("aspects.json", keys(words=[""])),
    ("aspects.json", keys(forms=[[]] * 1000)),
    ("aspects.json", keys(forms=[[1]] * 1000)),
    ("aspects.npz", arrays(lambda it: it + 10_000, "sentence")),
    ("aspects.npz", arrays(lambda it: it + 10_000, "end")),
]


@pytest.mark.parametrize(
    ("fixture", "name", "edit"),
    [("run", *it) for it in EDITS + EDITS_OF_FORMAT_2]
    + [("old_run", *it) for it in EDITS + EDITS_OF_FORMAT_1],
)
def test_an_edit_is_refused_with_the_files_name(cli, request, fixture, name, edit):
    run = request.getfixturevalue(fixture)
    (path,) = run.glob(name)
    edit(path)

    done = cli("summarize", run)

    assert (done.returncode, done.stdout) == (1, "")
    assert "damaged or was edited" in done.stderr
    assert path.name in done.stderr
    assert "--skip-bad" not in done.stderr


def test_a_run_that_is_replaced_answers_as_it_was_opened_or_not_at_all(run, monkeypatch):
    small, other = opinionkit.load_run(run), [Document("a", "Good.", 5), Document("b", "Bad.", 1)]
    monkeypatch.setattr("opinionkit.store.runs._COPIED_BYTES", 0)
    large = opinionkit.load_run(run)

    opinionkit.fit(other, "fast", out=run, overwrite=True)

    assert small.summarize().reviews == 90
    with pytest.raises(OpinionKitError, match="replaced since it was opened"):
        large.summarize()


@pytest.mark.parametrize("junk", [b"", b"null", b"[[1, 2]]", b'{"a": 1}', b"[" * 100_000, b"\xff"])
def test_junk_in_any_file_is_one_message(run, junk):
    for path in filter(lambda it: it.is_file() and it.suffix != ".html", run.rglob("*")):
        whole = path.read_bytes()
        path.write_bytes(junk)
        try:
            opened = opinionkit.load_run(run)
            assert opened.groups()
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
    for name in ("sentences.jsonl", "run.json", "config.toml"):
        (run / name).write_bytes((run / name).read_bytes().replace(b"\n", b"\r\n"))

    assert opinionkit.load_run(run).summarize() == sample_run.summarize()


def test_odd_text_is_not_taken_for_an_edit(tmp_path):
    texts = [" Bad\r\n\r\nlid. ", "Good \ud83d\x00 one.\u2028Ok.", "", "\ufeff=1 &amp; <b>e\u0301"]
    run = opinionkit.fit([Document("", text, 1 + n) for n, text in enumerate(texts)])
    run.save(tmp_path)

    opened = opinionkit.load_run(tmp_path)

    assert [it.text for it in opened.documents] == [it.replace("\ud83d", "\ufffd") for it in texts]
