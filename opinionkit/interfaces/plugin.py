"""What experts, labels and similarities have in common."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import BaseModel, ConfigDict

from opinionkit.language import Language, load_language

if TYPE_CHECKING:
    from opinionkit.interfaces.expert import Expert


class Options(BaseModel):
    """The base of a plugin's options. A field's docstring is its help text."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )


class Plugin:
    """A named part of the model, with options."""

    name: ClassVar[str]
    """What a config calls it. By default, its entry point's name or its class's, in snake case."""
    Options: ClassVar[type[BaseModel]] = Options

    options: Any = Options()
    language: Language = load_language("en")
    """The language of the text, set before any other method is called."""
    experts: Mapping[str, "Expert"] = {}
    """The experts that `requires` names, fitted before this plugin is."""

    def __init__(self, **options: Any) -> None:
        self.options = self.Options(**options)

    def requires(self) -> Sequence[str]:
        """The names, in the config, of the experts that this plugin builds on."""
        return ()
