"""`--plugin FILE` adds a local file's experts wherever a config is used."""

import json
import tomllib
from pathlib import Path

import pytest

FLAG = "--plugin", "mine.py"


@pytest.fixture(autouse=True)
def plugin_file(write):
    write(
        "mine.py",
        """
        import opinionkit

        class Cheer(opinionkit.Expert):
            class Options(opinionkit.Options):
                rating: float = 1.0

            def phrases(self, sentence):
                if "love" in sentence.text:
                    yield opinionkit.Phrase(sentence, rating=self.options.rating)
        """,
    )


def test_evaluate_scores_the_expert_without_a_model(cli, samples):
    done = cli("evaluate", samples / "gold.jsonl", *FLAG, "--json")

    assert json.loads(done.stdout)["experts"]["cheer"]["coverage"] > 0


def test_a_run_uses_it_and_can_be_repeated(cli, samples):
    setting = "--set", "experts.cheer.rating=1.5"
    assert cli("run", samples / "reviews.jsonl", *FLAG, *setting, "--out", "run").returncode == 0

    explained = cli("explain", "run", "--text", "I love it.", *FLAG, "--json").stdout
    assert {it["expert"]: it["verdict"] for it in json.loads(explained)[0]["findings"]}[
        "cheer"
    ] == 1.5
    assert "--plugin" in cli("run", "--config", "run/config.toml", "--out", "again").stderr
    assert cli("run", "--config", "run/config.toml", *FLAG, "--out", "again").returncode == 0
    assert Path("again/sentences.jsonl").read_text() == Path("run/sentences.jsonl").read_text()


def test_tune_tries_its_options_and_check_accepts_the_result(cli, samples):
    trials = "--try", "experts.cheer.rating=0.5,2"
    done = cli("tune", samples / "gold.jsonl", *FLAG, *trials, "--output", "best.toml")

    assert "experts.cheer.rating" in done.stdout
    assert "cheer" in tomllib.loads(Path("best.toml").read_text())["experts"]
    assert "cheer" in cli("config", "check", "best.toml", *FLAG).stdout


def test_a_file_of_functions_is_not_passed_over_in_silence(cli, write):
    write("rules.py", "def cheer(sentence): return 1")
    check = "config", "check", "--preset", "paper", "--plugin"

    assert "as rules.py:NAME" in cli(*check, "rules.py").stderr
    for named in (["rules.py:cheer"], ["rules.py", "--set", "experts.cheer.features=true"]):
        done = cli(*check, *named)
        assert (done.stderr, "cheer" in done.stdout) == ("", True)
