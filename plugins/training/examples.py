"""The labels, joined with the text that they point into."""

import csv
import gzip
import json
import os
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from opinionkit.text.cleaning import clean

LABELS = Path(__file__).parent / "labels"
WRITTEN = Path(__file__).parent / "written"
HELD_OUT = ("grades-49", "grades-50", "grades-51", "grades-52", "opinions-28")
"""No network learns from these sheets, so that the combiner can be fitted on them."""

CHINESE = "chinese/ChnSentiCorp_htl_all"
"""Its rows' numbers serve as ids, and two or four stars stand for its labels."""

MIXED, UNREADABLE = "m", "x"

Span: TypeAlias = tuple[int, int]


class LabelledOpinion(NamedTuple):
    term: Span | None
    phrase: Span | None
    grade: int
    theme: Any = None
    """Its name or, from a teacher, its vector."""


class Example(NamedTuple):
    """A sentence as the networks read it. None stands for what was not labelled."""

    text: str
    grade: int | str | None
    request: bool | None
    opinions: list[LabelledOpinion] | None
    source: str = ""


def data_folder() -> Path:
    if "OPINIONKIT_DATA" not in os.environ:
        raise SystemExit("Set OPINIONKIT_DATA to the folder that docs/accuracy.md describes.")
    return Path(os.environ["OPINIONKIT_DATA"])


@cache
def reviews_of(source: str) -> dict[str, dict[str, Any]]:
    if source == CHINESE:
        with (data_folder() / f"{source}.csv").open(encoding="utf-8", newline="") as file:
            return {
                str(n): {"id": str(n), "text": it["review"], "rating": 2 + 2 * int(it["label"])}
                for n, it in enumerate(csv.DictReader(file), 1)
            }
    with gzip.open(data_folder() / f"{source}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return {review["id"]: review for review in map(json.loads, lines)}


def training_sheets(kind: str) -> list[str]:
    return [path.stem for path in sorted(LABELS.glob(f"{kind}-*")) if path.stem not in HELD_OUT]


def labelled_reviews(sheets: Iterable[str]) -> Iterator[dict[str, Any]]:
    """Each line of the sheets' labels, with its review's `text` and `rating`."""
    for sheet in sheets:
        for labels in map(json.loads, (LABELS / f"{sheet}.jsonl").read_text().splitlines()):
            review = reviews_of(labels["source"])[labels["id"]]
            yield labels | {"text": review["text"], "rating": review["rating"]}


def labelled(sheets: Iterable[str]) -> list[Example]:
    return [
        _example(review, sentence)
        for review in labelled_reviews(sheets)
        for sentence in review["sentences"]
        if sentence["grade"] != UNREADABLE
    ]


def written(folder: str = "") -> list[Example]:
    """The model-written sentences. Each line is an answer as in the guide, a tab, and the text."""
    lines = (line for path in sorted((WRITTEN / folder).glob("*.tsv")) for line in _lines(path))
    return [_written_example(*line.split("\t")) for line in lines]


def mams() -> list[Example]:
    """The training set of MAMS (Jiang et al. 2019), which gives terms and their sides only."""
    grades = {"positive": 2, "negative": -2}
    return [
        Example(
            item["text"],
            None,
            None,
            [
                LabelledOpinion((aspect["start"], aspect["end"]), None, grades[aspect["polarity"]])
                for aspect in item["aspects"]
                if aspect["polarity"] in grades
            ],
        )
        for item in map(json.loads, _lines(data_folder() / "gold/sets/mams-terms.train.jsonl"))
    ]


def locate(words: str, text: str) -> list[Span]:
    """Where a labeller's quotation stands in a text: as whole words if it can."""
    pattern = r"\s+".join(map(re.escape, words.split()))
    for bounded in (rf"(?<![^\W\d_]){pattern}(?![^\W\d_])", pattern):
        if spans := [match.span() for match in re.finditer(bounded, text, re.IGNORECASE)]:
            return spans
    raise ValueError(f"{words!r} is not in {text!r}")


def read_answer(answer: str, text: str) -> tuple[int | str, bool, list[LabelledOpinion]]:
    """The grade, the request mark and the opinions of an answer, such as `-2 | _;-2;dear;price`."""
    head, *listed = (piece.strip() for piece in answer.split("|"))
    opinions = []
    for entry in listed:
        term, grade, phrase, theme = (field.strip() for field in entry.split(";"))
        terms: list[Span | None] = [None] if term == "_" else [*locate(term, text)]
        pairs = [(one, other) for one in terms for other in locate(phrase, text)]
        nearest = min(pairs, key=lambda pair: abs(pair[0][0] - pair[1][0]) if pair[0] else 0)
        opinions.append(LabelledOpinion(*nearest, int(grade), theme.lower()))
    mark = head.removesuffix("r")
    return mark if mark in (MIXED, UNREADABLE) else int(mark), mark != head, opinions


def _written_example(answer: str, text: str) -> Example:
    grade, request, opinions = read_answer(answer, text)
    return Example(text, grade, request, opinions if opinions or grade == 0 else None)


def _example(review: dict[str, Any], sentence: dict[str, Any]) -> Example:
    start, end = sentence["span"]
    text, origins = clean(review["text"][start:end])

    def in_text(span: Span | None) -> Span | None:
        return span and (
            bisect_left(origins, span[0] - start),
            bisect_left(origins, span[1] - start),
        )

    opinions = None
    if "opinions" in sentence:
        opinions = [
            LabelledOpinion(
                in_text(each["term"]), in_text(each["phrase"]), each["grade"], each["theme"]
            )
            for each in sentence["opinions"]
        ]
    return Example(text, sentence["grade"], "request" in sentence, opinions, review["source"])


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8").splitlines()
