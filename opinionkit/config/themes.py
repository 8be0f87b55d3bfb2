"""The themes file, which a person can edit."""

import os
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import tomli_w

from opinionkit.base.errors import ConfigError, suggest
from opinionkit.config.locating import Origins

OVERALL = "overall"
"""The theme of verdicts on the whole, which are nothing to fix."""
MAX_THEMES, MAX_BYTES = 500, 1_000_000

_PREFACE = """\
# Each table is a theme, and its name is enough. Put a name with spaces in quotes.
# To rename a theme, change its name and keep its examples. To merge two, move the examples of one
# to the other, and delete it. Then: opinionkit themes RUN_DIR --apply THIS_FILE

"""


class Theme(NamedTuple):
    """A heading for opinions."""

    name: str
    description: str = ""
    examples: tuple[str, ...] = ()
    """Other names for it, or words that are said of it."""

    @property
    def is_overall(self) -> bool:
        return OVERALL in (self.name.lower(), *self.examples)


def to_toml(themes: Iterable[Theme]) -> str:
    tables = {
        theme.name: {
            key: value for key, value in theme._asdict().items() if value and key != "name"
        }
        for theme in themes
    }
    return _PREFACE + tomli_w.dumps(tables)


def read_themes(path: str | os.PathLike[str]) -> tuple[Theme, ...]:
    file = Path(path)
    try:
        if file.stat().st_size > MAX_BYTES:
            raise ConfigError(f"{file}: a themes file may have up to {MAX_BYTES:,} bytes.")
        tables = tomllib.loads(file.read_text("utf-8-sig"))
    except OSError as error:
        raise ConfigError(f"{file}: {error.strerror}.") from None
    except UnicodeError:
        raise ConfigError(f"{file} is not in UTF-8. Save it in that encoding.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ConfigError(
            f"{file}: {error}. Begin each theme with its name in brackets, once, and in quotes "
            'unless it is one plain word: ["room size"].'
        ) from None
    if not 0 < len(tables) <= MAX_THEMES:
        raise ConfigError(
            f"{file} has {len(tables)} themes. Give from 1 to {MAX_THEMES}, each as a line like "
            "[cleanliness]."
        )
    return tuple(_theme(name, table, Origins(file, ())) for name, table in tables.items())


def _theme(name: str, table: object, origins: Origins) -> Theme:
    def fault(message: str, *key: str) -> ConfigError:
        return ConfigError(origins.place((name, *key)) + message)

    if not isinstance(table, dict):
        raise fault("this is no theme. Begin each with its name in brackets, like [cleanliness].")
    if not any(map(str.isalnum, name)):
        raise fault("a theme's name needs a word.")
    for key in table.keys() - Theme._fields[1:]:
        raise fault(f"unknown key '{key}'. {suggest(key, Theme._fields[1:])}", key)
    description, examples = table.get("description", ""), table.get("examples", [])
    examples = [examples] if isinstance(examples, str) else examples
    if not isinstance(description, str):
        raise fault("give text in quotes.", "description")
    if not isinstance(examples, list) or not all(isinstance(it, str) for it in examples):
        raise fault('give a list of texts, like ["stained sheets", "spotless"].', "examples")
    return Theme(name, description, tuple(examples))
