import re
from importlib.metadata import distribution

import pytest

from opinionkit import PluginError
from opinionkit.testing import run_checks
from opinionkit_corpora import ReadReport, installed_plugins, read_records

BUNDLED = sorted({found.name for found in installed_plugins() if found.package == "opinionkit"})


@pytest.fixture(scope="module")
def files_by_format(samples):
    report = ReadReport()
    list(read_records(samples, report=report))
    files = {}
    for file in report.files:
        files.setdefault(file.format, []).append(file.name)
    return files


def test_every_entry_point_loads():
    entries = distribution("opinionkit").entry_points.select(group="opinionkit")

    assert entries.names - {"readers"} < set(BUNDLED)
    assert [it for it in installed_plugins() if it.package == "opinionkit" and it.error] == []


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_plugin_conforms(name, files_by_format):
    try:
        results = run_checks(name, examples=files_by_format.get(name, ()))
    except PluginError as error:
        if re.search(r"needs the `\w+` extra", str(error)):
            pytest.skip(str(error))
        raise

    assert [it for it in results if it.status == "failed"] == []
    assert [it for it in results if it.status == "skipped" and it.kind != "reader"] == []
