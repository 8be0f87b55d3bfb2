"""What is particular to a language, read from a TOML file."""

import tomllib
from functools import cache
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from opinionkit.base.errors import ConfigError, suggest
from opinionkit_corpora.values.languages import parse_language

_BUNDLED = Path(__file__).parent / "languages"
MULTIPLE = "mul"
"""ISO's code for many languages at once."""


class Download(BaseModel):
    """The conda-forge build of a spaCy pipeline."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    version: str
    sha256: str
    build: str = "pyhd8ed1ab_0"
    """The last part of the file's name."""
    needs: str = ""
    """A module without which the pipeline does not load."""
    extra: str = ""
    """The extra of opinionkit that installs that module."""


class Language(BaseModel):
    """A language's pipeline and word lists."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    code: str = Field(pattern=r"^[\w-]+$")
    """Plugins choose their own data by it."""
    name: str
    pipeline: str
    """The spaCy pipeline to use unless the config names another."""
    download: Download | None = None
    script: str = ""
    """A word in the Unicode names of its letters, such as LATIN. Only plugins read it."""
    covers: list[str] = []
    """The ISO 639-1 codes that it stands for, the usual one first, where `code` does not say."""
    stops: str = ""
    """Further marks that always end a sentence."""
    spaced: bool = True
    """Whether spaces part its words."""
    variants: str = ""
    """Pairs of characters, parted by spaces. The first of a pair is read as the second."""
    lists: dict[str, list[str]] = {}
    intensifiers: dict[str, float] = {}
    """By what share each strengthens an opinion word. Below -1, it reverses the word."""

    def words(self, name: str) -> frozenset[str]:
        """A word list, such as `negators`. It is empty if the language has none of that name."""
        return frozenset(self.lists.get(name, ()))

    @property
    def usual(self) -> str | None:
        """The ISO 639-1 code of the reviews that it expects, if there is one."""
        return self.covers[0] if self.covers else parse_language(self.code)

    def reads(self, code: str | None) -> bool:
        """Whether ratings of a review in that language count. They do where either is unknown."""
        return code in (None, self.usual, *self.covers) or self.usual is None

    def fold(self, text: str) -> str:
        """The text with each of the `variants` in its standard form. Offsets stay as they were."""
        return text.translate(_folding(self.variants)) if self.variants else text

    @field_validator("variants")
    @classmethod
    def _check_pairs(cls, variants: str) -> str:
        if wrong := [pair for pair in variants.split() if len(pair) != 2]:
            raise ValueError(f"'{wrong[0]}' is not a pair of characters")
        return variants


@cache
def _folding(variants: str) -> dict[int, str]:
    return {ord(pair[0]): pair[1] for pair in variants.split()}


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
        own = tomllib.loads(path.read_text("utf-8-sig"))
        if own.get("extends") not in [*bundled]:
            return Language.model_validate(own)
        base = load_language(own.pop("extends"))
        language = Language.model_validate(dict(base) | own)
        lists = {name: [*base.lists.get(name, ()), *it] for name, it in language.lists.items()}
        return language.model_copy(update={"lists": base.lists | lists})
    except (OSError, UnicodeError, tomllib.TOMLDecodeError, ValidationError) as error:
        raise ConfigError(f"{path}: not a language file: {error}") from error
