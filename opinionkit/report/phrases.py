"""The experts' findings for the sentences that a report shows, packed small."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from typing import Any, TypeAlias

from opinionkit.analysis.corpus import Corpus
from opinionkit.analysis.text import Review
from opinionkit.aspects.scope import Index
from opinionkit.explanation.findings import Finding, FoundPhrase, consult
from opinionkit.interfaces.expert import Expert
from opinionkit_corpora import Document

PhraseTable: TypeAlias = dict[int, list[Any]]
"""By sentence, for each expert that found something: its name, its verdict, and then its phrases.

A phrase is its offsets (none for the whole sentence), its rating or polarity, its subjectivity,
its negators and its intensifiers. What is empty at the end of that list is left off.
"""

_MAX_PHRASES = 6
_Key: TypeAlias = tuple[str, int]


def phrase_table(
    experts: Mapping[str, Expert], corpus: Corpus, index: Index, sentences: Iterable[int]
) -> PhraseTable:
    """Ask the experts about these sentences of the run, whose reviews `corpus` must include."""
    places = {}
    wanted = defaultdict(set)
    key_of = cache(lambda number: _key(index.scores.documents[number]))
    for row in sentences:
        number = index.document_of[row]
        key, place = key_of(number), row - int(index.sentence_starts[number])
        places[row] = key, place
        wanted[key].add(place)
    found: dict[tuple[_Key, int], list[Any]] = {}
    for block in corpus.map(partial(_ask, experts, dict(wanted)), "Explaining"):
        found |= block
    return {row: found.get(place, []) for row, place in places.items()}


def _key(review: Document | Review) -> _Key:
    """Ids alone may repeat."""
    return review.id, zlib.crc32(review.text.encode(errors="replace"))


def _ask(
    experts: Mapping[str, Expert], wanted: Mapping[_Key, set[int]], reviews: Sequence[Review]
) -> dict[tuple[_Key, int], list[Any]]:
    sentences = {
        (key, sentence.index): sentence
        for review in reviews
        if (key := _key(review)) in wanted
        for sentence in review.sentences
        if sentence.index in wanted[key]
    }
    findings = consult(experts, list(sentences.values())) if sentences else []
    return {
        place: [_packed(finding) for finding in own if finding.phrases]
        for place, own in zip(sentences, findings, strict=True)
    }


def _packed(finding: Finding) -> list[Any]:
    strongest = sorted(finding.phrases, key=lambda phrase: -abs(phrase.rating or 0))[:_MAX_PHRASES]
    strongest.sort(key=lambda phrase: phrase.spans)
    return [finding.expert, _short(finding.verdict), *map(_packed_phrase, strongest)]


def _packed_phrase(phrase: FoundPhrase) -> list[Any]:
    verdict = phrase.polarity if phrase.rating is None else phrase.rating
    packed = [
        [] if phrase.whole else [offset for span in phrase.spans for offset in span],
        _short(verdict),
        None if phrase.subjectivity is None else round(phrase.subjectivity, 1),
        ", ".join(phrase.negators),
        ", ".join(phrase.intensifiers),
    ]
    while packed[-1] in (None, ""):
        packed.pop()
    return packed


def _short(verdict: float | str | None) -> float | str | None:
    return verdict if verdict is None or isinstance(verdict, str) else round(verdict, 2)
