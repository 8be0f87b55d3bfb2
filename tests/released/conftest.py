import json
import shutil
from pathlib import Path

import pytest

RELEASE = Path(__file__).parent / "v0_1_0"
PROSE = {"reason", "notes", "message"}
"""Keys whose wording may change."""


@pytest.fixture(scope="module")
def release_copy(tmp_path_factory):
    return shutil.copytree(RELEASE, tmp_path_factory.mktemp("released") / RELEASE.name)


@pytest.fixture(autouse=True)
def _work_in_a_copy(release_copy, monkeypatch):
    """So that no test can change what the release wrote."""
    monkeypatch.chdir(release_copy)


@pytest.fixture(scope="session")
def json_lines():
    return lambda path: [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]


@pytest.fixture(scope="session")
def assert_holds():
    """Check that `found` has all that was `recorded`. An object may have gained keys."""

    def check(found, recorded, tolerance=1e-4, place="$"):
        if isinstance(recorded, dict):
            for key, value in recorded.items():
                assert key in found, f"{place}.{key} is gone"
                if key not in PROSE:
                    check(found[key], value, tolerance, f"{place}.{key}")
        elif isinstance(recorded, list):
            assert len(found) == len(recorded), place
            for number, pair in enumerate(zip(found, recorded, strict=True)):
                check(*pair, tolerance, f"{place}[{number}]")
        elif isinstance(recorded, float):
            assert found == pytest.approx(recorded, abs=tolerance), place
        else:
            assert found == recorded, place

    return check
