"""Checks of what a plugin of any kind declares."""

import tomllib
from typing import Any

import tomli_w
from pydantic import BaseModel, ValidationError

from opinionkit.base.errors import suggest
from opinionkit.config.registry import require_usable_name
from opinionkit.config.schema import ANNOTATIONS, BIGRAMS, DOCUMENT
from opinionkit.plugin.discovery.installed import describe_clash, installed
from opinionkit.testing.specimen import CheckError, NotApplicableError, Specimen


def check_name(specimen: Specimen) -> None:
    definition = specimen.definition
    require_usable_name(definition)
    if definition.kind == "expert" and definition.name in (ANNOTATIONS, BIGRAMS, DOCUMENT):
        raise CheckError(f"Configs reserve the name '{definition.name}'. Choose another `name`.")
    rivals = installed().named(definition.name, definition.kind)
    if len(rivals) > 1:
        raise CheckError(describe_clash(rivals))


def check_options(specimen: Specimen) -> None:
    model = specimen.definition.options_model
    known = model.model_fields if model else {}
    for key in specimen.options:
        if key not in known:
            raise CheckError(f"It has no option '{key}'. {suggest(key, known)}")
    try:
        options = specimen.definition.create(specimen.options).options
    except ValidationError as error:
        remedy = "Give options for the check with --set KEY=VALUE (options= in Python)."
        # To have options that a user must give is no fault.
        incomplete = all(it["type"] == "missing" or not it["loc"] for it in error.errors())
        outcome = NotApplicableError if incomplete and not specimen.options else CheckError
        raise outcome(f"{_describe(error)}. {remedy}") from None
    if model is not None:
        _check_round_trip(model, options)


def _check_round_trip(model: type[BaseModel], options: BaseModel) -> None:
    """A run writes its options to TOML and JSON, and they are validated when read back."""
    try:
        stored: dict[str, Any] = options.model_dump(mode="json", exclude_none=True, warnings=False)
        again = model(**tomllib.loads(tomli_w.dumps(stored)))
    except ValidationError as error:
        raise CheckError(
            f"{_describe(error)}. Make the default satisfy the option's own type and limits."
        ) from None
    except (TypeError, ValueError) as error:
        raise CheckError(
            f"The options cannot be written to a config ({error}). Use numbers, strings, booleans, "
            "paths, lists and dicts."
        ) from None
    for key, value in again.model_dump(mode="json").items():
        before = stored.get(key)
        if value != before and getattr(again, key) != getattr(options, key):
            raise CheckError(
                f"The option '{key}' is {before!r}, and {value!r} once saved and read back. Give "
                "it no alias, and a validator that leaves its own output as it is."
            )


def _describe(error: ValidationError) -> str:
    return "; ".join(
        f"{'.'.join(map(str, problem['loc'])) or 'Options'}: "
        + problem["msg"].removeprefix("Value error, ")
        for problem in error.errors()
    )


CHECKS = (check_name, check_options)
