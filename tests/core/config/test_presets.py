"""Which preset a config builds on, and the models that need no fit."""

import json

import pytest

import opinionkit
from opinionkit import Expert, OpinionKitError, load_config


class OnSocal(Expert):
    def requires(self):
        return ["socal"]

    def phrases(self, sentence):
        return []


@pytest.mark.parametrize(
    ("overrides", "plugins"),
    [
        ({"experts.cues.enabled": False}, []),
        ({"labels.mine": {"plugin": "rating", "source": "ngrams"}}, []),
        ({"model.start_from": "general"}, []),
        ({"analysis.language": "zh"}, []),
        ({}, [OnSocal]),
    ],
)
def test_classic_stands_in_where_a_config_needs_its_parts_and_says_so(overrides, plugins, caplog):
    with caplog.at_level("INFO", "opinionkit"):
        config = load_config("default", overrides, plugins=plugins)

    assert config == load_config("classic", overrides, plugins=plugins)
    assert "'classic' stands in" in caplog.text


def test_a_table_of_another_name_adds_one_of_those_experts_to_the_default():
    config = load_config("default", {"experts.lexicon.plugin": "socal"})

    assert {"encoder", "lexicon"} <= config.experts.keys()


@pytest.mark.parametrize("preset", ["default", "fast", "classic"])
def test_predict_takes_a_preset(cli, preset):
    printed = cli("predict", "--preset", preset, "--text", "The soup was lovely.").stdout

    (expected,) = opinionkit.load(preset=preset).predict("The soup was lovely.")
    assert json.loads(printed)["rating"] == expected.rating > 0.5


def test_a_preset_with_no_general_model_says_what_to_do():
    with pytest.raises(OpinionKitError, match="--preset paper --out DIR"):
        opinionkit.load(preset="paper")


def test_a_general_model_gives_the_same_once_saved(tmp_path, reviews):
    model = opinionkit.load()
    model.save(tmp_path / "model")

    assert opinionkit.load(tmp_path / "model").predict(reviews[:9]) == model.predict(reviews[:9])


def test_a_plugin_with_the_name_of_a_new_part_is_still_asked():
    def lists(sentence):
        return None

    assert load_config(plugins=[lists]).experts["lists"].plugin == "lists"


def test_an_added_expert_that_earns_nothing_changes_nothing(reviews):
    def constant(sentence):
        return opinionkit.Phrase(sentence, rating=0.0, subjectivity=-3.0)

    constant.needs = "sentences"
    alone, joined = (opinionkit.fit(reviews[:20], plugins=it) for it in ([], [constant]))

    assert list(joined.sentences()) == list(alone.sentences())


def test_weights_for_an_unknown_expert_are_refused():
    with pytest.raises(OpinionKitError, match="Did you mean 'encoder'"):
        load_config(overrides={"model.weights.encodr.lean": 1.0})
