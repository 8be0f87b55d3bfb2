"""Sets of flags that several commands share."""

from collections.abc import Callable, Iterator
from functools import wraps
from inspect import Parameter, signature
from typing import Any

import typer


def with_flags(
    command: Callable[..., None], name: str, gather: Callable[..., object]
) -> Callable[..., None]:
    """Give a command the flags of `gather`, in place of the parameter that takes its result."""
    flags = [
        it.replace(kind=Parameter.KEYWORD_ONLY) for it in signature(gather).parameters.values()
    ]
    declared = signature(command, eval_str=True)
    own = [parameter for parameter in declared.parameters.values() if parameter.name != name]

    @wraps(command)
    def wrapper(**arguments: Any) -> None:
        gathered = gather(**{flag.name: arguments.pop(flag.name) for flag in flags})
        command(**arguments, **{name: gathered})

    # Typer builds the command line from the signature and the annotations.
    wrapper.__dict__["__signature__"] = declared.replace(parameters=own + flags)
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in own + flags}
    return wrapper


def pairs(items: list[str] | None, flag: str, example: str) -> Iterator[tuple[str, str]]:
    for item in items or ():
        key, equals, value = item.partition("=")
        if not equals:
            raise typer.BadParameter(f"{item!r} is not like {example}.", param_hint=flag)
        yield key.strip(), value.strip()
