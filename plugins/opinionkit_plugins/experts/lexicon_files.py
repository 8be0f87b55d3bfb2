"""Reading lexicons: SO-CAL, MPQA, Hu-Liu, NTUSD and plain `word<TAB>score` files."""

import csv
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import takewhile
from pathlib import Path

from opinionkit import ConfigError
from opinionkit_plugins.experts.lexicon import ANY, Entry

log = logging.getLogger(__name__)

DATA = Path(__file__).parent.parent / "data"
"""Holds a folder for each language that has a shipped lexicon."""

MAX_RATING = 2.0
MAX_FILE_SIZE = 50_000_000

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "big5", "gb18030", "cp1252"]
_SUFFIXES = {".txt", ".tsv", ".csv", ".tff"}
_NOTICE = re.compile(r"readme|licen[cs]e|notice|\.", re.IGNORECASE)
_COMMENT = re.compile(r";[;\s]|;$|#\s|#$")
_NUMBER = re.compile(r"[-+−]?(?:\d{1,9}(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d\d?)?")
# A comma between digits may be a decimal one.
_DELIMITERS = {"\t": re.compile("\t"), ";": re.compile(";"), ",": re.compile(r"(?<!\d),|,(?!\d)")}
_TERM_HEADING = re.compile(r"(?:word|term|token|phrase)s?", re.IGNORECASE)
_SCORE_HEADING = re.compile(r"score|rating|weight|value|polarity|sentiment", re.IGNORECASE)
_SOCAL_NAME = re.compile(r"(adj|adv|noun|verb|int)_dictionary")
_SOCAL_SCALE = 5.0
_SOCAL_ENCODING = "latin-1"
_POSITIVE_NAME = re.compile(r"(?<![a-z])pos|正面")
_NEGATIVE_NAME = re.compile(r"(?<![a-z])neg|[負负]面")
_PARTS_OF_SPEECH = {
    **dict.fromkeys(("adj", "adjective"), "ADJ"),
    **dict.fromkeys(("adv", "adverb"), "ADV"),
    "noun": "NOUN",
    "verb": "VERB",
}
_MPQA_SIGNS = {"positive": 1, "negative": -1, "weakneg": -1, "strongneg": -1}
_MPQA_STRENGTHS = {"strongsubj": 1.2, "weaksubj": 0.6}


@dataclass
class LexiconFile:
    """What a file, or a folder of them, holds."""

    entries: list[Entry] = field(default_factory=list)
    intensifiers: dict[str, float] = field(default_factory=dict)


@cache
def shipped_entries(language_code: str) -> list[Entry]:
    """The bundled lexicon of a language, which is empty if there is none."""
    path = DATA / language_code / "lexicon.tsv"
    if not path.is_file():
        return []
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines())
    return [Entry(term, pos[0] if pos else ANY, float(rating)) for term, rating, *pos in rows]


def read_lexicon(path: Path) -> LexiconFile:
    """Read a lexicon in any of the known formats, with its ratings brought to -2..+2."""
    path = path.expanduser()
    found = LexiconFile()
    try:
        for file in _files(path):
            _read_file(file, found)
    except OSError as error:
        raise ConfigError(
            f"{error.filename or path}: cannot read the lexicon ({error.strerror}). "
            "Give the path of its file or folder."
        ) from error
    if not found.entries and not found.intensifiers:
        raise ConfigError(f"{path}: no words found. A lexicon has lines such as 'flimsy<TAB>-1.2'.")
    return found


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(
        file
        for file in path.iterdir()
        if file.suffix.lower() in _SUFFIXES and not _NOTICE.match(file.name)
    )


def _read_file(path: Path, found: LexiconFile) -> None:
    name = path.stem.lower()
    if socal := _SOCAL_NAME.match(name):
        rows = _scored(path, _lines(path, _SOCAL_ENCODING))
        if socal[1] == "int":
            found.intensifiers |= {term.replace("_", " "): score for term, _, score in rows}
        else:
            pos, factor = _PARTS_OF_SPEECH[socal[1]], MAX_RATING / _SOCAL_SCALE
            found.entries += [Entry(term, pos, round(score * factor, 3)) for term, _, score in rows]
        return
    lines = _lines(path, None)
    sign = bool(_POSITIVE_NAME.search(name)) - bool(_NEGATIVE_NAME.search(name))
    # A few words of a list may end in a number.
    has_scores = 2 * sum(map(_has_score, _rows(lines).values())) >= len(lines)
    if any("priorpolarity=" in line for line in lines.values()):
        found.entries += _mpqa(path, lines)
    elif sign and not has_scores:
        found.entries += [Entry(_term(line), ANY, float(sign)) for line in lines.values()]
    else:
        found.entries += _rescaled(path, list(_scored(path, lines)))


