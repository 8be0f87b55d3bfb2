"""Every name, argument, attribute, flag and entry point of 0.1.0 is still there."""

import inspect
import json
import re
from importlib import import_module
from importlib.metadata import distribution
from pathlib import Path

import pytest

import opinionkit
from opinionkit.testing import consult
from opinionkit_corpora import ReadReport, measure_agreement, read_documents

SURFACE = json.loads((Path(__file__).parent / "v0_1_0/surface.json").read_text("utf-8"))
BY_POSITION = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


def assert_takes(function, recorded, name):
    """Any call that suited the recorded parameters suits the function, and means the same."""
    now = inspect.signature(function).parameters
    for position, (parameter, kind, *default) in enumerate(recorded):
        place = f"{name}({parameter})"
        if kind.startswith("VAR_"):
            assert kind in [it.kind.name for it in now.values()], place
            continue
        assert parameter in now, place
        assert now[parameter].kind.name in (kind, "POSITIONAL_OR_KEYWORD"), place
        if kind in BY_POSITION:
            assert list(now).index(parameter) == position, place
        if default:
            assert now[parameter].default is not inspect.Parameter.empty, place
            assert default[0] in (None, repr(now[parameter].default)), place
    required = {
        it.name
        for it in now.values()
        if it.default is it.empty and not it.kind.name.startswith("VAR_")
    }
    assert required <= {parameter for parameter, *_ in recorded}, name


def members(kind):
    declared = (getattr(base, "__annotations__", {}) for base in kind.__mro__)
    return {*dir(kind), *(name for names in declared for name in names)}


@pytest.mark.parametrize("package", SURFACE["names"])
def test_public_names_keep_their_arguments_and_members(package):
    module = import_module(package)
    assert set(SURFACE["names"][package]) <= set(module.__all__)
    for name, recorded in SURFACE["names"][package].items():
        found = getattr(module, name)
        if "parameters" in recorded:
            assert_takes(found, recorded["parameters"], name)
        if "members" in recorded:
            assert set(recorded["members"]) - members(found) == set(), name
        for method, parameters in recorded.get("methods", {}).items():
            assert_takes(getattr(found, method), parameters, f"{name}.{method}")
        if "tuple" in recorded:
            assert list(found._fields) == recorded["tuple"], name
        for member, value in recorded.get("values", {}).items():
            assert getattr(found, member) == value


def test_the_objects_that_calls_return_keep_their_attributes():
    """Many of their classes have no public name."""
    run, report = opinionkit.load_run("runs/default"), ReadReport()
    copies = {n: list(read_documents(f"inputs/annotators/{n}.sgml", report=report)) for n in "abc"}
    returned = {
        "summarize": run.summarize(product="Clio tablet"),
        "about": run.about("battery"),
        "track": run.track(product="Clio tablet", period="quarter"),
        "explain": run.explain("r04", 2)[0],
        "config": run.config,
        "evaluate_model": opinionkit.evaluate_model(run.model, "inputs/gold.jsonl"),
        "consult": consult("socal", "It is not very sturdy.")[0],
        "language": opinionkit.analyse("Fine.").language,
        "measure_agreement": measure_agreement(copies)["sentence"],
        "report": report,
    }

    for path in SURFACE["attributes"]:
        first, *steps = path
        found = returned[first]
        for step in steps:
            found = getattr(found, step) if isinstance(step, str) else found[step[0]]


@pytest.mark.parametrize("command", SURFACE["flags"])
def test_a_command_keeps_its_flags_and_choices(command, cli):
    done = cli(*command.split()[1:], "--help")

    assert done.returncode == 0
    assert set(SURFACE["flags"][command]) - set(re.findall(r"[\w-]+", done.stdout)) == set()


def test_entry_points_and_extras_keep_their_names():
    package = distribution("opinionkit")
    entries = {f"{it.group}:{it.name}": it for it in package.entry_points}

    for name in SURFACE["entry_points"]:
        entries[name].load()
    assert set(SURFACE["extras"]) <= set(package.metadata.get_all("Provides-Extra"))


def test_bundled_plugins_keep_their_options(cli):
    listed = json.loads(cli("plugins", "list", "--json").stdout)
    now = {f"{it['kind']} {it['name']}": it for it in listed if not it["error"]}

    for name, options in SURFACE["plugins"].items():
        assert set(options) <= set(now[name]["options"]), name


@pytest.mark.parametrize("code", SURFACE["word_lists"])
def test_a_language_keeps_the_word_lists_that_plugins_read(code):
    if code == "zh":
        pytest.importorskip("spacy_pkuseg")
    language = opinionkit.analyse([], code).language

    assert [name for name in SURFACE["word_lists"][code] if not language.words(name)] == []
