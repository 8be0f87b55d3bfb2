"""Run the examples in the docs, each page in a folder of its own.

`python` and `sh` blocks run, a block with a title is written to that file, and others are shown.
"""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!https?:)([^)#]+)(?:#[^)]*)?\)")


def blocks(page):
    return BLOCK.findall(page.read_text("utf-8"))


def has_examples(page):
    return any(kind in ("python", "sh") and not title for kind, title, _ in blocks(page))


@pytest.mark.parametrize("page", [*filter(has_examples, PAGES)], ids=lambda page: page.stem)
def test_the_examples_run(page, tmp_path, monkeypatch):
    for folder in ("corpora/samples", "docs/examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    namespace = {"__name__": "__main__"}
    for kind, title, code in blocks(page):
        if title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(code, "utf-8")
        elif kind == "python":
            exec(compile(code, page.name, "exec"), namespace)
        elif kind == "sh":
            done = subprocess.run(["bash", "-ec", code], capture_output=True, text=True)
            assert done.returncode == 0, code + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    assert [link for link in LINK.findall(prose) if not (page.parent / link).exists()] == []


def test_the_api_reference_is_whole_and_current():
    script = runpy.run_path(str(ROOT / "docs" / "build_api.py"))
    page = script["page"]()

    assert [line for line in page.splitlines() if script["MISSING"] in line] == []
    assert script["PAGE"].read_text("utf-8") == page, "Run: python docs/build_api.py"
