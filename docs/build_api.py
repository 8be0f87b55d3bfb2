"""Writes api.md from the docstrings of the public names: `python docs/build_api.py`."""

import ast
import inspect
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from pathlib import Path

PAGE = Path(__file__).with_name("api.md")
MODULES = ("opinionkit", "opinionkit.testing", "opinionkit_corpora")
MISSING = "(undocumented)"
_HEAD = """# API reference

Every public name, with the first paragraph of its docstring. Python's `help()` shows the rest, and
the types. `**filters` are the keywords that [choose reviews](running.md#choose-reviews).
`python docs/build_api.py` writes this page.
"""
_FILTERS = "product=None, topic=None, where=None, since=None, until=None"
_EXPLAINED_IN = {
    "Document": "formats.md#the-native-format",
    "Expert": "plugins.md#what-they-share",
    "Language": "languages.md",
    "Opinion": "running.md",
    "ReadOptions": "formats.md#options",
    "Reader": "plugins.md#readers",
    "SentenceResult": "running.md",
    "Source": "plugins.md#readers",
}
"""Classes whose members are only listed here, since a page of the manual explains them."""


def page() -> str:
    entries, described = [_HEAD], set()
    listed_under: dict[ast.stmt, str] = {}
    for module in MODULES:
        entries.append(f"## {module}\n")
        for name in sorted(import_module(module).__all__, key=str.lower):
            if (place := _definition(module, name)) not in described:
                described.add(place)
                entries.append("\\\n".join(_entry(*place, listed_under)) + "\n")
    return "\n".join(entries)


@cache
def _statements(module: str) -> list[ast.stmt]:
    """A package that imports lazily lists its names in a stub."""
    source = Path(inspect.getfile(import_module(module)))
    stub = source.with_suffix(".pyi")
    return ast.parse((stub if stub.exists() else source).read_text("utf-8")).body


def _definition(module: str, name: str) -> tuple[str, str]:
    for node in _statements(module):
        if isinstance(node, ast.ImportFrom) and name in (alias.name for alias in node.names):
            return _definition(f"{module}.{node.module}" if node.level else str(node.module), name)
    return module, name


def _members(body: list[ast.stmt]) -> Iterator[tuple[str, ast.stmt, str]]:
    """Each public name that the statements define, with its definition and its summary."""
    for node, following in zip(body, [*body[1:], None], strict=True):
        match node, following:
            case ((ast.FunctionDef(name=name) | ast.ClassDef(name=name)), _):
                text = ast.get_docstring(node) or MISSING
            case ((ast.AnnAssign(target=ast.Name(name)) | ast.Assign(targets=[ast.Name(name)])), _):
                after = following.value if isinstance(following, ast.Expr) else None
                text = str(after.value) if isinstance(after, ast.Constant) else ""
            case _:
                continue
        if not name.startswith("_") and name != "model_config":
            yield name, node, " ".join(text.partition("\n\n")[0].split())


def _entry(module: str, name: str, listed_under: dict[ast.stmt, str]) -> Iterator[str]:
    """The lines for one name. Members that classes share are listed under the first of them."""
    node, text = next(it[1:] for it in _members(_statements(module)) if it[0] == name)
    yield f"**`{_signature(name, node)}`** {text or MISSING}"
    if not isinstance(node, ast.ClassDef):
        return
    link = _EXPLAINED_IN.get(name)
    shared: defaultdict[str, list[str]] = defaultdict(list)
    bare, explained = [], []
    for key, member, text in _class_members(getattr(import_module(module), name)):
        if (first := listed_under.setdefault(member, name)) != name:
            shared[first].append(f"`{key}`")
        elif text and not link:
            explained.append(f"`{_signature(key, member)}` {text}")
        else:
            bare.append(f"`{_signature(key, member)}`")
    yield from (f"{', '.join(keys)} As for `{first}`." for first, keys in shared.items())
    if bare:
        yield ", ".join(bare) + f" ([details]({link}))" * bool(link)
    yield from explained


def _class_members(public: type) -> Iterable[tuple[str, ast.stmt, str]]:
    """Its own members, and those that it inherits from the project's classes."""
    members = {}
    for owner in reversed(public.__mro__):
        if owner.__module__.startswith("opinionkit"):
            for node in _statements(owner.__module__):
                if isinstance(node, ast.ClassDef) and node.name == owner.__name__:
                    members |= {member[0]: member for member in _members(node.body)}
    return members.values()


def _signature(name: str, node: ast.stmt) -> str:
    """Without types, but for a result that is one of the project's classes or holds some."""
    if not isinstance(node, ast.FunctionDef):
        return name
    if any("property" in ast.unparse(it) for it in node.decorator_list):
        return name
    for parameter in ast.walk(node.args):
        if isinstance(parameter, ast.arg):
            parameter.annotation = None
    parameters = re.sub(r"^(self|cls)\b(, )?", "", ast.unparse(node.args))
    if _FILTERS in parameters:
        parameters = parameters.replace(f", {_FILTERS}", "").removesuffix(", *") + ", **filters"
    result = ast.unparse(node.returns).replace("'", "") if node.returns else ""
    has_entry = any(word in _public_names() for word in re.findall(r"\w+", result))
    return f"{name}({parameters})" + f" -> {result}" * has_entry


@cache
def _public_names() -> set[str]:
    return {name for module in MODULES for name in import_module(module).__all__}


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
