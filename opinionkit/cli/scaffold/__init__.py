"""Starting a plugin's package from the templates."""

import re
from importlib.metadata import version
from pathlib import Path
from string import Template

from opinionkit.base.errors import OpinionKitError
from opinionkit.config.schema import ANNOTATIONS, BIGRAMS, DOCUMENT
from opinionkit.plugin.discovery.installed import installed
from opinionkit_corpora.output import drafted

_TEMPLATES = Path(__file__).parent / "templates"
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:[_-][A-Za-z0-9]+)*")
_MAX_NAME_LENGTH = 60
# The last two would give a module the name of one of opinionkit's own.
_RESERVED = (ANNOTATIONS, BIGRAMS, DOCUMENT, "corpora", "plugins")


def create_package(name: str, kind: str, parent: Path) -> Path:
    """Write the folder `name` in `parent`, whole or not at all. Return the plugin's source file."""
    _check_name(name, kind)
    folder = parent / name
    if folder.exists():
        raise OpinionKitError(f"{folder} exists. Choose another name, or move it first.")
    words = re.split(r"[_-]", name.lower())
    # With the prefix, a plugin called emoji or json shadows no other package.
    module = "_".join(["opinionkit", *words])
    values = {
        "name": name,
        "kind": kind,
        "module": module,
        "distribution": module.replace("_", "-"),
        "class_name": "".join(word.capitalize() for word in (*words, kind)),
        "suffix": name.lower(),
        "opinionkit_version": version("opinionkit"),
    }
    source = Path("src", module, "__init__.py")
    files = {
        Path("pyproject.toml"): _fill("pyproject.toml", values),
        Path("README.md"): _fill("README.md", values) + _fill(f"{kind}/usage.md", values),
        source: _fill(f"{kind}/plugin.py", values),
        source.with_name("py.typed"): "",
        Path("tests", f"test_{'_'.join(words)}.py"): _fill(f"{kind}/test.py", values),
    }
    with drafted(folder) as draft:
        for path, content in files.items():
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            (draft / path).write_text(content, "utf-8")
    return folder / source


def _check_name(name: str, kind: str) -> None:
    if not _NAME.fullmatch(name) or len(name) > _MAX_NAME_LENGTH:
        raise OpinionKitError(
            f"{name!r} cannot name a plugin. Start with a letter, and use up to {_MAX_NAME_LENGTH} "
            "letters and digits with _ or - between words, as in my_expert."
        )
    if name.lower() in _RESERVED:
        raise OpinionKitError(f"The name '{name}' is reserved. Choose another.")
    for rival in installed().named(name, kind):
        raise OpinionKitError(
            f"{rival.package} already has the {rival.title}. Choose another name."
        )


def _fill(template: str, values: dict[str, str]) -> str:
    return Template((_TEMPLATES / f"{template}.in").read_text("utf-8")).substitute(values)
