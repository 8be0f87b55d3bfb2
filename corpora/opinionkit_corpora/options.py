"""The options that say how to read a corpus."""

import io
import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from opinionkit_corpora.errors import CorpusError, suggestion
from opinionkit_corpora.records import ROLES

_Model = TypeVar("_Model", bound=BaseModel)
_NUMBER = r"\s*([+-]?\d+(?:\.\d+)?)\s*"
_RANGE = re.compile(rf"{_NUMBER}(?:-|–|\.\.|to|,|:){_NUMBER}")


class ReadOptions(BaseModel):
    """The keyword arguments of `read_documents`. Each can be written in TOML."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    format: str | None = None
    """The reader's name. Left out, it is recognised for each file."""
    encoding: str | None = None
    columns: dict[str, str | tuple[str, ...]] = {}
    """The column for each field, by name or by number from 1. An empty name drops the field.

    The text may have several.
    """
    scale: tuple[float, float] | None = None
    """The worst and the best rating, as `[0, 10]` or `"0-10"`."""
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    sheet: str | None = None
    """The worksheet of an Excel file."""
    skip_bad: bool = False
    """Count and list faulty records instead of stopping at the first."""
    topics: tuple[Path, ...] = ()
    """Topic files to join with the documents."""
    judgements: tuple[Path, ...] = ()
    """Qrels, or the novelty track's relevant sentences, to join with the documents."""
    novel: tuple[Path, ...] = ()
    """The novelty track's new sentences."""
    grades: Literal["relevance", "opinion"] | None = None
    """Whether grades 2, 3 and 4 mean negative, mixed and positive, as they do for Blog06."""
    reader_options: dict[str, Any] = {}
    """Checked against the `Options` of the reader."""

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            io.TextIOWrapper(io.BytesIO(), encoding=name or "utf-8")
        except LookupError:
            raise ValueError(f"{name!r} is not an encoding; try utf-8, cp1252 or big5") from None
        return name

    @field_validator("columns", mode="before")
    @classmethod
    def _known_fields(cls, columns: object) -> object:
        if not isinstance(columns, Mapping):
            return columns
        named: dict[str, str | tuple[str, ...]] = {}
        for field, given in columns.items():
            if field not in ROLES:
                raise ValueError(f"no field {field!r}. {suggestion(str(field), ROLES)}")
            listed = given if isinstance(given, list | tuple) else [given]
            names = tuple(dict.fromkeys("" if name is None else str(name) for name in listed))
            if len(names) > 1 and field != "text":
                raise ValueError(f"only the text can have several columns, not the {field}")
            named[field] = names if len(names) > 1 else "".join(names)
        return named

    @field_validator("scale", mode="before")
    @classmethod
    def _spelled_range(cls, scale: object) -> object:
        if isinstance(scale, str) and (match := _RANGE.fullmatch(scale)):
            return match.groups()
        if isinstance(scale, str | int | float):
            raise ValueError("give the worst and the best rating, as in 0-10")
        return scale

    @field_validator("scale")
    @classmethod
    def _two_ends(cls, scale: tuple[float, float] | None) -> tuple[float, float] | None:
        if scale and (scale[0] == scale[1] or not math.isfinite(scale[1] - scale[0])):
            raise ValueError("the worst and the best rating must be two different numbers")
        return scale

    @field_validator("topics", "judgements", "novel", mode="before")
    @classmethod
    def _one_or_many(cls, paths: object) -> object:
        return (paths,) if isinstance(paths, str | Path) else paths


def validated(model: type[_Model], values: Mapping[str, object], what: str) -> _Model:
    """Build `model`, or say in one message which option is wrong."""
    for name in values:
        if name not in model.model_fields:
            raise CorpusError(f"Unknown {what} {name!r}. {suggestion(name, model.model_fields)}")
    try:
        return model.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        problem = first["msg"].removeprefix("Value error, ")
        named = f"{what} {place!r}" if place else f"{what}s"
        raise CorpusError(f"Bad {named}: {problem}") from None
