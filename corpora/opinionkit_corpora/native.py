"""The native format: one JSON object for each record."""

import datetime
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from typing import Any, TypeVar

from opinionkit_corpora.errors import BadRecordError, excerpt
from opinionkit_corpora.limits import MAX_NESTING
from opinionkit_corpora.records import (
    Aspect,
    Assessment,
    Document,
    OpinionSpan,
    OpinionTag,
    Record,
    SentenceSpan,
    TextSection,
)
from opinionkit_corpora.values.ratings import parse_polarity

ANNOTATIONS = {"sentences": list, "opinions": list, "sections": list, "query": str, "grade": int}
"""The keys that only the native format has, and the types of their values."""
NATIVE_KEYS = frozenset(field.name for field in fields(Document))
_Value = TypeVar("_Value")


def to_native(record: Record) -> dict[str, Any]:
    """Return the record as plain JSON values, without its empty fields."""
    native: dict[str, Any] = _plain(record)
    if isinstance(record, Document) and record.sentences is not None:
        native["sentences"] = [
            {"text": record.text[sentence.start : sentence.end], **_plain(sentence)}
            for sentence in record.sentences
        ]
    return native


def _plain(value: Any) -> Any:
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if is_dataclass(value):
        pairs = ((field.name, getattr(value, field.name)) for field in fields(value))
        return {name: _plain(item) for name, item in pairs if item not in (None, (), {})}
    if isinstance(value, Mapping):
        return {name: _plain(item) for name, item in value.items()}
    return value


def joined_sentences(
    sentences: Iterable[tuple[str, SentenceSpan]],
) -> tuple[str, tuple[SentenceSpan, ...]]:
    """Join sentences with spaces, and move each span and its aspects to where it lands."""
    texts, spans, start = [], [], 0
    for text, span in sentences:
        aspects = tuple(
            aspect
            if aspect.start is None or aspect.end is None
            else replace(aspect, start=aspect.start + start, end=aspect.end + start)
            for aspect in span.aspects
        )
        spans.append(replace(span, start=start, end=start + len(text), aspects=aspects))
        texts.append(text)
        start += len(text) + 1
    return " ".join(texts), tuple(spans)


def with_annotations(document: Document, cells: Mapping[str, object]) -> Document:
    """Add what only the native format has: sentences, tags, sections and a topic's fields."""
    sentences, opinions = cells.get("sentences"), cells.get("opinions")
    found: dict[str, Any] = {}
    if isinstance(sentences, list):
        document = _with_sentences(document, sentences)
        found["sentences"] = document.sentences
    elif sentences is not None and not document.text:
        raise BadRecordError('"sentences" must be a list of strings or of objects with "text".')
    if _all_have("tag", opinions):
        found["opinions"] = _opinions(opinions, 0, len(document.text), 1)
    if _all_have("column", sections := cells.get("sections")):
        found["sections"] = tuple(_sections(sections, len(document.text)))
    if isinstance(query := cells.get("query"), str):
        found["query"] = query
    if type(grade := cells.get("grade")) is int:
        found["grade"] = grade
    return replace(document, **found)


def _with_sentences(document: Document, items: list[object]) -> Document:
    objects = _objects([{"text": item} if isinstance(item, str) else item for item in items])
    if not document.text and any(item.get("text") for item in objects):
        text, spans = joined_sentences((_text(item), _sentence(item, 0, 0)) for item in objects)
        return replace(document, text=text, sentences=spans)
    found, end = [], 0
    for item in objects:
        start, end = _locate(item, document.text, end)
        found.append(_sentence(item, start, end))
    return replace(document, sentences=tuple(found))


def _locate(item: Mapping[str, object], text: str, after: int) -> tuple[int, int]:
    if item.get("start") is not None:
        start, end = _offsets(item, after, len(text))
        if item.get("text") not in (None, text[start:end]):
            raise BadRecordError(f"the sentence {excerpt(item['text'])} is not at {start}-{end}.")
        return start, end
    sentence = _text(item)
    if (start := text.find(sentence, after)) < 0:
        raise BadRecordError(f'the sentence {excerpt(sentence)} is not in "text", in this order.')
    return start, start + len(sentence)


