"""Finding the reviews in JSON objects, and naming the fields of the objects inside them."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

from opinionkit_corpora.native import ANNOTATIONS
from opinionkit_corpora.tables import names
from opinionkit_corpora.tables.names import METADATA, PARENT, Given

LOOKED_AT = 20
"""How many members of a list show what it is a list of."""
_DEPTH = 6
_LONGEST_INHERITED = 200
_REVIEWS = ("reviews", "bewertungen", "rezensionen", "avis", "resenas", "recensioni", "recensies")
_ENVELOPES = {"data", "result", "results", "items", "records", "rows", "edges", "nodes", "entry"}


def flattened(record: dict[str, Any], depth: int = 3) -> dict[str, Any]:
    """Name the fields of inner objects as columns: `{"review": {"text": ...}}` is `review.text`."""
    if dict not in map(type, record.values()):
        return record
    cells = {}
    for name, cell in record.items():
        if isinstance(cell, dict) and depth and (name != "text" or name in cell):
            inner = cell if f"{name}." == METADATA else flattened(cell, depth - 1)
            cells.update({f"{name}.{key}": item for key, item in inner.items()})
        else:
            cells[name] = cell
    return cells


def reviews_inside(node: Mapping[str, Any], given: Given, depth: int = _DEPTH) -> list[Any] | None:
    """Return the reviews that an object lists or keys by id. None means that it has no such part.

    Each review gains the plain fields of the objects around it, with `parent.` before their names.
    """
    parts = {}
    for key, item in node.items() if depth else ():
        if isinstance(item, dict) and f"{key}." != METADATA:
            found = reviews_inside(item, given, depth - 1)
        elif isinstance(item, list) and key not in ANNOTATIONS:
            found = _members(key, item, given, depth - 1)
        else:
            continue
        if found is not None and _is_more_than_a_reply(node, key, found, given):
            parts[key] = found
    if not parts:
        return _keyed(node, given)
    passed = {*parts, "schema"}  # pandas describes its table there.
    rest = flattened({key: item for key, item in node.items() if key not in passed and item != []})
    inherited = {PARENT + name: cell for name, cell in rest.items() if _is_worth_repeating(cell)}
    reviews = []
    for key, found in parts.items():
        # Keys that have nothing but reviews beside them name what is reviewed.
        is_a_name = not rest and len(node) > 1 and not _is_collection(key) and not names.side(key)
        around = {**inherited, f"{PARENT}key": key} if is_a_name else inherited
        reviews += [{**it, **around, **it} if around and type(it) is dict else it for it in found]
    return reviews


def _members(key: str, items: list[Any], given: Given, depth: int) -> list[Any] | None:
    is_named = names.plain_name(key).endswith(_REVIEWS)
    objects = [item for item in items[:LOOKED_AT] if isinstance(item, dict)]
    if not objects:
        are_texts = is_named and all(isinstance(item, str) for item in items)
        return [{"text": item} for item in items] if are_texts else None
    if any(reviews_inside(item, given, depth) for item in objects):
        inner = (reviews_inside(item, given, depth) for item in items if isinstance(item, dict))
        return [review for found in inner for review in found or ()]
    return items if is_named or any(_has("text", item, given) for item in objects) else None


def _keyed(node: Mapping[str, Any], given: Given) -> list[Any] | None:
    if not node or not all(isinstance(item, dict) for item in node.values()):
        return None
    sample = dict(islice(node.items(), LOOKED_AT))
    if names.found_columns(sample, given, names.Fit.USUAL):
        return None
    if sum(_has("text", item, given) for item in sample.values()) < len(sample) / 2:
        return None
    if next(iter(node)) == "0":  # They only count the rows.
        return list(node.values())
    is_new = not any(_has("id", item, given) for item in sample.values())
    return [{"id": key, **item} if is_new else item for key, item in node.items()]


def _is_more_than_a_reply(
    node: Mapping[str, Any], key: str, found: list[Any], given: Given
) -> bool:
    """Tell the reviews of a product from the comments on a review, which have no ratings."""
    if _is_collection(key):
        return True
    if names.is_barred(key, "topic"):
        return False
    own = {name: cell for name, cell in node.items() if not isinstance(cell, list | dict)}
    if not (_has("text", own, given) or _has("rating", own, given)) or "message" in own:
        return True
    return any(isinstance(it, dict) and _has("rating", it, given) for it in found[:LOOKED_AT])


def _is_collection(key: str) -> bool:
    name = names.plain_name(key).rstrip("0123456789")
    return name in _ENVELOPES or name in ("page", "train", "test") or name.endswith(_REVIEWS)


def _is_worth_repeating(cell: object) -> bool:
    return isinstance(cell, int | float) or (
        isinstance(cell, str) and len(cell) < _LONGEST_INHERITED
    )


def _has(role: str, record: dict[str, Any], given: Given) -> bool:
    if role == "text" and "sentences" in record:
        return True
    cells = flattened(record)
    if role == "text":
        cells = {name: cell for name, cell in cells.items() if not isinstance(cell, int | float)}
    return role in names.found_columns(islice(cells, 500), given)
