"""Drawing reviews for a labeller, and taking its answers as labels.

    python -m training.sheets draw opinions-70 SHEET.txt
    python -m training.sheets collect opinions-70 ANSWERS.txt

A sheet's reviews follow from its name and from the labels so far, so collect each before the next.
One named for a language, such as `ja-02`, is an opinion sheet in that language.
"""

import json
import random
import sys
from itertools import cycle
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from opinionkit import Sentence, analyse
from training.examples import (
    CHINESE,
    LABELS,
    Span,
    data_folder,
    labelled_reviews,
    read_answer,
    reviews_of,
)
from training.gold import gold_sentences, letters

_FOREIGN = {
    "es": ["languages/es-movies-muchocine"],
    "fr": ["languages/fr-apps-health", "languages/fr-insurance"],
    "id": ["languages/id-products"],
    "ja": ["languages/ja-hotels"],
    "zh": [CHINESE],
}
_SENTENCES = {"grades": 900, "opinions": 600} | dict.fromkeys(_FOREIGN, 2200)
_LONGEST_REVIEW = 20


def drawn(name: str) -> list[tuple[str, dict[str, Any], list[Sentence]]]:
    """New reviews, evenly over domains and stars. None shares a sentence with gold data."""
    done = {letters(it["text"]) for it in labelled_reviews(path.stem for path in LABELS.iterdir())}
    gold, chance = gold_sentences(), random.Random(name)
    kind = name.partition("-")[0]
    language = "mul" if kind in _FOREIGN else "en"
    strata = [
        (source, alike)
        for source in _FOREIGN.get(kind) or _english_sources()
        for stars in range(1, 6)
        if (alike := [it for it in reviews_of(source).values() if round(it["rating"]) == stars])
    ]
    found, wanted = [], _SENTENCES[kind]
    for source, reviews in cycle(chance.sample(strata, len(strata))):
        review = chance.choice(reviews)
        sentences = list(analyse([review["text"] or ""], language, needs="sentences").sentences())
        if letters(review["text"] or "") in done or not 0 < len(sentences) <= _LONGEST_REVIEW:
            continue
        if gold.isdisjoint(letters(sentence.text) for sentence in sentences):
            done.add(letters(review["text"]))
            found.append((source, review, sentences))
            if (wanted := wanted - len(sentences)) <= 0:
                break
    return found


def _english_sources() -> list[str]:
    files = [*data_folder().glob("reviews/*.gz"), *data_folder().glob("domains/*.gz")]
    sources = [f"{it.parent.name}/{it.name.partition('.')[0]}" for it in sorted(files)]
    return [*sources, "reviews-skewed/music"]


def draw(name: str, sheet: Path) -> None:
    with sheet.open("x", encoding="utf-8") as file:
        for number, (source, review, sentences) in enumerate(drawn(name), 1):
            print(f"## {number} | {source} | {review['rating']:g} stars", file=file)
            for letter, sentence in zip(ascii_lowercase, sentences, strict=False):
                print(f"{number}{letter} {sentence.plain}", file=file)


def collect(name: str, answers: Path) -> None:
    given: dict[str, str] = {}
    with_opinions = not name.startswith("grades")
    for line in filter(None, answers.read_text("utf-8").splitlines()):
        first, _, rest = line.partition(" ")
        given |= {first: rest} if with_opinions else {first + it[0]: it[1:] for it in rest.split()}
    lines = []
    for number, (source, review, sentences) in enumerate(drawn(name), 1):
        labels = [
            _labels(sentence, given.pop(f"{number}{letter}"), with_opinions)
            for letter, sentence in zip(ascii_lowercase, sentences, strict=False)
        ]
        lines.append({"source": source, "id": review["id"], "sentences": labels})
    if given:
        raise SystemExit(f"These are not on the sheet: {', '.join(given)}")
    text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
    (LABELS / f"{name}.jsonl").write_text(text)


def _labels(sentence: Sentence, answer: str, with_opinions: bool) -> dict[str, Any]:
    def in_review(span: Span | None) -> Span | None:
        place = span and sentence.locate(*span)
        return place and (sentence.start + place.start, sentence.start + place.stop)

    grade, request, opinions = read_answer(answer, sentence.plain)
    labels: dict[str, Any] = {"span": (sentence.start, sentence.end), "grade": grade}
    if request:
        labels["request"] = True
    if with_opinions:
        labels["opinions"] = [
            it._replace(term=in_review(it.term), phrase=in_review(it.phrase))._asdict()
            for it in opinions
        ]
    return labels


if __name__ == "__main__":
    {"draw": draw, "collect": collect}[sys.argv[1]](sys.argv[2], Path(sys.argv[3]))
