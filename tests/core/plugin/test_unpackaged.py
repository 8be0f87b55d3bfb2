"""Plugins as functions, objects and local files."""

import json
import shutil
from functools import partial

import pytest

import opinionkit
from opinionkit import ConfigError, Expert, Label, Loss, Phrase, PluginError, Polarity
from opinionkit.testing import consult

WORDS = """
    from pathlib import Path

    import opinionkit

    Path("ran").touch()


    class Words(opinionkit.Expert):
        class Options(opinionkit.Options):
            word: str = "good"

        def phrases(self, sentence):
            for token in sentence:
                if token.norm == self.options.word:
                    yield opinionkit.Phrase(token, rating=2)
"""


def negated(sentence):
    return -1 if any(token.norm == "not" for token in sentence) else None


class Constant(Expert):
    class Options(opinionkit.Options):
        rating: float = 1.0

    def __init__(self, **options):
        super().__init__(**options)
        self.half = self.options.rating / 2

    def phrases(self, sentence):
        return [Phrase(sentence, rating=self.half)]


def verdicts(model, text):
    (explanation,) = model.explain(text)
    return {finding.expert: finding.verdict for finding in explanation.findings}


@pytest.mark.parametrize(
    ("function", "verdict"),
    [
        (lambda sentence: 1, 1.0),
        (lambda sentence: 0, 0.0),
        (lambda sentence: None, None),
        (lambda sentence: "negative", Polarity.NEGATIVE),
        (lambda sentence: Polarity.OTHER, Polarity.OTHER),
        (lambda sentence: Phrase(sentence[0], rating=-2), -2.0),
        (lambda sentence: (Phrase(token, rating=token.i) for token in sentence), 1.0),
        (partial(lambda rating, sentence: rating, 0.5), 0.5),
    ],
)
def test_a_function_is_an_expert(function, verdict):
    assert consult(function, "It works.")[0].verdict == verdict


def test_the_model_learns_a_weight_for_a_function(fit):
    model = fit(plugins=[negated]).model

    without, with_ = model.predict(["It is a box.", "It is not a box."])

    assert with_.rating < without.rating - 0.1


def test_an_expert_that_has_only_a_batch_serves_another():
    class Batched(Expert):
        def batch(self, sentences):
            return [[Phrase(sentence, rating=1)] for sentence in sentences]

    (sentence,) = opinionkit.analyse(["It works."]).sentences()

    assert [phrase.rating for phrase in Batched().phrases(sentence)] == [1]


def test_an_instance_keeps_its_options_unless_the_config_changes_them(fit):
    instance = Constant(rating=2)

    kept = fit(plugins=[instance])
    changed = fit(plugins=[instance], overrides={"experts.constant.rating": -1})

    assert kept.config.experts["constant"].options == {"rating": 2}
    assert verdicts(kept.model, "Yes.") == {"constant": 1.0}
    assert verdicts(changed.model, "Yes.") == {"constant": -0.5}
    assert instance.half == 1


def test_two_plugins_may_not_share_a_name(fit):
    with pytest.raises(PluginError, match="Give each a name of its own"):
        fit(plugins=[Constant(), Constant(rating=2)])


def test_a_label_without_a_source_is_pointed_out(fit, caplog):
    class Shifted(Label):
        def loss(self, ratings, observed, variance):
            error = ratings - observed - 1
            return Loss(error**2 / 2 / variance, error / variance, 1 / variance)

    used = fit(plugins=[Shifted], overrides={"labels.stars.plugin": "shifted"})
    assert "is not used" not in caplog.text
    idle = fit(plugins=[Shifted])

    assert "labels.shifted.source" in caplog.text
    assert next(iter(used.sentences())).rating > next(iter(idle.sentences())).rating


def test_a_required_expert_must_be_in_the_config_and_not_in_a_circle(fit):
    class Needy(Constant):
        class Options(Constant.Options):
            other: str = "socal"

        def requires(self):
            return [self.options.other]

    with pytest.raises(ConfigError, match=r"Add the table \[experts.socal\]"):
        fit(plugins=[Needy])
    with pytest.raises(ConfigError, match="in a circle: needy -> needy"):
        fit(plugins=[Needy(other="needy")])


