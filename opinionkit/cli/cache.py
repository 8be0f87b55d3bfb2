"""`opinionkit cache`."""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from opinionkit.cli.console import out, print_table, printable

app = typer.Typer(help="Show or clear the parses that are kept between runs.", no_args_is_help=True)


@app.command()
def info() -> None:
    """Show where the cache is, and how much it holds."""
    from rich.filesize import decimal

    from opinionkit.analysis.cache import cache_folder, pipeline_folder, shard_folder

    rows = [
        (name, f"{len(list(folder.glob(pattern))):,}", decimal(_size(folder)))
        for name, folder, pattern in (
            ("Shards of parsed text", shard_folder(), "*.npz"),
            ("spaCy pipelines", pipeline_folder(), "*/meta.json"),
        )
    ]
    out.print(printable(str(cache_folder())), soft_wrap=True)
    print_table("", ["Content", "Count", "Size"], rows)


@app.command()
def clear(
    everything: Annotated[
        bool, typer.Option("--all", help="Also delete the downloaded spaCy pipelines.")
    ] = False,
) -> None:
    """Delete the parsed text. Runs and models do not depend on it."""
    from rich.filesize import decimal

    from opinionkit.analysis.cache import pipeline_folder, shard_folder

    # Never the cache folder itself, which the user may have pointed at one with other contents.
    folders = [shard_folder(), pipeline_folder()] if everything else [shard_folder()]
    size = sum(map(_size, folders))
    for folder in filter(Path.exists, folders):
        shutil.rmtree(folder)
    out.print(f"Freed {decimal(size)}.")


def _size(folder: Path) -> int:
    total = 0
    for path in folder.rglob("*"):
        # Another run may be writing a shard just now.
        with suppress(FileNotFoundError):
            total += path.stat().st_size if path.is_file() else 0
    return total
