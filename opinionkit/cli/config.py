"""`opinionkit config`."""

from pathlib import Path
from typing import Annotated

import typer

from opinionkit.base.errors import ConfigError
from opinionkit.base.layouts import check_output
from opinionkit.cli.configuring import ConfigFile, Overrides, PluginFiles, Preset, chosen_config
from opinionkit.cli.console import out, printable, utf8_stdout
from opinionkit_corpora import atomic_output

app = typer.Typer(help="Write and check configs.", no_args_is_help=True)


@app.command()
def init(
    file: Annotated[
        Path | None, typer.Argument(help="Where to write it. By default, standard output.")
    ] = None,
    preset: Preset = None,
    overrides: Overrides = None,
) -> None:
    """Write a preset as a config to edit, with every key explained."""
    from opinionkit.config.template import annotated_toml

    if file and file.exists():
        raise ConfigError(f"{file} exists. Choose another name, or delete it first.")
    if file:
        check_output(file)
    text = annotated_toml(chosen_config(preset, None, overrides))
    if file is None:
        utf8_stdout().write(text)
        return
    with atomic_output(file) as stream:
        stream.write(text)
    out.print(printable(f"Wrote {file}. Use it with: opinionkit run --config {file} --out DIR"))


@app.command()
def check(
    file: Annotated[Path | None, typer.Argument(help="The config to check.")] = None,
    config_file: ConfigFile = None,
    preset: Preset = None,
    overrides: Overrides = None,
    plugins: PluginFiles = None,
) -> None:
    """Check a config's keys, plugins, options and corpora."""
    from opinionkit_corpora import read_documents

    if not (file or config_file or preset):
        raise ConfigError("Name the config to check, or give --preset.")
    config = chosen_config(preset, file or config_file, overrides, plugins=plugins or ())
    for corpus in config.corpora:
        if corpus.path != "-":
            next(read_documents(corpus.path, corpus.format, **corpus.options))
    out.print("The config is valid.")
    for section in ("experts", "labels", "similarities"):
        names = [name for name, table in getattr(config, section).items() if table.enabled]
        out.print(f"  {section}: {', '.join(names) or 'none'}")