def _lines(path: Path, encoding: str | None) -> dict[int, str]:
    """The lines that are neither blank nor comments, by their numbers."""
    import chardet

    if path.stat().st_size > MAX_FILE_SIZE:
        raise ConfigError(f"{path}: a lexicon may have up to {MAX_FILE_SIZE // 10**6} MB.")
    raw = path.read_bytes()
    if encoding is None:
        encoding = chardet.detect(raw, include_encodings=_ENCODINGS)["encoding"]
    try:
        lines = enumerate(map(str.strip, raw.decode(encoding or "utf-8").splitlines()), 1)
    except UnicodeError as error:
        raise ConfigError(f"{path}: {error}. Save the lexicon as UTF-8 text.") from error
    return {number: line for number, line in lines if line.strip(",;") and not _COMMENT.match(line)}


def _term(text: str) -> str:
    """In lower case, unless it is a pattern, whose capitals name tags."""
    return text if "_" in text else text.lower()


def _rows(lines: dict[int, str]) -> dict[int, list[str]]:
    """The cells of each line. One without the file's delimiter is cut at its last space."""
    counts = {
        mark: sum(1 for line in lines.values() if pattern.search(line))
        for mark, pattern in _DELIMITERS.items()
    }
    delimiter = next((mark for mark, n in counts.items() if 2 * n >= len(lines)), "\t")
    rows = {}
    for number, line in lines.items():
        cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter))
        rows[number] = list(map(str.strip, cells if cells[1:] else line.rsplit(maxsplit=1)))
    return rows


def _has_score(cells: list[str]) -> bool:
    return len(cells) > 1 and any(map(_NUMBER.fullmatch, cells))


def _layout(rows: dict[int, list[str]]) -> tuple[int, int, int]:
    """The number of the header's line, or 0, and the columns of the terms and the scores."""
    for number, cells in takewhile(lambda row: not _has_score(row[1]), rows.items()):
        terms = [i for i, cell in enumerate(cells) if _TERM_HEADING.fullmatch(cell)]
        scores = [i for i, cell in enumerate(cells) if _SCORE_HEADING.search(cell)]
        if terms and len(cells) > 1:
            return number, terms[0], scores[0] if scores else terms[0] + 1
    return 0, 0, 1


def _scored(path: Path, lines: dict[int, str]) -> Iterator[Entry]:
    rows = _rows(lines)
    header, term_column, score_column = _layout(rows)
    for number, cells in rows.items():
        if number <= header:
            continue
        # Without a header, a run of tabs only lines the scores up.
        columns = dict(enumerate(cells if header else filter(None, cells)))
        term, score = columns.pop(term_column, ""), columns.pop(score_column, "")
        if not term or not _NUMBER.fullmatch(score):
            raise ConfigError(
                f"{path}, line {number}: expected a word and a score, as in 'flimsy<TAB>-1.2', but "
                f"found {lines[number][:60]!r}. A list without scores needs 'positive' or "
                "'negative' in its file name, and a comment begins with '# '."
            )
        parts = (_PARTS_OF_SPEECH.get(cell.lower()) for cell in columns.values())
        rating = float(score.replace(",", ".").replace("−", "-"))
        yield Entry(_term(term), next(filter(None, parts), ANY), rating)


def _rescaled(path: Path, entries: list[Entry]) -> list[Entry]:
    largest = max((abs(entry.rating) for entry in entries), default=0.0)
    if largest <= MAX_RATING:
        return entries
    log.warning("%s has scores up to %g, so all are scaled to fit -2..+2.", path, largest)
    return [Entry(term, pos, round(r * MAX_RATING / largest, 3)) for term, pos, r in entries]


def _mpqa(path: Path, lines: dict[int, str]) -> Iterator[Entry]:
    for number, line in lines.items():
        fields = dict(part.partition("=")[::2] for part in line.split())
        if not fields.get("word1") or "priorpolarity" not in fields:
            raise ConfigError(f"{path}, line {number}: an MPQA line needs word1 and priorpolarity.")
        if sign := _MPQA_SIGNS.get(fields["priorpolarity"]):
            strength = _MPQA_STRENGTHS.get(fields.get("type", ""), 1.0)
            pos = _PARTS_OF_SPEECH.get(fields.get("pos1", ""), ANY)
            yield Entry(fields["word1"].lower(), pos, sign * strength)
