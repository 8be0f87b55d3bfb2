"""The flags that `evaluate` and `tune` share."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from opinionkit.base.errors import OpinionKitError
from opinionkit_corpora import refuse_overwrite

GoldInputs = Annotated[
    list[str] | None,
    typer.Argument(metavar="GOLD", help="Reviews whose sentences have gold labels."),
]
Domains = Annotated[
    list[str] | None,
    typer.Option("--domains", metavar="A,B", help="The topics to score. By default, all."),
]
Fine = Annotated[
    bool, typer.Option("--fine", help="Cross-validate, learning from the other folds' labels.")
]
Pooled = Annotated[
    bool, typer.Option("--pooled", help="As --fine, with the labels of all domains at once.")
]
Folds = Annotated[
    int, typer.Option("--folds", min=2, metavar="N", help="How many folds --fine makes.")
]


def domain_names(lists: Sequence[str] | None) -> list[str]:
    return [name.strip() for names in lists or () for name in names.split(",") if name.strip()]


def check_output(output: Path, inputs: Iterable[str | Path | None]) -> None:
    """Refuse a destination before the long work, and not after it."""
    if output.is_dir():
        raise OpinionKitError(f"{output} is a folder. Name a file to write.")
    refuse_overwrite(output, filter(None, inputs))