def _sentence(item: Mapping[str, object], start: int, end: int) -> SentenceSpan:
    rating = item.get("rating")
    if rating is not None and not (isinstance(rating, int | float) and -2 <= rating <= 2):
        raise BadRecordError(f"a sentence's rating must be from -2 to 2, not {excerpt(rating)}.")
    return SentenceSpan(
        start,
        end,
        polarity=parse_polarity(item.get("polarity")),
        rating=None if rating is None else float(rating),
        aspects=tuple(map(_aspect, _objects(item.get("aspects")))),
        id=None if item.get("id") is None else str(item["id"]),
        relevant=_typed(item, "relevant", bool),
        novel=_typed(item, "novel", bool),
        assessments=tuple(map(_assessment, _objects(item.get("assessments")))),
    )


def _assessment(item: Mapping[str, object]) -> Assessment:
    return Assessment(
        assessor=_typed(item, "assessor", str) or "",
        opinionated=bool(_typed(item, "opinionated", bool)),
        polarity=parse_polarity(item.get("polarity")),
        holder=_typed(item, "holder", str),
    )


def _aspect(item: Mapping[str, object]) -> Aspect:
    return Aspect(
        term=_typed(item, "term", str),
        polarity=parse_polarity(item.get("polarity")),
        strength=_typed(item, "strength", int),
        category=_typed(item, "category", str),
        start=_typed(item, "start", int),
        end=_typed(item, "end", int),
        flags=tuple(map(str, _typed(item, "flags", list) or ())),
    )


def _all_have(key: str, items: object) -> bool:
    return isinstance(items, list) and all(isinstance(i, dict) and key in i for i in items)


def _sections(items: object, length: int) -> Iterator[TextSection]:
    end = 0
    for item in _objects(items):
        start, end = _offsets(item, end, length)
        yield TextSection(str(item["column"]), start, end, parse_polarity(item.get("polarity")))


def _opinions(items: object, low: int, high: int, depth: int) -> tuple[OpinionSpan, ...]:
    spans = []
    for item in _objects(items):
        if depth > MAX_NESTING:
            raise BadRecordError(f"opinions are nested deeper than the limit of {MAX_NESTING}.")
        if item.get("tag") not in list(OpinionTag):
            raise BadRecordError(f"{excerpt(item.get('tag'))} is not one of Ku's six tags.")
        start, low = _offsets(item, low, high)
        children = _opinions(item.get("children"), start, low, depth + 1)
        tag = OpinionTag(str(item["tag"]))
        spans.append(OpinionSpan(tag, start, low, _typed(item, "type", str), children))
    return tuple(spans)


def _offsets(item: Mapping[str, object], low: int, high: int) -> tuple[int, int]:
    start, end = _typed(item, "start", int), _typed(item, "end", int)
    if start is None or end is None or not low <= start <= end <= high:
        raise BadRecordError(f"the offsets {start}-{end} must be in order, within {low}-{high}.")
    return start, end


def _text(item: Mapping[str, object]) -> str:
    if (text := _typed(item, "text", str)) is None:
        raise BadRecordError('a sentence has no "text".')
    return text


def _objects(items: object) -> list[dict[str, object]]:
    if items is None:
        return []
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise BadRecordError(f"expected a list of objects, not {excerpt(items)}.")
    return items


def _typed(item: Mapping[str, object], key: str, kind: type[_Value]) -> _Value | None:
    value = item.get(key)
    if kind is int and (whole := re.fullmatch(r"(-?\d{1,18})(?:\.0+)?", str(value))):
        value = int(whole[1])
    if value is None or isinstance(value, kind):
        return value
    raise BadRecordError(f'"{key}" must be of type {kind.__name__}, not {excerpt(value)}.')
