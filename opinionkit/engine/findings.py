"""What each expert found in a sentence, as plain values that outlive the parse."""

from dataclasses import dataclass
from typing import Any

from opinionkit.engine.asking import Reply
from opinionkit.plugin.interfaces.phrase import Phrase, offsets
from opinionkit.text.sentence import Sentence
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


def findings(reply: Reply) -> list[Finding]:
    """For each sentence."""
    return [
        Finding(reply.expert, verdict, [_plain(sentence, phrase) for phrase in phrases])
        for sentence, phrases, verdict in zip(
            reply.sentences, reply.phrases, reply.verdicts, strict=True
        )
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


def _is_whole(sentence: Sentence, phrase: Phrase) -> bool:
    if not sentence.tokens:
        return phrase.span is sentence
    return len(phrase.tokens) == len(sentence.tokens) > 1


def _words(sentence: Sentence, span: Any) -> list[str]:
    return [sentence.text[start:end] for start, end in offsets(span)]
