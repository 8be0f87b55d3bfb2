"""A run's tables as other tools want them: tidy, typed, and with the user's own columns."""

from pathlib import Path
from typing import Literal, TypeAlias, get_args

import pyarrow as pa

from opinionkit.base.errors import OpinionKitError, suggest
from opinionkit.base.table_files import column_names
from opinionkit.base.tabular import Grid
from opinionkit.store.scope import Scope

TableName: TypeAlias = Literal["documents", "sentences", "opinions"]

_PREVIEW = 10
_POLARITY = "['negative', 'other', 'positive'][{}.sign + 2]"
_OF_THE_REVIEW = {
    it: f"d.{it}" for it in ("product", "topic", "date", "recommendation", "language")
}
_OF_THE_REVIEW |= {"batch": "d.batch", "review_number": "review", "excluded": "excluded"}
_COLUMNS: dict[TableName, dict[str, str]] = {
    "documents": {
        "document": "d.id",
        **{it: f"d.{it}" for it in ("title", "text", "rating", "sentences")},
        **{f"{it}_sentences": f"coalesce(s.{it}, 0)" for it in ("positive", "negative")},
        "sentence_rating": "round(s.rating, 6)",
    },
    "sentences": {
        "document": "d.id",
        **{it: f's."{it}"' for it in ("index", "start", "end", "text")},
        "rating": "round(s.rating, 6)",
        "polarity": _POLARITY.format("s"),
        **{it: f"round({it}, 6)" for it in ("p_positive", "p_other", "p_negative")},
        "request": "request",
        "stars": "d.rating",
    },
    "opinions": {
        "document": "d.id",
        "index": "s.index",
        **{it: f'o."{it}"' for it in ("term", "start", "end")},
        "polarity": _POLARITY.format("o"),
        "rating": "round(o.rating::DOUBLE, 3)",
        "theme": "theme",
        "text": "s.text",
        "stars": "d.rating",
    },
}
_SOURCES: dict[TableName, str] = {
    "documents": """LEFT JOIN (
        SELECT review, avg(rating) AS rating, count(*) FILTER (sign = 1) AS positive,
            count(*) FILTER (sign = -1) AS negative
        FROM run.sentences GROUP BY review
    ) s USING (review) ORDER BY review""",
    "sentences": "JOIN run.sentences s USING (review) ORDER BY sentence",
    "opinions": """JOIN run.sentences s USING (review) JOIN run.opinions o USING (review, sentence)
        ORDER BY opinion""",
}
_KINDS = {
    "BOOLEAN": "{0} IN ('true', 'false')",
    "BIGINT": "regexp_full_match({0}, '0|-?[1-9][0-9]{{0,14}}')",
    "DOUBLE": """CASE WHEN try_cast({0} AS DOUBLE) IS NULL THEN false
        ELSE json_type(record, {1}) IN ('DOUBLE', 'BIGINT', 'UBIGINT') AND abs({0}::DOUBLE) < 1e15
    END""",
}
"""The first that all of a column's values fit. Text stays text where a number would lose something,
as of the code 007 or the version 4.10."""


def check_replaceable(path: Path) -> None:
    """No list of a run's inputs would do: they are added later, moved, or come as documents."""
    names = column_names(path) if path.is_file() else []
    if names is None or (names and not {"document", *_OF_THE_REVIEW} <= {*map(str, names)}):
        raise OpinionKitError(
            f"{path} exists and is not an earlier export, so it may hold reviews or somebody's "
            "work. Choose another name, or remove it."
        )


def count_rows(scope: Scope, table: TableName) -> int:
    sql = f"SELECT count(*) FROM run.{_known(table)} SEMI JOIN members USING (review)"
    return int(scope.rows(sql)[0][0])


def exported(scope: Scope, table: TableName) -> pa.RecordBatchReader:
    """With the reviews that answers leave out, since `excluded` tells them."""
    columns = _COLUMNS[_known(table)] | _OF_THE_REVIEW
    for name, sql in _own_columns(scope).items():
        while name in columns:
            name = f"metadata.{name}"
        columns[name] = sql
    batches = scope.batches(
        f"""SELECT {", ".join(f"{sql} AS c_{at}" for at, sql in enumerate(columns.values()))}
        FROM run.documents d JOIN members USING (review) {_SOURCES[table]}"""
    )
    # Named here, so that no name of a user's enters a query.
    schema = pa.schema(zip(columns, batches.schema.types, strict=True))
    return pa.RecordBatchReader.from_batches(
        schema, (batch.rename_columns(schema.names) for batch in batches)
    )


def overview(scope: Scope) -> str:
    """The first few sentences, in HTML."""
    tables, first = scope.tables, scope.narrowed("review < $count", count=_PREVIEW)
    columns = "document", "index", "text", "rating", "polarity", "stars", "product", "date"
    rows = exported(first, "sentences").read_all().select(columns).to_pylist()[:_PREVIEW]
    caption = f"The first of {tables.sentences:,} sentences in {tables.reviews:,} reviews"
    return Grid(columns, ([*row.values()] for row in rows)).to_html(caption)


def _known(table: TableName) -> TableName:
    if table not in _COLUMNS:
        raise OpinionKitError(f"There is no table '{table}'. {suggest(table, get_args(TableName))}")
    return table


def _own_columns(scope: Scope) -> dict[str, str]:
    """Typed by the whole run, so that no filter changes a type."""
    columns = {}
    for number, name in enumerate(scope.tables.own_columns):
        column = f"c{number}"
        checks = (f"bool_and({it.format(column, '$path')})" for it in _KINDS.values())
        [fits] = scope.rows(
            f"SELECT {', '.join(checks)} FROM run.documents WHERE {column} IS NOT NULL",
            path="/metadata/" + name.replace("~", "~0").replace("/", "~1"),
        )
        kind = next((kind for kind, fit in zip(_KINDS, fits, strict=True) if fit), "VARCHAR")
        columns[name] = f"d.{column}::{kind}"
    return columns
