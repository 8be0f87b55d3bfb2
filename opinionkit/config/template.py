"""A filled config as a file for people to edit."""

import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

import tomli_w
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from opinionkit.config.registry import Registry
from opinionkit.config.schema import Config
from opinionkit.plugin.tables import KINDS

_CORPUS_EXAMPLE = """
# Name the reviews here, or on the command line.
# [[corpora]]
# path = "reviews.csv"
"""


def annotated_toml(config: Config) -> str:
    """The config with each key's help text above its first use."""
    explained: set[str] = set()
    lines = [*_keys(config, {}, explained, only=("extends", "seed"))]
    for corpus in config.corpora:
        lines += "", "[[corpora]]", *_keys(corpus, {}, explained)
    if not config.corpora:
        lines.append(_CORPUS_EXAMPLE.rstrip())
    for section in ("analysis", *KINDS, "model", "readout", "compute"):
        content = getattr(config, section)
        if section not in KINDS:
            lines += "", f"[{section}]", *_keys(content, {}, explained)
            continue
        for name, table in content.items():
            plugin = Registry().create(section, name, table) if table.enabled else None
            options = plugin.Options.model_fields if plugin else {}
            lines += "", f"[{section}.{name}]", *_keys(table, options, explained)
    return "\n".join(lines) + "\n"


def _keys(
    table: BaseModel,
    options: Mapping[str, FieldInfo],
    explained: set[str],
    only: tuple[str, ...] = (),
) -> Iterator[str]:
    fields = {**type(table).model_fields, **options}
    for key, value in table.model_dump(mode="json", include=set(only) or None).items():
        help_text = fields[key].description if key in fields else None
        if help_text and help_text not in explained:
            explained.add(help_text)
            yield from textwrap.wrap(help_text, 100, initial_indent="# ", subsequent_indent="# ")
        yield f"# {key} =" if value is None else f"{key} = {_inline(value)}"


def _inline(value: Any) -> str:
    """A value on one line. tomli_w would open a table for a dict, and so end the current one."""
    if isinstance(value, dict):
        pairs = (f"{_inline(key)} = {_inline(item)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return tomli_w.dumps({"key": value}).removeprefix("key = ").rstrip()