def test_a_config_names_a_file_beside_it_that_imports_a_neighbour(write, reviews):
    write("study/beside_ideas.py", "RATING = 1.25")
    write("study/random.py", "from beside_ideas import RATING\ndef idea(sentence): return RATING")
    config = write("study/my.toml", '[experts.mine]\nplugin = "random.py:idea"')

    run = opinionkit.fit(reviews[:10], config, overrides={"extends": "paper"})

    assert verdicts(run.model, "Yes.")["mine"] == 1.25


def test_an_edited_file_is_run_again(write):
    for rating in (1, 2):
        write("idea.py", f"def idea(sentence): return {rating}")

        assert consult("idea.py:idea", "Yes.")[0].verdict == rating


def test_a_local_plugin_reaches_the_workers(write, fit):
    file = write("words.py", WORDS)
    model = fit(plugins=[file], overrides={"compute.workers": 2}).model
    # Long enough to make two parts, and with few tokens, so that they are soon parsed.
    texts = [f"It is good.{' ' * 510_000}"] * 2

    assert [it.rating for it in model.predict(texts)] == [
        model.predict("It is good.")[0].rating
    ] * 2


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('plugin = "absent.py:Words"', "absent.py: No such file"),
        ('plugin = "words.py:Word"', "Did you mean 'Words'?"),
        ('plugin = "words.py"', "say which plugin of the file"),
        ('plugin = "words.py:Path"', "Path is not a plugin"),
        ('plugin = "words.py:Words"\nwords = "x"', "Did you mean 'word'?"),
        ('plugin = "words.py:Words"\nword = 1', "valid string"),
        ('plugin = "broken.py:Words"', "broken.py:1: import no_such_module"),
        ('plugin = "ordinal"', "is no expert"),
        ("", "unknown expert 'mine'"),
    ],
)
def test_a_wrong_table_is_placed_and_explained(write, cli, table, message):
    write("words.py", WORDS)
    write("broken.py", "import no_such_module")
    write("my.toml", f"[experts.mine]\n{table}\n")

    done = cli("config", "check", "my.toml")

    assert done.returncode == 1
    assert "my.toml" in done.stderr
    assert message in done.stderr


@pytest.fixture
def received_run(write, fit, tmp_path):
    """A run that names words.py, whose present content has not been run."""
    write("words.py", WORDS)
    fit(overrides={"experts.mine.plugin": "words.py:Words"}).save("run")
    (tmp_path / "ran").unlink()
    file = write("words.py", WORDS + "\n")
    shutil.copy(file, "run/model")
    return tmp_path / "run"


def test_no_command_runs_a_file_that_only_a_saved_run_names(received_run, cli, samples, tmp_path):
    for command in (
        ("predict", "--model", "run", "--text", "Good."),
        ("explain", "--model", "run", "--text", "Good."),
        ("evaluate", samples / "gold.jsonl", "--model", "run"),
    ):
        assert "give --plugin words.py" in cli(*command).stderr
    assert cli("summarize", "run").returncode == 0
    assert cli("report", "run").returncode == 0
    started = {"model.start_from": "run"}
    opinionkit.fit(samples / "gold.jsonl", "paper", overrides=started)

    assert not (tmp_path / "ran").exists()


def test_a_saved_run_works_once_its_file_is_named(received_run, cli, samples):
    model = "--model", "run", "--plugin", "words.py"

    predicted = cli("predict", "--text", "It is good.", *model)

    loaded = opinionkit.load("run", plugins=["words.py"])
    assert verdicts(loaded, "It is good.") == {"mine": 2.0}
    assert json.loads(predicted.stdout)["rating"] == loaded.predict("It is good.")[0].rating
    assert "Fit it again if" in predicted.stderr
    assert cli("evaluate", samples / "gold.jsonl", *model).returncode == 0


def test_a_saved_model_asks_for_the_object_that_it_was_given(fit, tmp_path):
    model = fit(plugins=[negated]).model
    model.save(tmp_path / "model")

    with pytest.raises(PluginError, match=r"Pass it again as plugins=\[...\]"):
        opinionkit.load(tmp_path / "model")
    loaded = opinionkit.load(tmp_path / "model", plugins=[negated])
    assert loaded.predict("Not so.") == model.predict("Not so.")
