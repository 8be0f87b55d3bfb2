"""Standard output may have an encoding with little room, as a redirection on Windows does."""

import io
import sys
import tomllib

import pytest

from opinionkit.cli import main


@pytest.fixture
def printed(cli, monkeypatch):
    def run(encoding, *arguments):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", stdout := io.TextIOWrapper(io.BytesIO(), encoding))
            patch.setattr(sys, "argv", ["opinionkit", *map(str, arguments)])
            with pytest.raises(SystemExit) as exit_:
                main()
        assert not exit_.value.code
        stdout.flush()
        return stdout.buffer.getvalue()

    return run


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
@pytest.mark.parametrize("command", ["summarize", "track"])
def test_an_answer_is_printed_to_its_end(printed, planted_folder, command, encoding):
    shown = printed(encoding, command, planted_folder).decode(encoding)

    assert " -> " in shown
    assert shown.count("\n") == printed("utf-8", command, planted_folder).count(b"\n")


def test_a_character_with_no_room_is_spelt_out(printed):
    shown = printed("cp1252", "explain", "--text", "Lovely café 😀").decode("cp1252")

    assert r"Lovely café \U0001f600" in shown


def test_a_config_is_utf8_whatever_the_encoding(printed):
    config = printed("cp1252", "config", "init", "--set", "analysis.pipeline=é好")

    assert tomllib.loads(config.decode())["analysis"]["pipeline"] == "é好"
