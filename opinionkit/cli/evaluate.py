"""`opinionkit evaluate`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from opinionkit.base.errors import OpinionKitError
from opinionkit.base.layouts import check_output
from opinionkit.cli.configuring import (
    ConfigFile,
    Overrides,
    PipelineName,
    PluginFiles,
    Preset,
    Train,
    chosen_config,
)
from opinionkit.cli.console import err, out, print_table
from opinionkit.cli.experimenting import (
    Domains,
    Fine,
    Folds,
    GoldInputs,
    Pooled,
    domain_names,
)
from opinionkit.cli.reading import with_reader_flags
from opinionkit_corpora import read_documents


@with_reader_flags
def evaluate(
    gold: GoldInputs = None,
    *,
    train: Train = None,
    preset: Preset = None,
    config_file: ConfigFile = None,
    overrides: Overrides = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="Score a saved run or model, or `general`. Fits nothing."),
    ] = None,
    plugins: PluginFiles = None,
    pipeline: PipelineName = "",
    domains: Domains = None,
    fine: Fine = False,
    pooled: Pooled = False,
    folds: Folds = 3,
    strength: Annotated[
        str | None, typer.Option(metavar="FILE", help="Sentences with gold ratings, for Table 3.")
    ] = None,
    pairs: Annotated[
        str | None, typer.Option(metavar="FILE", help="Ranked pairs of sentences, for Table 3.")
    ] = None,
    hcrf: Annotated[bool, typer.Option("--hcrf", help="Add the hidden CRF baselines.")] = False,
    ablate: Annotated[
        bool, typer.Option("--ablate", help="Fit again without each expert, label and similarity.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not tables.")] = False,
    outputs: Annotated[
        list[Path] | None,
        typer.Option("--output", metavar="FILE", help="Also write .json, .md or a table."),
    ] = None,
    reading: dict[str, Any],
) -> None:
    """Score a config or a model on gold sentences, beside baselines."""
    from opinionkit.api.model import load
    from opinionkit.base.progress import show_progress
    from opinionkit.evaluation import evaluating
    from opinionkit.evaluation.tables import tables
    from opinionkit.evaluation.writing import writer_for

    if model and any([train, preset, config_file, overrides, fine, pooled, hcrf, ablate]):
        raise OpinionKitError(
            "--model scores a model as it was saved. Leave out --train, --preset, --config, "
            "--set, --fine, --pooled, --hcrf and --ablate, which are for a new fit."
        )
    config = None
    if not model:
        settings = [*(overrides or ()), *[f"analysis.pipeline={pipeline}"] * bool(pipeline)]
        config = chosen_config(preset, config_file, settings, gold, train, reading, plugins or ())
    corpora = [corpus.path for corpus in config.corpora] if config else gold or []
    for output in outputs or ():
        writer_for(output)
        check_output(output, [*corpora, strength, pairs, config_file])
    scoring: dict[str, Any] = {
        "domains": domain_names(domains),
        "strength": strength or (),
        "pairs": pairs,
    }
    with show_progress(err):
        if config:
            evaluation = evaluating.evaluate(
                config=config,
                plugins=plugins or (),
                fine=fine,
                pooled=pooled,
                folds=folds,
                hcrf=hcrf,
                ablate=ablate,
                **scoring,
            )
        else:
            documents = read_documents(corpora, **reading)
            saved = load(model, plugins=plugins or (), pipeline=pipeline)
            evaluation = evaluating.evaluate_model(saved, documents, **scoring)
    if as_json:
        print(evaluation.to_json())
    else:
        for table in tables(evaluation):
            print_table(*table, fold=out.is_terminal)
    for output in outputs or ():
        evaluation.save(output)
