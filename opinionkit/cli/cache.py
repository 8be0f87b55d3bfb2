"""`opinionkit cache`."""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from opinionkit.cli.console import out, print_table, printable

app = typer.Typer(help="Show or clear what is kept between runs.", no_args_is_help=True)

_HASHED = "[0-9a-f]" * 32 + "*"
_PIPELINES = "spaCy pipelines"


@app.command()
def info() -> None:
    """Show where the cache is, and how much it holds."""
    from rich.filesize import decimal

    from opinionkit.base.cache import cache_folder

    rows = [
        (name, f"{len(entries):,}", decimal(sum(map(_size, entries))))
        for name, entries in _contents().items()
    ]
    out.print(printable(str(cache_folder())), soft_wrap=True)
    print_table("", ["Content", "Count", "Size"], rows)


@app.command()
def clear(
    everything: Annotated[
        bool, typer.Option("--all", help="Also delete the downloaded spaCy pipelines.")
    ] = False,
) -> None:
    """Delete the parsed text and the plugins' outputs. Runs and models do not depend on them."""
    from rich.filesize import decimal

    freed = 0
    for name, entries in _contents().items():
        for entry in entries if everything or name != _PIPELINES else ():
            freed += _size(entry)
            with suppress(FileNotFoundError):
                (shutil.rmtree if entry.is_dir() else Path.unlink)(entry)
    out.print(f"Freed {decimal(freed)}.")


def _contents() -> dict[str, list[Path]]:
    """Known by their names, since the user may have pointed the cache at a folder in use."""
    from opinionkit.base.cache import output_folder, pipeline_folder, shard_folder

    return {
        "Shards of parsed text": list(shard_folder().glob(_HASHED)),
        "Outputs of plugins": list(output_folder().glob(_HASHED)),
        _PIPELINES: [meta.parent for meta in pipeline_folder().glob("*-[0-9]*/meta.json")],
    }


def _size(entry: Path) -> int:
    total = 0
    # Another run may be moving its draft into place just now.
    with suppress(FileNotFoundError):
        for path in (entry, *entry.rglob("*")):
            total += path.stat().st_size if path.is_file() else 0
    return total
