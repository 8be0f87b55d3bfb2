import tomllib

import pytest

from opinionkit import ConfigError, load_config


def write(folder, text):
    path = folder / "config.toml"
    path.write_text(text)
    return path


def test_a_file_changes_its_preset_and_overrides_change_the_file(tmp_path):
    path = write(tmp_path, 'extends = "paper"\nseed = 3\n[model]\nsparsity = 0.5\nmax_rounds = 7')

    config = load_config(path, {"model.max_rounds": 9})

    assert (config.seed, config.model.sparsity, config.model.max_rounds) == (3, 0.5, 9)
    assert config.experts.keys() == {"statistical", "heuristic", "boo", "socal"}
    assert config.experts["socal"].options["negative_weight"] == 1.5


@pytest.mark.parametrize("given_as", ["file", "override"])
def test_another_plugin_keeps_the_table_but_not_the_options_of_the_old_one(tmp_path, given_as):
    if given_as == "file":
        config = load_config(write(tmp_path, 'labels.document.plugin = "ordinal"'))
    else:
        config = load_config(overrides={"labels.document.plugin": "ordinal"})

    label, original = config.labels["document"], load_config().labels["document"]
    assert original.options.keys() == {"bias"}
    assert label.options.keys() == {"boundary"}
    assert (label.source, label.variance) == (original.source, original.variance)


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("[model]\n\nsparsty = 1", 3, "Did you mean 'sparsity'?"),
        ("seed = 1\n[modle]", 2, "Did you mean 'model'?"),
        ("[experts.socl]", 1, "Did you mean 'socal'?"),
        ("[experts.socal]\nemphases = 2", 2, "Did you mean 'emphasis'?"),
        ("[experts.socal]\nenable = false", 2, "Did you mean 'enabled'?"),
        ("[experts.socal]\nemphasis = 0", 2, "greater than or equal to 1"),
        ("[model]\nsparsity = nan", 2, "finite"),
        ('[model]\nbigrams = "often"', 2, "not 'often'"),
        ('[labels.document]\nsource = "documents"', 2, "Did you mean 'document'?"),
        ('seed = 1\nextends = "papers"', 2, "Did you mean 'paper'?"),
        ("experts = 3", 1, "dictionary"),
    ],
)
def test_a_mistake_is_reported_with_its_line_and_remedy(tmp_path, text, line, message):
    path = write(tmp_path, text)

    with pytest.raises(ConfigError) as refusal:
        load_config(path)

    assert str(refusal.value).startswith(f"{path}:{line}: ")
    assert message in str(refusal.value)


def test_broken_toml_is_reported_with_its_line(tmp_path):
    with pytest.raises(ConfigError, match="line 2"):
        load_config(write(tmp_path, "seed = 1\nseed 2"))


def test_a_missing_required_expert_is_named():
    with pytest.raises(ConfigError, match="requires the expert 'boo'"):
        load_config("paper", {"experts.boo.enabled": False})


def test_paths_start_at_the_file_but_at_the_working_folder_in_overrides(tmp_path, monkeypatch):
    (tmp_path / "study").mkdir()
    text = '[[corpora]]\npath = "a.csv"\n[experts.socal]\noverlay = "words.tsv"'
    monkeypatch.chdir(tmp_path)

    config = load_config(write(tmp_path / "study", text), {"experts.socal.lexicon": "mine.tsv"})

    assert config.corpora[0].path == str(tmp_path / "study" / "a.csv")
    assert config.experts["socal"].options["overlay"] == str(tmp_path / "study" / "words.tsv")
    assert config.experts["socal"].options["lexicon"] == str(tmp_path / "mine.tsv")


@pytest.mark.parametrize("preset", ["paper", "default"])
def test_init_writes_a_config_that_means_the_preset(cli, tmp_path, preset):
    path = tmp_path / "new.toml"

    assert cli("config", "init", path, "--preset", preset).returncode == 0

    assert load_config(path) == load_config(preset)
    assert cli("config", "check", path).stdout.startswith("The config is valid.")
    assert "exists" in cli("config", "init", path).stderr


def test_set_reads_numbers_truth_values_and_bare_words(cli):
    assignments = [
        "model.sparsity=1e-2",
        "model.bigrams=False",
        "experts.socal.negated_negative=flip",
    ]

    printed = cli("config", "init", *(f"--set={it}" for it in assignments)).stdout

    config = tomllib.loads(printed)
    assert (config["model"]["sparsity"], config["model"]["bigrams"]) == (0.01, False)
    assert config["experts"]["socal"]["negated_negative"] == "flip"


@pytest.mark.parametrize("assignment", ["seed", "=1", "seed.x.y=1", "corpora.3.path=x", "model=1"])
def test_a_malformed_override_is_one_message(cli, assignment):
    result = cli("config", "check", "--preset", "paper", "--set", assignment)

    assert result.returncode == 1
    assert result.stderr.startswith("Error: ")


def test_check_opens_the_corpora(cli, tmp_path):
    result = cli("config", "check", write(tmp_path, '[[corpora]]\npath = "absent.csv"'))

    assert result.returncode == 1
    assert "absent.csv" in result.stderr


@pytest.mark.parametrize("key", ["subjectivity", "strength_floor", "correction_penalty"])
def test_an_empty_value_unsets_what_the_preset_set(tmp_path, key):
    config = load_config(write(tmp_path, f'[readout]\n{key} = ""'))

    assert getattr(load_config().readout, key) is not None
    assert getattr(config.readout, key) is None
    assert load_config(write(tmp_path, config.to_toml())) == config
