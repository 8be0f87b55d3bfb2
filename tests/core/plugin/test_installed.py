"""Plugins that come through entry points."""

import json

import pytest

import opinionkit
from opinionkit import PluginError
from opinionkit.testing import run_checks

CHEER = '''
    import opinionkit


    class Cheer(opinionkit.Expert):
        """Likes everything."""

        class Options(opinionkit.Options):
            rating: float = 1.0
            """How much."""

        def phrases(self, sentence):
            return [opinionkit.Phrase(sentence, rating=self.options.rating)]
'''
USE_CHEER = {"experts.cheer.enabled": True}


def listed(cli, name):
    rows = json.loads(cli("plugins", "list", "--json").stdout)
    return [row for row in rows if row["name"] == name]


def test_the_list_gives_kind_name_package_version_and_options(packages, cli):
    packages.install("acme", CHEER, "2.3", cheer="acme:Cheer")

    table = cli("plugins", "list").stdout

    assert "expert cheer acme 2.3 rating=1.0" in " ".join(table.split())
    assert listed(cli, "cheer") == [
        {
            "kind": "expert",
            "name": "cheer",
            "package": "acme",
            "version": "2.3",
            "summary": "Likes everything.",
            "options": {"rating": {"default": 1.0, "required": False, "help": "How much."}},
            "error": None,
        }
    ]


def test_a_module_offers_several_plugins_through_its_hook(packages, cli):
    hook = """
    def gloom(sentence):
        return -1

    @opinionkit.hookimpl
    def opinionkit_plugins():
        return [Cheer, gloom]
    """
    packages.install("acme", CHEER + hook, everything="acme")

    assert [row["kind"] for row in listed(cli, "cheer") + listed(cli, "gloom")] == ["expert"] * 2


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("import no_such_module", "No module named 'no_such_module'"),
        ("def (", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        ("", "has no attribute 'Cheer'"),
        ("class Cheer: pass", "Cheer is not a plugin"),
    ],
)
def test_a_broken_plugin_is_listed_and_stops_only_what_names_it(packages, cli, fit, code, error):
    packages.install("acme", code, cheer="acme:Cheer")

    table = cli("plugins", "list")

    assert table.returncode == 0
    assert error in table.stdout
    assert error in listed(cli, "cheer")[0]["error"]
    assert "socal" in opinionkit.load_config("paper").experts
    with pytest.raises(PluginError, match=f"'cheer' of acme 1.0 does not load: .*{error}"):
        fit(overrides=USE_CHEER)


def test_a_clash_is_reported_and_the_config_can_choose(packages, cli, fit):
    packages.install("acme", CHEER, cheer="acme:Cheer")
    packages.install("zenith", CHEER.replace("1.0", "2.0"), cheer="zenith:Cheer")

    assert "acme and zenith clash" in cli("plugins", "list").stdout
    assert "clash" in run_checks("cheer@acme")[0].message
    with pytest.raises(PluginError, match='plugin = "cheer@acme"'):
        fit(overrides=USE_CHEER)
    chosen = opinionkit.load_config(overrides={"experts.cheer.plugin": "cheer@zenith"})
    assert chosen.experts["cheer"].options == {"rating": 2.0}


@pytest.fixture
def orphan(packages, fit, tmp_path):
    """A saved model whose plugin has since been uninstalled."""
    packages.install("acme", CHEER, "2.3", cheer="acme:Cheer")
    fit(overrides=USE_CHEER).model.save(tmp_path / "model")
    packages.uninstall("acme")
    return tmp_path / "model"


def test_a_model_says_what_to_install(orphan, cli):
    done = cli("predict", "--model", orphan, "--text", "Good.")

    assert done.returncode == 1
    assert "pip install acme==2.3" in done.stderr


def test_a_model_warns_of_another_version(orphan, packages, caplog):
    packages.install("acme", CHEER, "3.0", cheer="acme:Cheer")

    opinionkit.load(orphan)

    assert "acme 2.3, and now uses that of acme 3.0" in caplog.text


def test_a_model_refuses_a_version_that_has_lost_its_options(orphan, packages):
    packages.install("acme", CHEER.replace("rating:", "level:"), "3.0", cheer="acme:Cheer")

    with pytest.raises(PluginError, match="no longer takes the options"):
        opinionkit.load(orphan)
