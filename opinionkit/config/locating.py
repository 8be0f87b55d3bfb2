"""Where a key of a config came from: for error messages, and for relative paths."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from pydantic import ValidationError

Key: TypeAlias = tuple[str | int, ...]
_ABOUT_KEY = re.compile(r"([\w-]+\.[\w.-]+): (.*)")
"""From a check of the whole config, for which pydantic knows no key."""
_UNKNOWN_KEY = re.compile(r"unknown key '(.*?)'")


@dataclass(frozen=True)
class Origins:
    file: Path | None
    overridden: Collection[str]

    def path(self, key: Key, value: str | Path) -> str:
        """A path in a file starts at that file's folder, and any other at the working folder."""
        folder = self.file.parent if self.file and not self._is_overridden(key) else Path()
        return str((folder / Path(value).expanduser()).absolute())

    def place(self, key: Key) -> str:
        """The start of a message about `key`, as in `config.toml:12: model.sparsity: `."""
        name = f"{_dotted(key)}: " if key else ""
        if self.file is None or self._is_overridden(key):
            return name
        line = _line_of(key, self.file.read_text("utf-8-sig").splitlines())
        return f"{self.file}:{line}: {name}" if line else f"{self.file}: {name}"

    def describe(self, error: ValidationError, table: Key = ()) -> str:
        messages = []
        for problem in error.errors():
            key = *table, *problem["loc"]
            message = problem["msg"].removeprefix("Value error, ")
            if about := _ABOUT_KEY.fullmatch(message):
                key, message = (*key, *about[1].split(".")), about[2]
            elif unknown := _UNKNOWN_KEY.match(message):
                key = *key, unknown[1]
            elif problem["type"] not in ("value_error", "missing"):
                message += f", not {problem['input']!r}"
            messages.append(self.place(key) + message)
        return "\n".join(messages)

    def _is_overridden(self, key: Key) -> bool:
        dotted = _dotted(key) + "."
        return bool(key) and any(dotted.startswith(f"{other}.") for other in self.overridden)


def _dotted(key: Key) -> str:
    return ".".join(map(str, key))


def _line_of(key: Key, lines: list[str]) -> int | None:
    """The line that spells out most of `key`. tomllib keeps no positions."""
    wanted = [step for step in key if isinstance(step, str)]
    table: list[str] = []
    best_line, best_depth = None, 0
    for number, line in enumerate(lines, 1):
        if header := re.match(r"\s*\[+([^\]]+)\]", line):
            spelt = table = header[1].strip().split(".")
        else:
            spelt = table + line.partition("=")[0].strip().split(".")
        depth = min(len(spelt), len(wanted))
        if depth > best_depth and spelt[:depth] == wanted[:depth]:
            best_line, best_depth = number, depth
    return best_line
