"""What each expert found in a sentence, as plain values that outlive the parse."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter
from typing import Any

from opinionkit.engine.asking import Reply
from opinionkit.plugin.interfaces.phrase import Phrase, offsets
from opinionkit.text.sentence import Sentence
from opinionkit_corpora import Polarity

_MAX_PACKED = 6
_dump = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


@dataclass(frozen=True)
class FoundPhrase:
    """A `Phrase`, with words in place of tokens."""

    text: str
    """Its words, with an ellipsis for each gap."""
    spans: list[tuple[int, int]]
    """Offsets in the sentence's text."""
    whole: bool
    """Whether it is the whole sentence."""
    rating: float | None
    polarity: Polarity | None
    negators: list[str]
    intensifiers: list[str]
    subjectivity: float | None
    """What it adds to the log odds that the sentence gives an opinion at all."""


@dataclass(frozen=True)
class Finding:
    """One expert's view of a sentence."""

    expert: str
    verdict: float | Polarity | None
    """Its own prediction. None if it abstained."""
    phrases: list[FoundPhrase]


def findings(reply: Reply) -> list[Finding]:
    """For each sentence."""
    return [
        Finding(reply.expert, verdict, [_plain(sentence, phrase) for phrase in phrases])
        for sentence, phrases, verdict in zip(
            reply.sentences, reply.phrases, reply.verdicts, strict=True
        )
    ]


def packed_findings(reply: Reply) -> list[str]:
    """For each sentence that somebody will read, a little JSON, or nothing if the expert abstains.

    It lists the expert's name, its verdict, and then its strongest phrases. A phrase is its
    offsets (none for the whole sentence), its rating or polarity, its subjectivity, its negators
    and its intensifiers. What is empty at the end of that list is left off.
    """
    return [
        _dump([reply.expert, _short(verdict), *_packed(sentence, phrases)]) if phrases else ""
        for sentence, phrases, verdict in zip(
            reply.sentences, reply.phrases, reply.verdicts, strict=True
        )
        if sentence.requested
    ]


def phrase_lists(packed: Iterable[Sequence[str]], count: int) -> list[str]:
    """For each of so many sentences, a JSON list of all the experts' `packed_findings`."""
    return [
        f"[{','.join(filter(None, found))}]"
        for _, *found in zip(range(count), *packed, strict=True)
    ]


def _plain(sentence: Sentence, phrase: Phrase) -> FoundPhrase:
    return FoundPhrase(
        " … ".join(_words(sentence, phrase.span)),
        offsets(phrase.span),
        _is_whole(sentence, phrase),
        phrase.rating,
        phrase.polarity,
        _words(sentence, phrase.negators),
        _words(sentence, phrase.intensifiers),
        phrase.subjectivity,
    )


def _packed(sentence: Sentence, phrases: Sequence[Phrase]) -> list[list[Any]]:
    if len(phrases) > _MAX_PACKED:
        phrases = sorted(phrases, key=lambda phrase: -abs(phrase.rating or 0))[:_MAX_PACKED]
    found = []
    for phrase in phrases:
        packed: list[Any] = [
            [] if _is_whole(sentence, phrase) else [*chain.from_iterable(offsets(phrase.span))],
            _short(phrase.polarity if phrase.rating is None else phrase.rating),
            phrase.subjectivity and round(phrase.subjectivity, 1),
        ]
        if phrase.negators or phrase.intensifiers:
            packed += (
                ", ".join(_words(sentence, it)) for it in (phrase.negators, phrase.intensifiers)
            )
        while packed[-1] in (None, ""):
            packed.pop()
        found.append(packed)
    return sorted(found, key=itemgetter(0))


def _is_whole(sentence: Sentence, phrase: Phrase) -> bool:
    if not sentence.tokens:
        return phrase.span is sentence
    return len(phrase.tokens) == len(sentence.tokens) > 1


def _words(sentence: Sentence, span: Any) -> list[str]:
    return [sentence.text[start:end] for start, end in offsets(span)]


def _short(verdict: float | str | None) -> float | str | None:
    return verdict if verdict is None or isinstance(verdict, str) else round(verdict, 2)
