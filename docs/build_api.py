"""Writes api.md from the docstrings of the public names: `python docs/build_api.py`."""

import ast
import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

PAGE = Path(__file__).with_name("api.md")
MODULES = ("opinionkit", "opinionkit.testing", "opinionkit_corpora")
MISSING = "(undocumented)"
_HEAD = """# API reference

Every public name. `python docs/build_api.py` writes this page from the docstrings.
"""


def page() -> str:
    lines, described = [_HEAD], set()
    for module in MODULES:
        lines.append(f"## {module}\n")
        for name in sorted(import_module(module).__all__, key=str.lower):
            if (place := _definition(module, name)) not in described:
                described.add(place)
                lines += [*_entry(*place), ""]
    return "\n".join(lines)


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
    """Each public name that the statements define, with its definition and its docstring."""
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
            yield name, node, " ".join(text.split())


def _entry(module: str, name: str) -> Iterator[str]:
    node, text = next(it[1:] for it in _members(_statements(module)) if it[0] == name)
    yield f"**`{_signature(name, node)}`** {text or MISSING}"
    if not isinstance(node, ast.ClassDef):
        return
    members = {}
    for owner in reversed(getattr(import_module(module), name).__mro__):
        if owner.__module__.startswith("opinionkit"):
            (own,) = (
                it
                for it in _statements(owner.__module__)
                if isinstance(it, ast.ClassDef) and it.name == owner.__name__
            )
            members |= {key: (it, text) for key, it, text in _members(own.body)}
    if members:
        yield ""
    if bare := [f"`{_signature(key, it)}`" for key, (it, text) in members.items() if not text]:
        yield f"- {', '.join(bare)}"
    yield from (f"- `{_signature(key, it)}` {text}" for key, (it, text) in members.items() if text)


def _signature(name: str, node: ast.stmt) -> str:
    """Without the types of parameters, which an editor shows."""
    if isinstance(node, ast.ClassDef):
        return f"class {name}"
    if not isinstance(node, ast.FunctionDef):
        return name
    if any("property" in ast.unparse(it) for it in node.decorator_list):
        return name
    for parameter in ast.walk(node.args):
        if isinstance(parameter, ast.arg):
            parameter.annotation = None
    parameters = re.sub(r"^(self|cls)\b(, )?", "", ast.unparse(node.args))
    result = ast.unparse(node.returns).replace("'", "") if node.returns else "None"
    return f"{name}({parameters})" + f" -> {result}" * (result != "None")


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
