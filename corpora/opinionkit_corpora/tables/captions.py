"""The further header rows that survey tools put between the names and the answers."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from opinionkit_corpora.errors import BadRecordError
from opinionkit_corpora.records import ROLES
from opinionkit_corpora.tables.names import is_question, is_request, match, plain_name
from opinionkit_corpora.values.ratings import RawRating, is_missing, parse_verdict

_Rows = Sequence[Sequence[object]]
_MOST = 3
_FIGURES = re.compile(r"\d{4}|\d[-/.:]\d\d?[-/.:]\d")
_CODE = re.compile(r'\{\s*".*\}', re.DOTALL)
_NUMBERED = re.compile(r"[A-Za-z]{1,3}\d[\w.]*")
_KIND_OF_ANSWER = re.compile(r"(?:open[- ]ended )?response", re.IGNORECASE)


def further_headers(rows: _Rows) -> int:
    """Count the rows below the first that describe its columns too, and hold no answers."""
    for count in range(min(_MOST, len(rows) - 1), 0, -1):
        if _is_code(rows[count]) and not _is_code(rows[-1] if rows[count + 1 :] else [None]):
            return count
    count = 0
    while count < _MOST and rows[count + 2 :] and _describes(rows[0], rows[count + 1 :]):
        count += 1
    return count


def captions(
    names: list[str], header: Sequence[object], second: Sequence[object]
) -> dict[str, str]:
    """Say what each column asks, where the second row tells more than the name."""
    found, question = {}, ""
    for name, above, below in zip(names, header, second, strict=False):
        # A question with several parts stands over the first of them only.
        question = question if above is None else str(above)
        caption = str(below or "")
        if _KIND_OF_ANSWER.fullmatch(caption) or _CODE.fullmatch(caption):
            continue
        if plain_name(caption) not in ("", plain_name(name)):
            found[name] = f"{question} {caption}" if is_question(question) else caption
    return found


def _is_code(row: Sequence[object]) -> bool:
    cells = [str(cell) for cell in row if cell is not None]
    return len(cells) > 1 and all(map(_CODE.fullmatch, cells))


def _describes(header: Sequence[object], rows: _Rows) -> bool:
    """A row describes if it has words over numbers and dates, or says the names again."""
    clues = 0
    for name, cell, *below in zip_longest(header, *rows):
        if is_missing(cell):
            continue
        if is_figure(cell) or _is_verdict(cell):
            return False
        text, values = str(cell), [value for value in below[-10:] if not is_missing(value)]
        if _KIND_OF_ANSWER.fullmatch(text):
            clues += 2 if " " in text or (name is not None and is_question(str(name))) else 1
        elif plain_name(text) == plain_name(str(name or "")) != "" or _decodes(name, text, values):
            clues += 1
        elif values and sum(map(is_figure, values)) > len(values) / 2:
            clues += 2 if is_question(text) or any(match(text, role) for role in ROLES) else 1
    return clues > 1


def _decodes(name: object, text: str, values: list[object]) -> bool:
    """Say whether a question stands between a name such as `Q2` and answers in words."""
    is_code = _NUMBERED.fullmatch(str(name))
    return bool(is_code) and is_request(text) and not any(map(is_figure, values))


def is_figure(cell: object) -> bool:
    """Say whether a cell is a number, a rating or a date, as no column's name is."""
    text = str(cell)
    try:
        return isinstance(parse_verdict(text), RawRating)
    except BadRecordError:
        return bool(_FIGURES.search(text)) and not is_question(text)


def _is_verdict(cell: object) -> bool:
    try:
        parse_verdict(str(cell))
    except BadRecordError:
        return False
    return True
