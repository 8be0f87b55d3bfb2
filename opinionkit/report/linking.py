"""Joining JavaScript modules into one script, since a page that is one file can import nothing."""

import re
from pathlib import Path

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async function|function|const) (\w+))", re.MULTILINE)


def linked(entry: Path) -> str:
    """Each module keeps its own scope. Only named imports and exports are known, and no circle."""
    numbers: dict[Path, int] = {}
    script = ['"use strict";']

    def add(path: Path) -> str:
        if path not in numbers:
            source = _IMPORT.sub(
                lambda it: f"const {it[1]} = {add((path.parent / it[2]).resolve())};",
                path.read_text("utf-8"),
            )
            names = ", ".join(name for _, name in _EXPORT.findall(source))
            body = _EXPORT.sub(r"\1", source)
            numbers[path] = len(numbers)
            scope = f"(() => {{\n{body}return {{ {names} }};\n}})()"
            script.append(f"const module{numbers[path]} = {scope};")
        return f"module{numbers[path]}"

    add(entry.resolve())
    return "\n".join(script)
