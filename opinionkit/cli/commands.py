"""The commands. Their modules import the rest only when one runs."""

import atexit
import gc
import logging
import sys

import typer

from opinionkit.base.errors import OpinionKitError
from opinionkit.cli import (
    add,
    alerts,
    cache,
    compare,
    config,
    corpus,
    evaluate,
    explain,
    export,
    label,
    plugins,
    predict,
    report,
    run,
    summarize,
    tag,
    themes,
    track,
    tune,
)
from opinionkit.cli.console import err, printable, tolerate_encoding
from opinionkit_corpora import CorpusError

app = typer.Typer(
    help="Learn the polarity and strength of every sentence from reviews and their stars.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Typer takes a fifth of the start-up to load its panels.
)
app.command()(run.run)
app.command()(add.add)
app.command()(predict.predict)
app.command()(explain.explain)
app.command()(summarize.summarize)
app.command()(themes.themes)
app.command()(track.track)
app.command()(compare.compare)
app.command()(alerts.alerts)
app.command()(report.report)
app.command()(export.export)
app.command()(label.label)
app.command()(evaluate.evaluate)
app.command()(tune.tune)
app.add_typer(config.app, name="config")
corpus.app.command()(tag.tag)
app.add_typer(corpus.app, name="corpus")
app.add_typer(plugins.app, name="plugins")
app.add_typer(cache.app, name="cache")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"opinionkit {version('opinionkit')}")
        raise typer.Exit


@app.callback()
def _global_flags(
    version: bool = typer.Option(
        False, "--version", callback=_print_version, is_eager=True, help="Show the version."
    ),
) -> None:
    pass


class _StandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warning = record.levelno >= logging.WARNING
        err.print(printable(record.getMessage()), style="yellow" if warning else "dim")


_MESSAGES = _StandardError()


def run_command() -> None:
    # Nearly all that a command allocates lives to its end, where searching it for garbage is waste.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for package in ("opinionkit", "opinionkit_corpora", "opinionkit_plugins"):
        logging.getLogger(package).setLevel(logging.INFO)
        logging.getLogger(package).addHandler(_MESSAGES)
    tolerate_encoding()
    try:
        app(prog_name="opinionkit")
    except (OpinionKitError, CorpusError, OSError) as error:
        err.print(f"Error: {printable(str(error))}", style="red")
        sys.exit(1)
