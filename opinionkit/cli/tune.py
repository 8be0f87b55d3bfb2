"""`opinionkit tune`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from opinionkit.base.errors import ConfigError, OpinionKitError
from opinionkit.base.layouts import check_output
from opinionkit.cli.configuring import (
    ConfigFile,
    Overrides,
    PluginFiles,
    Preset,
    Train,
    chosen_config,
)
from opinionkit.cli.console import err, out, print_table, printable
from opinionkit.cli.experimenting import (
    Domains,
    Fine,
    Folds,
    GoldInputs,
    Pooled,
    domain_names,
)
from opinionkit.cli.reading import with_reader_flags
from opinionkit_corpora import atomic_output

_SHOWN_TRIALS = 10


@with_reader_flags
def tune(
    gold: GoldInputs = None,
    *,
    output: Annotated[
        Path, typer.Option("--output", metavar="FILE", help="Where to write the best config.")
    ],
    candidates: Annotated[
        list[str] | None,
        typer.Option(
            "--try",
            metavar="KEY=A,B",
            help="Values to try for a key. By default, the model's variances and weights.",
        ),
    ] = None,
    metric: Annotated[
        str, typer.Option(metavar="NAME", help="accuracy, macro_f1, contrary_f1 or strength.")
    ] = "accuracy",
    grid: Annotated[
        bool, typer.Option("--grid", help="Try every combination, not one key at a time.")
    ] = False,
    train: Train = None,
    preset: Preset = None,
    config_file: ConfigFile = None,
    overrides: Overrides = None,
    plugins: PluginFiles = None,
    domains: Domains = None,
    fine: Fine = False,
    pooled: Pooled = False,
    folds: Folds = 3,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the file if it exists.")
    ] = False,
    reading: dict[str, Any],
) -> None:
    """Write the config that scores best on development data."""
    from opinionkit.base.progress import show_progress
    from opinionkit.evaluation import tuning
    from opinionkit.evaluation.tables import METRIC_NAMES, percent

    space = _space(candidates or [])
    config = chosen_config(
        preset, config_file, overrides, gold, train, reading, plugins or (), space
    )
    check_output(output, [config_file, *(corpus.path for corpus in config.corpora)])
    if output.exists() and not overwrite:
        raise OpinionKitError(f"{output} exists. Choose a new name, or add --overwrite.")
    with show_progress(err):
        found = tuning.tune(
            config=config,
            plugins=plugins or (),
            space=space,
            domains=domain_names(domains),
            fine=fine,
            pooled=pooled,
            folds=folds,
            metric=metric,
            grid=grid,
        )
    ranked = sorted(found.trials, key=lambda trial: -trial.score)[:_SHOWN_TRIALS]
    rows = ([percent(trial.score), tuning.describe(trial.overrides)] for trial in ranked)
    print_table(
        f"The best of {len(found.trials):,} trials", [METRIC_NAMES[metric], "Changes"], rows
    )
    # The development data is no part of the result, or every later run would read it.
    corpora = chosen_config(preset, config_file, overrides, plugins=plugins or ()).corpora
    with atomic_output(output) as file:
        file.write(found.config.model_copy(update={"corpora": corpora}).to_toml())
    gain = f"from {percent(found.trials[0].score)} to {percent(found.best.score)}"
    out.print(printable(f"Wrote {output}. {METRIC_NAMES[metric]} went {gain}."), soft_wrap=True)


def _space(candidates: list[str]) -> dict[str, list[Any]]:
    """Read each list as TOML would or, failing that, each of its values as --set does."""
    from opinionkit.config.loading import parse_overrides

    space: dict[str, list[Any]] = {}
    for candidate in candidates:
        key, _, text = (piece.strip() for piece in candidate.partition("="))
        if not (key and text):
            raise ConfigError(f"--try {candidate}: write KEY=A,B, as in model.sparsity=0.01,0.03.")
        values = parse_overrides([f"{key}=[{text}]"])[key]
        if isinstance(values, str):
            values = [parse_overrides([f"{key}={one}"])[key] for one in text.split(",")]
        space.setdefault(key, []).extend(values)
    return space
