"""The part that every table reader shares: rows in, documents out."""

import datetime
import math
import re
import unicodedata
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal

from opinionkit_corpora.errors import BadRecordError, excerpt
from opinionkit_corpora.limits import MAX_NESTING, MAX_RECORD_CHARACTERS
from opinionkit_corpora.native import ANNOTATIONS, with_annotations
from opinionkit_corpora.reader import Reader
from opinionkit_corpora.records import Document, Polarity, Record, TextSection
from opinionkit_corpora.source import Source
from opinionkit_corpora.tables.names import METADATA
from opinionkit_corpora.tables.profile import is_filler
from opinionkit_corpora.tables.survey import Layout, Row, merged, survey
from opinionkit_corpora.values.dates import parse_date
from opinionkit_corpora.values.languages import parse_language
from opinionkit_corpora.values.ratings import (
    RECOMMENDATION,
    RawRating,
    parse_verdict,
    to_stars,
)

# Half an emoji, left where an export cut a text short, cannot be written out again.
_SURROGATE = re.compile("[\ud800-\udfff]")
_TEXT_KEYS = ("text", "sentences")
_BETWEEN_SECTIONS = "\n\n"


class TableReader(Reader):
    """A reader of named cells. It is asked for its rows more than once."""

    @abstractmethod
    def rows(self, source: Source) -> Iterator[Row]:
        """Yield the rows that hold data."""

    def read(self, source: Source) -> Iterator[Record]:
        layout = survey(source, lambda: self.rows(source))
        if layout is None:
            return
        keys = {name: name.removeprefix(METADATA) for name in layout.metadata}
        summary = source.summary
        summary.columns, summary.scale = dict(layout.columns), layout.scale
        summary.metadata = [key for name, key in keys.items() if name not in ANNOTATIONS]
        if layout.sides:
            summary.columns["text"] = " + ".join(layout.sides)
        is_annotated = not ANNOTATIONS.keys().isdisjoint(keys)
        rows = merged(self.rows(source), layout.spares) if layout.spares else self.rows(source)
        for number, (line, cells) in enumerate(rows, 1):
            try:
                document = _document(cells, layout, keys, f"{source.stem}:{number}")
                if is_annotated:
                    document = with_annotations(document, cells)
                    if _SURROGATE.search(document.text):
                        document = replace(document, text=_SURROGATE.sub("\ufffd", document.text))
            except BadRecordError as error:
                source.reject(line, str(error))
                continue
            if len(document.text) > MAX_RECORD_CHARACTERS:
                raise source.too_long(line)
            yield document


def _document(
    cells: Mapping[str, object], layout: Layout, keys: Mapping[str, str], default_id: str
) -> Document:
    value = {role: cells.get(name) for role, name in layout.columns.items()}
    sections: tuple[TextSection, ...] = ()
    if layout.sides:
        text, sections = _sectioned(cells, layout.sides)
    # Exports leave out the key of an empty review, but in our own format that is a mistake.
    elif layout.columns.get("text", "text") == "text" and cells.keys().isdisjoint(_TEXT_KEYS):
        raise BadRecordError('the record has neither "text" nor "sentences".')
    else:
        text = _string(value.get("text"), "text") or ""
    rating, polarity, recommendation = _verdicts(value, layout)
    identifier, date = _string(value.get("id"), "id"), value.get("date")
    return Document(
        default_id if identifier is None else identifier,
        text,
        rating,
        polarity,
        _string(value.get("title"), "title"),
        _string(value.get("product"), "product"),
        None if date is None else parse_date(str(date), layout.date_order),
        _string(value.get("topic"), "topic"),
        metadata={
            key: kept
            for name, key in keys.items()
            if (cell := cells.get(name)) is not None
            and type(cell) is not ANNOTATIONS.get(name)
            and (kept := cell if type(cell) is str and cell.isascii() else _json(cell)) is not None
        },
        sections=sections,
        recommendation=recommendation,
        language=parse_language(str(value["language"])) if value.get("language") else None,
    )


def _sectioned(
    cells: Mapping[str, object], sides: Mapping[str, Polarity | None]
) -> tuple[str, tuple[TextSection, ...]]:
    parts, sections, start = [], [], 0
    for column, polarity in sides.items():
        cell = cells.get(column)
        points = cell if isinstance(cell, list) else [cell]  # Pros and cons often come as lists.
        texts = ((_string(point, "text") or "").strip() for point in points)
        if part := "\n".join(text for text in texts if not is_filler(text)):
            parts.append(part)
            sections.append(TextSection(column, start, start + len(part), polarity))
            start += len(part) + len(_BETWEEN_SECTIONS)
    return _BETWEEN_SECTIONS.join(parts), tuple(sections)


def _verdicts(
    value: Mapping[str, object], layout: Layout
) -> tuple[float | None, Polarity | None, float | None]:
    """Return the stars, the polarity and the recommendation."""
    rating = polarity = recommendation = None
    for role in ("rating", "polarity", "recommendation"):
        if (cell := value.get(role)) is None:
            continue
        verdict = parse_verdict(str(cell))
        if not isinstance(verdict, RawRating):
            polarity = verdict or polarity
        elif role == "recommendation":
            is_rated = to_stars(verdict, RECOMMENDATION) is not None
            recommendation = verdict.value if is_rated else None
        elif signs := layout.labels.get(layout.columns[role]):
            polarity = signs[verdict.value]
        elif role == "rating" or "rating" not in layout.columns:
            rating = to_stars(verdict, layout.scale)
            if layout.scale == RECOMMENDATION and rating is not None:
                recommendation = verdict.value
        else:
            raise BadRecordError(
                f"the polarity {excerpt(cell)} is not positive, negative or other "
                "(--column polarity= leaves it out)."
            )
    return rating, polarity, recommendation


def _string(cell: object, role: str) -> str | None:
    if cell is None or (isinstance(cell, str) and cell.isascii()):
        return cell
    if isinstance(cell, float) and math.isnan(cell):
        return None
    if isinstance(cell, list | dict | bytes):
        raise BadRecordError(
            f"the {role} is {excerpt(cell)}, not text (--column {role}=NAME picks another)."
        )
    text = str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
    if role in ("product", "topic"):  # Reviews are grouped by these, however an accent is stored.
        text = unicodedata.normalize("NFC", text)
    return _SURROGATE.sub("\ufffd", text)


def _json(cell: object, depth: int = 0) -> object:
    """Turn what a workbook, a frame or a Parquet file can hold into a JSON value."""
    if cell is None or type(cell) in (int, bool):
        return cell
    if depth > MAX_NESTING:
        raise BadRecordError(f"a value is nested deeper than the limit of {MAX_NESTING}.")
    if isinstance(cell, list | tuple):
        return [_json(item, depth + 1) for item in cell]
    if isinstance(cell, float | Decimal):
        return float(cell) if math.isfinite(cell) else None
    if isinstance(cell, dict):
        return {_json(str(key)): _json(item, depth + 1) for key, item in cell.items()}
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    if hasattr(cell, "tolist"):  # NumPy's numbers and arrays
        return _json(cell.tolist(), depth + 1)
    return _SURROGATE.sub("\ufffd", str(cell))
