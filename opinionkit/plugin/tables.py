"""The keys of a plugin's table in a config that the core reads. The rest are its options."""

from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    NonNegativeFloat,
    PositiveFloat,
    model_validator,
)

from opinionkit.base.errors import suggest

_T = TypeVar("_T")
Unsettable = Annotated[_T | None, BeforeValidator(lambda value: None if value == "" else value)]
"""TOML has no null, so an empty value takes back what a preset has set."""


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, table: Any) -> Any:
        if isinstance(table, dict) and cls.model_config["extra"] == "forbid":
            for key in table:
                if key not in cls.model_fields:
                    raise ValueError(f"unknown key '{key}'. {suggest(key, cls.model_fields)}")
        return table


class OpenSection(Section):
    """A table whose other keys are options for a plugin."""

    model_config = ConfigDict(extra="allow")

    @property
    def options(self) -> dict[str, Any]:
        return dict(self.model_extra or {})


class PluginConfig(OpenSection):
    plugin: str = ""
    """An installed plugin's name, or `file.py:Name`. By default, the name of the table."""
    enabled: bool = True


class ExpertConfig(PluginConfig):
    features: bool = True
    """Whether its features enter the model. Labels and other plugins can use it either way."""
    subjectivity_weight: float = 1.0
    """How much its phrases' subjectivity counts, where the readout uses that."""
    strength_weight: NonNegativeFloat = 1.0
    """How much its rating counts towards a sentence's strength, where the readout uses that."""
    silence_is_neutral: bool = False
    """Whether, for that strength, its abstaining counts as a rating of 0, as suits a lexicon."""


class LabelConfig(PluginConfig):
    source: str
    """`document`, `annotations`, or the name of an expert."""
    variance: PositiveFloat = 1.0
    """How far a label may lie from the sentence's rating (eta)."""
    neutral_variance: Unsettable[PositiveFloat] = None
    """The variance in reviews of three stars, if it differs."""
    agreement_precision: Unsettable[PositiveFloat] = None
    """Where there are annotations, learn each sentence's variance, scaled by this (tau)."""


class SimilarityConfig(PluginConfig):
    weight: NonNegativeFloat = 1.0
    """How hard neighbours pull on each other."""


# A new key here would clash with the option of that name in somebody's plugin.
PLUGIN_TABLES: dict[str, type[PluginConfig]] = {
    "experts": ExpertConfig,
    "labels": LabelConfig,
    "similarities": SimilarityConfig,
}


KINDS = {"experts": "expert", "labels": "label", "similarities": "similarity"}
"""The kind of the plugins in each section of a config."""
