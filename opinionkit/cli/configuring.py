"""The flags that choose a config or a model, shared by the commands that need one."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from opinionkit.base.errors import ConfigError

if TYPE_CHECKING:
    from opinionkit.config.schema import Config

Preset = Annotated[
    str | None,
    typer.Option(
        "--preset",
        metavar="NAME",
        help="default, fast, multilingual, neural, embeddings, classic, paper or chinese.",
    ),
]
ConfigFile = Annotated[Path | None, typer.Option("--config", metavar="FILE", help="A TOML config.")]
Overrides = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change one key of the config."),
]
Train = Annotated[
    list[str] | None,
    typer.Option("--train", metavar="INPUT", help="Reviews that are only learned from."),
]
ModelFolder = Annotated[
    Path | None,
    typer.Option("--model", metavar="DIR", help="A run or a model. By default, the general model."),
]
PluginFiles = Annotated[
    list[str] | None,
    typer.Option(
        "--plugin",
        metavar="FILE",
        help="A Python file with plugins to use, or file.py:Name. It is run.",
    ),
]
ThemesFile = Annotated[
    Path | None,
    typer.Option("--themes", metavar="FILE", help="Your own themes: see `opinionkit themes`."),
]
PipelineName = Annotated[
    str,
    typer.Option("--pipeline", metavar="NAME|DIR", help="Another spaCy pipeline for the model."),
]
WorkerCount = Annotated[
    int,
    typer.Option(
        "--workers", min=0, metavar="N", help="How many processes to use; 0 for one on each core."
    ),
]


def chosen_config(
    preset: str | None,
    file: Path | None,
    assignments: Sequence[str] | None,
    inputs: Sequence[str] | None = None,
    train: Sequence[str] | None = None,
    reading: dict[str, Any] | None = None,
    plugins: Sequence[str] = (),
    tried: Iterable[str] = (),
) -> "Config":
    """The filled config, in which files from the command line replace corpora of their kind."""
    from opinionkit.config.loading import parse_overrides, resolve
    from opinionkit.config.presets import DEFAULT_PRESET
    from opinionkit.config.registry import Registry
    from opinionkit.config.schema import CorpusConfig

    if preset and file:
        raise ConfigError(
            f'Give --preset or --config, not both. The file can say: extends = "{preset}"'
        )
    overrides = parse_overrides(assignments or ())
    config = resolve(file or preset or DEFAULT_PRESET, overrides, Registry(plugins), tried)
    tables: list[Any] = []
    for is_train, paths in ((False, inputs), (True, train)):
        named = [
            {"path": path if path == "-" else str(Path(path).absolute()), "train": is_train}
            for path in paths or ()
        ]
        tables += named or [old.model_dump() for old in config.corpora if old.train == is_train]
    corpora = [CorpusConfig.model_validate(table | (reading or {})) for table in tables]
    return config.model_copy(update={"corpora": corpora})
