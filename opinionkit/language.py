"""What is particular to a language, read from a TOML file."""

import tomllib
from functools import cache
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from opinionkit.errors import ConfigError, suggest

_BUNDLED = Path(__file__).parent / "languages"


class Download(BaseModel):
    """The conda-forge build of a spaCy pipeline."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    version: str
    sha256: str


class Language(BaseModel):
    """A language's pipeline and word lists."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    code: str
    name: str
    pipeline: str
    """The spaCy pipeline to use unless the config names another."""
    download: Download | None = None
    lists: dict[str, list[str]] = {}
    intensifiers: dict[str, float] = {}
    """By what share each strengthens an opinion word. Below -1, it reverses the word."""

    def words(self, name: str) -> frozenset[str]:
        """A word list, such as `negators`. It is empty if the language has none of that name."""
        return frozenset(self.lists.get(name, ()))


def bundled_languages() -> dict[str, Path]:
    return {path.stem: path for path in _BUNDLED.glob("*.toml")}


@cache
def load_language(code_or_path: str) -> Language:
    """A bundled language by its code, or the user's own by the path of its file."""
    bundled = bundled_languages()
    if code_or_path not in bundled and not code_or_path.endswith(".toml"):
        raise ConfigError(
            f"Unknown language '{code_or_path}'. {suggest(code_or_path, bundled)} "
            "For another, give the path of its .toml file."
        )
    path = bundled.get(code_or_path, Path(code_or_path))
    try:
        return Language.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except (OSError, UnicodeError, tomllib.TOMLDecodeError, ValidationError) as error:
        raise ConfigError(f"{path}: not a language file: {error}") from error
