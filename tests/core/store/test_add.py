"""`add` leaves a run as it was before or after, and earlier results as they were."""

import itertools
import json
import os
import shutil
import threading
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

import opinionkit
from opinionkit import Document, OpinionKitError

NEW = [
    Document("n1", "The battery is terrible.", 1, product="Clio tablet", metadata={"shop": "A"}),
    Document("n2", "", 5),
]


@pytest.fixture(scope="module")
def small_folder(reviews, tmp_path_factory):
    folder = tmp_path_factory.mktemp("small") / "run"
    opinionkit.fit(reviews[:30], "fast", out=folder)
    return folder


@pytest.fixture
def small(small_folder, tmp_path):
    return shutil.copytree(small_folder, tmp_path / "small")


@pytest.fixture
def plain_page(monkeypatch):
    """Drawing the real one takes most of the time."""
    monkeypatch.setattr("opinionkit.api.run.render", lambda scope, _: str(scope.members))


def complaints(run):
    return run.about("battery", examples=0).criticised.reviews


@pytest.mark.parametrize("fixture", ["small", "old_run"])
def test_new_reviews_count_and_earlier_results_stay(request, fixture, contents):
    folder = request.getfixturevalue(fixture)
    before, old = contents(folder), opinionkit.load_run(folder)

    added = opinionkit.load_run(folder).add([*old.documents[:3], *NEW])

    run, after = opinionkit.load_run(folder), contents(folder)
    assert (added.added, added.skipped, added.batch, added.redrawn) == (2, 3, 1, True)
    assert run.documents == [*old.documents, *NEW]
    assert [it.to_json() for it in run.sentences()][:-1] == [it.to_json() for it in old.sentences()]
    last = list(run.sentences())[-1]
    assert last == old.model.predict(NEW)[0]
    assert after["sentences.jsonl"] == before["sentences.jsonl"] + f"{last.to_json()}\n".encode()
    assert after["report.html"] != before["report.html"]
    assert "scores.npz" not in after
    assert complaints(run) == complaints(old) + 1
    assert run.groups("shop") == {"A": 1}
    assert [it.split(",")[0] for it in added.notes] == ["No new review has a date"]
    assert run.summarize(where={"batch": 0}).criticised[0].reviews > 1
    assert run.explain("n1")[0].sentence == last


def test_an_old_runs_last_line_may_lack_its_end(old_run, plain_page):
    results = old_run / "sentences.jsonl"
    lines = results.read_bytes().splitlines()
    results.write_bytes(b"\n".join(lines))

    opinionkit.load_run(old_run).add(NEW)

    assert results.read_bytes().splitlines()[:-1] == lines


def test_an_old_runs_nouns_take_new_opinions_by_their_targets_alone(old_run, plain_page):
    names = json.loads((old_run / "aspects.json").read_text())
    names["forms"].append(["terrible"])
    (old_run / "aspects.json").write_text(json.dumps(names))
    run = opinionkit.load_run(old_run)

    run.add([*NEW, Document("n3", "This tablet is awful.", 1)])

    summary = run.summarize(where={"batch": 1})
    assert ([it.aspect for it in summary.criticised], summary.wholes) == (["battery"], ["tablet"])


@pytest.mark.parametrize(("ran", "added"), [("export.csv",) * 2, ("", "export.csv"), ("*.csv", "")])
def test_the_command_skips_what_it_has_and_reads_as_the_run_did(
    cli, tmp_path, plain_page, ran, added
):
    source, folder = tmp_path / "in" / "export.csv", tmp_path / "run"
    source.parent.mkdir()
    ran, added = source.parent / ran, source.parent / added
    rows = ["Great!,5", "It broke.,1"]
    source.write_text("\n".join(["text,q7", *rows]))
    cli("run", ran, "--preset", "fast", "--column", "rating=q7", "--out", folder)
    source.write_text("\n".join(["text,q7", "Awful lid.,2", "Great!,5", *rows]))

    first, second = (cli("add", folder, added, added).stdout for _ in range(2))

    assert f"Added 2 reviews to {folder} as batch 1, and skipped 6 " in first
    assert f"Added 0 reviews to {folder}, and skipped 8 " in second
    assert [(it.id, it.text, it.rating) for it in opinionkit.load_run(folder).documents][2:] == [
        ("export:1 (1)", "Awful lid.", 2),
        ("export:3", "Great!", 5),
    ]


def test_a_large_runs_report_is_left_and_the_command_says_so(cli, small, samples, monkeypatch):
    monkeypatch.setattr("opinionkit.api.adding._REDRAWN", 0)
    monkeypatch.setattr("opinionkit.api.adding._REDRAWN_PER_NEW", 1)
    page = (small / "report.html").read_bytes()

    done = cli("add", small, samples / "gold.jsonl")

    assert "report.html is as it was" in done.stderr
    assert (small / "report.html").read_bytes() == page


