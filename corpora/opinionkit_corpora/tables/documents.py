"""The part that every table reader shares: rows in, documents out."""

import math
import re
import unicodedata
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import replace

from opinionkit_corpora.errors import BadRecordError, excerpt
from opinionkit_corpora.native import with_annotations
from opinionkit_corpora.reader import Reader
from opinionkit_corpora.records import Document, Polarity, Record
from opinionkit_corpora.report import log
from opinionkit_corpora.source import Source
from opinionkit_corpora.tables.survey import Layout, Row, merged, survey
from opinionkit_corpora.values.dates import parse_date
from opinionkit_corpora.values.ratings import STARS, RawRating, parse_verdict, to_stars

_SURROGATE = re.compile("[\ud800-\udfff]")


class TableReader(Reader):
    """A reader of named cells. It is asked for its rows more than once."""

    @abstractmethod
    def rows(self, source: Source) -> Iterator[Row]:
        """Yield the rows that hold data."""

    def read(self, source: Source) -> Iterator[Record]:
        layout = survey(source, lambda: self.rows(source))
        if layout is None:
            return
        _announce(source, layout)
        for number, (line, cells) in enumerate(merged(self.rows(source), layout.spares), 1):
            try:
                yield _document(cells, layout, f"{source.stem}:{number}")
            except BadRecordError as error:
                source.reject(line, str(error))


def flattened(record: Mapping[str, object], depth: int = 3) -> dict[str, object]:
    """Name the fields of inner objects as columns: `{"review": {"text": ...}}` is `review.text`."""
    cells: dict[str, object] = {}
    for name, cell in record.items():
        if isinstance(cell, dict) and depth and name != "text":
            cells.update(
                {f"{name}.{key}": item for key, item in flattened(cell, depth - 1).items()}
            )
        else:
            cells[name] = cell
    return cells


def _announce(source: Source, layout: Layout) -> None:
    source.summary.columns, source.summary.scale = layout.columns, layout.scale
    if layout.scale in (None, STARS) and all(a == b for a, b in layout.columns.items()):
        return
    choices = [f"{field} from {excerpt(name)}" for field, name in layout.columns.items()]
    if layout.scale:
        choices.append("ratings from {:g} to {:g}".format(*layout.scale))
    log.info("%s: %s", source.name, ", ".join(choices))


def _document(cells: Mapping[str, object], layout: Layout, default_id: str) -> Document:
    value = {field: cells.get(name) for field, name in layout.columns.items()}
    # Exports leave out the key of an empty review, but in our own format that is a mistake.
    if layout.columns.get("text", "text") == "text" and not cells.keys() & {"text", "sentences"}:
        raise BadRecordError('the record has neither "text" nor "sentences".')
    rating, polarity = _verdicts(value, layout)
    identifier, date = _string(value, "id"), value.get("date")
    document = Document(
        id=default_id if identifier is None else identifier,
        text=_string(value, "text") or "",
        rating=rating,
        polarity=polarity,
        title=_string(value, "title"),
        product=_string(value, "product"),
        date=None if date is None else parse_date(str(date), layout.date_order),
        topic=_string(value, "topic"),
    )
    document = with_annotations(document, cells)
    # Half an emoji, left where an export cut a text short, cannot be written out again.
    if not document.text.isascii() and _SURROGATE.search(document.text):
        return replace(document, text=_SURROGATE.sub("\ufffd", document.text))
    return document


def _verdicts(value: Mapping[str, object], layout: Layout) -> tuple[float | None, Polarity | None]:
    rating = polarity = None
    for field in ("rating", "polarity"):
        cell = value.get(field)
        verdict = None if cell is None else parse_verdict(str(cell))
        if not isinstance(verdict, RawRating):
            polarity = verdict or polarity
        elif signs := layout.labels.get(layout.columns[field]):
            polarity = signs[verdict.value]
        elif field == "rating" or "rating" not in layout.columns:
            rating = to_stars(verdict, layout.scale)
        else:
            raise BadRecordError(
                f"the polarity {excerpt(cell)} is not positive, negative or other "
                "(--column polarity= leaves it out)."
            )
    return rating, polarity


def _string(value: Mapping[str, object], field: str) -> str | None:
    cell = value.get(field)
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return None
    if isinstance(cell, list | dict | bytes):
        raise BadRecordError(
            f"the {field} is {excerpt(cell)}, not text (--column {field}=NAME picks another)."
        )
    text = str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
    if field == "text" or text.isascii():
        return text
    if field in ("product", "topic"):  # Reviews are grouped by these, however an accent is stored.
        text = unicodedata.normalize("NFC", text)
    return _SURROGATE.sub("\ufffd", text)
