import json

import pytest

import opinionkit
from opinionkit import Expert, Phrase

SPACE = {"labels.document.variance": [0.01, 1.0, 100.0], "readout.boundary": [0.3, 1.9]}


@pytest.mark.parametrize("grid", [False, True])
def test_the_search_mends_a_bad_config(gold, quick, grid):
    bad = {"readout.boundary": 1.9}
    found = opinionkit.tune(gold, quick, overrides=bad, space=SPACE, grid=grid)
    assert found.config.readout.boundary == 0.3
    assert found.best.score == max(trial.score for trial in found.trials) > found.trials[0].score
    assert opinionkit.evaluate(gold, found.config).headline()["accuracy"] == found.best.score
    assert len(found.trials) == 6 if grid else len(found.trials) <= 6


def test_experts_are_asked_once_for_all_folds_and_trials(gold, quick):
    asked = []

    class Counting(Expert):
        name = "counting"

        def phrases(self, sentence):
            asked.append(sentence.text)
            yield Phrase(sentence, rating=1.0)

    opinionkit.tune(gold, quick, space=SPACE, plugins=[Counting()], pooled=True)
    assert len(asked) == sum(len(document.sentences) for document in gold)


def test_the_command_writes_a_config_that_scores_as_it_says(cli, samples, tmp_path):
    best, gold = tmp_path / "best.toml", samples / "gold.jsonl"
    tuned = cli("tune", gold, "--preset", "paper", "--output", best)
    accuracy = json.loads(cli("evaluate", gold, "--config", best, "--json").stdout)["accuracy"]
    assert tuned.stdout.endswith(f"to {100 * accuracy:.1f}.\n")
    assert opinionkit.load_config(best).corpora == []
    assert "--overwrite" in cli("tune", gold, "--output", best).stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--try model.sparsty=1,2", "Did you mean 'sparsity'?"),
        ("--try model.sparsity=1,-2", "not -2"),
        ("--try experts.socal.negated_negative=zero,flop", "not 'flop'"),
        ("--try model.sparsity", "write KEY=A,B"),
        ("--try analysis.language=en,zh", "cannot be tuned"),
        ("--metric acuracy", "Did you mean 'accuracy'?"),
        ("--metric strength", "nothing to measure strength on"),
    ],
)
def test_mistakes_are_found_before_any_trial(cli, samples, tmp_path, flags, message):
    result = cli("tune", samples / "gold.jsonl", "--output", tmp_path / "best.toml", *flags.split())
    assert result.returncode == 1
    assert message in result.stderr
    assert "Trial" not in result.stderr
    assert not (tmp_path / "best.toml").exists()
