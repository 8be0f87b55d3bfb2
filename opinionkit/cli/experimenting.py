"""The flags that `evaluate` and `tune` share."""

from collections.abc import Sequence
from typing import Annotated

import typer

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
