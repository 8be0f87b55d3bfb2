"""A run from a stranger leads neither a reader nor a writer out of its folder."""

import os
from pathlib import Path

import pytest

import opinionkit
from opinionkit import OpinionKitError

pytestmark = pytest.mark.skipif(os.name != "posix", reason="makes links and pipes")
REFUSED = "a link, a pipe or a device"


def test_no_file_or_folder_of_a_run_is_read_through_a_link_or_a_pipe(run, sample_run):
    outside = run.parent / "outside"
    for path in list(run.rglob("*")):
        path.rename(outside)
        for put in (os.mkfifo, lambda it: it.symlink_to(outside)):
            put(path)
            with pytest.raises(OpinionKitError, match=REFUSED):
                opinionkit.load_run(run)
            if path.is_relative_to(run / "model"):
                with pytest.raises(OpinionKitError, match=REFUSED):
                    opinionkit.load(run)
            with pytest.raises(OpinionKitError, match=f"{REFUSED}|never replaced"):
                sample_run.save(run, overwrite=True)
            path.unlink()
        outside.rename(path)


@pytest.mark.parametrize("command", ["summarize", "track", "report", "explain --document r01"])
def test_a_command_shows_nothing_of_a_linked_file(cli, run, command):
    Path("note.txt").write_text("PRIVATE first line")
    (run / "sentences.jsonl").unlink()
    (run / "sentences.jsonl").symlink_to("../note.txt")

    done = cli(*command.split(), run)

    assert done.returncode == 1
    assert REFUSED in done.stderr
    assert "PRIVATE" not in done.stdout + done.stderr


@pytest.mark.parametrize("target", ["../outside/notes.html", "../outside/new/made.html", None])
@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("report run", "report.html"),
        ("report run --product kettle", "report-kettle.html"),
        ("report run --output run/a.html", "a.html"),
        ("predict --text Good. --output run/a.jsonl", "a.jsonl"),
        ("explain run --learned --output run/a.csv", "a.csv"),
        ("evaluate in.jsonl --model run --output run/a.md", "a.md"),
        ("tune in.jsonl --overwrite --output run/a.toml", "a.toml"),
        ("corpus tag in.jsonl --model run --output run/model/a.xml", "model/a.xml"),
        ("corpus convert in.jsonl --output run/exports/a.csv", "exports"),
        ("config init run/configs/a.toml", "configs"),
        ("run in.jsonl --out run/again", "again"),
    ],
)
def test_nothing_is_written_through_a_link_or_a_pipe(cli, run, contents, command, name, target):
    Path("in.jsonl").write_text('{"text": "Good."}\n')
    Path("outside").mkdir()
    Path("outside/notes.html").write_text("mine")
    (run / name).unlink(missing_ok=True)
    (run / name).symlink_to(target) if target else os.mkfifo(run / name)

    done = cli(*command.split())

    assert done.returncode == 1
    assert REFUSED in done.stderr
    assert os.listdir("outside") == ["notes.html"]  # noqa: PTH208
    assert contents(Path("outside")) == {"notes.html": b"mine"}


def test_the_users_own_links_are_followed(cli, run, sample_run):
    Path("latest").symlink_to("run")
    Path("page.html").symlink_to("site/index.html")

    sample_run.save("latest", overwrite=True)

    assert cli("report", "latest", "--output", "page.html").returncode == 0
    assert Path("latest").is_symlink()
    assert Path("site/index.html").is_file()
