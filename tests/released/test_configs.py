"""A config that changes a part of a preset of 0.1.0 is still taken, whatever the preset is now."""

import json
import tomllib
from pathlib import Path

import pytest

import opinionkit

RELEASE = Path(__file__).parent / "v0_1_0"
SECTIONS = ("experts", "labels", "similarities")
CHANGES = tomllib.loads((RELEASE / "configs/changes.toml").read_text("utf-8"))["changes"]


def settings(preset):
    """Each dotted key of the preset as 0.1.0 filled it, with its value."""
    filled = tomllib.loads((RELEASE / "runs" / preset / "config.toml").read_text("utf-8"))
    tables = {name: filled[name] for name in ("analysis", "model", "readout", "compute")}
    for section in SECTIONS:
        tables |= {f"{section}.{name}": it for name, it in filled.get(section, {}).items()}
    return {f"{name}.{key}": value for name in tables for key, value in tables[name].items()}


def value_of(key, toml):
    found = tomllib.loads(toml)
    for part in key.split("."):
        found = found[part]
    return found


def assert_ran(folder, change):
    for key, value in change.items():
        assert value_of(key, (folder / "config.toml").read_text("utf-8")) == value
    assert len(list(opinionkit.load_run(folder).sentences())) > 20


@pytest.mark.parametrize("preset", ["default", "paper", "chinese", "embeddings", "neural"])
def test_each_key_of_a_preset_can_be_set_alone(preset):
    for key, value in settings(preset).items():
        assert value_of(key, opinionkit.load_config(preset, {key: value}).to_toml()) == value


@pytest.mark.parametrize("change", CHANGES, ids=" ".join)
def test_a_change_to_the_default_runs(change, cli, tmp_path):
    lines = [f"{key}={json.dumps(value)}" for key, value in change.items()]
    (tmp_path / "mine.toml").write_text("\n".join(['extends = "default"', *lines]))
    flags = [part for line in lines for part in ("--set", line)]

    done = cli("run", "inputs/few.jsonl", *flags, "--out", tmp_path / "run")

    assert done.returncode == 0, done.stderr
    assert_ran(tmp_path / "run", change)
    assert opinionkit.load_config(tmp_path / "mine.toml") == opinionkit.load_config(
        "default", change
    )


@pytest.mark.parametrize("name", ["partial", "implicit", "study"])
def test_a_config_with_partial_tables_runs(name, cli, tmp_path, assert_holds):
    written = tomllib.loads(Path(f"configs/{name}.toml").read_text("utf-8"))

    done = cli("run", "--config", f"configs/{name}.toml", "--out", tmp_path / "run")

    assert done.returncode == 0, done.stderr
    filled = tomllib.loads((tmp_path / "run/config.toml").read_text("utf-8"))
    assert_holds(filled, {key: written[key] for key in (*SECTIONS, "model") if key in written})
