"""What each expert found in a sentence, as plain values that outlive the parse."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from opinionkit.analysis.text import Sentence, Token
from opinionkit.guards.experts import find_phrases, find_verdicts
from opinionkit.interfaces.expert import Expert, Phrase
from opinionkit_corpora import Polarity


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


def consult(experts: Mapping[str, Expert], sentences: Sequence[Sentence]) -> list[list[Finding]]:
    """For each sentence, the finding of each expert."""
    findings: list[list[Finding]] = [[] for _ in sentences]
    for name, expert in experts.items():
        found = find_phrases(name, expert, sentences)
        verdicts = find_verdicts(name, expert, sentences, found)
        for own, sentence, phrases, verdict in zip(
            findings, sentences, found, verdicts, strict=True
        ):
            own.append(Finding(name, verdict, [_plain(sentence, phrase) for phrase in phrases]))
    return findings


def _plain(sentence: Sentence, phrase: Phrase) -> FoundPhrase:
    def words(tokens: Sequence[Token]) -> list[str]:
        return [sentence.text[start:end] for start, end in _spans(tokens)]

    return FoundPhrase(
        " … ".join(words(phrase.tokens)),
        _spans(phrase.tokens),
        len(phrase.tokens) == len(sentence) > 1,
        phrase.rating,
        phrase.polarity,
        words(phrase.negators),
        words(phrase.intensifiers),
        phrase.subjectivity,
    )


def _spans(tokens: Sequence[Token]) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    following = None
    for token in sorted(tokens):
        start = spans.pop()[0] if token.i == following else token.start
        spans.append((start, token.end))
        following = token.i + 1
    return spans