def test_regrouping_keeps_batches_and_never_loses_an_addition(small, tmp_path, plain_page):
    (tmp_path / "mine.toml").write_text("[power]\nexamples = ['battery']")
    stale, run = opinionkit.load_run(small), opinionkit.load_run(small)
    run.add(NEW)
    for each in (stale, run):
        each.themes(apply=tmp_path / "mine.toml")

    with pytest.raises(OpinionKitError, match="changed since it was opened"):
        stale.save(small, overwrite=True)
    with pytest.raises(OpinionKitError, match="Save it first"):
        run.add(NEW)
    run.save(small, overwrite=True)
    stale = opinionkit.load_run(small)
    stale.add([replace(NEW[0], id="n3")])

    assert stale.groups("batch") == {"0": 30, "1": 2, "2": 1}
    assert [it.opinions[0].theme for it in list(stale.sentences())[-2:]] == ["power", "power"]


def test_two_at_once_add_everything_once(small, reviews, plain_page):
    runs, shares = [opinionkit.load_run(small) for _ in range(2)], [reviews[30:50], reviews[40:60]]
    threads = [
        threading.Thread(target=it.add, args=[own]) for it, own in zip(runs, shares, strict=True)
    ]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)

    found = opinionkit.load_run(small).documents
    assert sorted(it.id for it in found) == sorted(it.id for it in reviews[:60])


@contextmanager
def at_each_change(monkeypatch, act):
    """Call `act` before each step that changes what is on the disk."""
    steps = [(Path, it) for it in ("replace", "touch", "unlink", "write_bytes", "write_text")]
    with monkeypatch.context() as patch:
        for owner, name in [*steps, (os, "fsync"), (shutil, "copyfileobj"), (shutil, "rmtree")]:

            def watched(*arguments, step=getattr(owner, name), **options):  # noqa: B008
                if "opinionkit-" not in Path(str(arguments[0])).name[:11]:  # A temporary folder.
                    act()
                return step(*arguments, **options)

            patch.setattr(owner, name, watched)
        yield


@pytest.mark.parametrize("fixture", ["small", "old_run"])
def test_a_kill_at_any_moment_leaves_the_run_before_or_after(
    request, fixture, contents, monkeypatch, tmp_path, plain_page
):
    """What a kill leaves is what is on the disk at that moment."""
    folder, moments = request.getfixturevalue(fixture), []
    (folder / ".opinionkit-lock").touch()
    before, run = contents(folder), opinionkit.load_run(folder)
    with at_each_change(monkeypatch, lambda: moments.append(contents(folder))):
        run.add(NEW)
    after, outcomes = contents(folder), []
    torn = next(it for it in moments if it["sentences.jsonl"] == after["sentences.jsonl"])
    moments.insert(0, torn | {"sentences.jsonl": torn["sentences.jsonl"][:-9]})

    for number, (moment, _) in enumerate(itertools.groupby(moments)):
        killed = tmp_path / str(number)
        for name, content in moment.items():
            (killed / name).parent.mkdir(parents=True, exist_ok=True)
            (killed / name).write_bytes(content)
        opinionkit.load_run(killed)
        outcomes.append([before, after].index(contents(killed)))

    assert outcomes == sorted(outcomes)
    assert outcomes.count(0) > 8
    assert outcomes.count(1) > 1


def test_a_reader_sees_the_earlier_run_until_the_commit(small, monkeypatch, plain_page):
    run, counts, sync = opinionkit.load_run(small), [], os.fsync

    def look(file):
        counts.append(opinionkit.load_run(small).record["documents"])
        sync(file)

    monkeypatch.setattr(os, "fsync", look)
    run.add(NEW)

    assert set(counts) == {30}
    assert opinionkit.load_run(small).record["documents"] == 32


def test_a_full_disk_or_a_bad_record_changes_nothing(cli, small, contents, tmp_path, plain_page):
    resource = pytest.importorskip("resource")
    before, run = contents(small), opinionkit.load_run(small)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    for size in (100, len(before["sentences.jsonl"]) + 50):
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
        try:
            with pytest.raises(OpinionKitError, match=r"Could not write .* Nothing there was"):
                run.add(NEW)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert contents(small) == before
    (tmp_path / "bad.jsonl").write_text('{"text": "Good.", "rating": 5}\n{"text": \n')

    assert "bad.jsonl, line 2" in cli("add", small, tmp_path / "bad.jsonl").stderr
    assert contents(small) == before
    assert run.add(NEW).added == 2
