"""Asking an expert, and refusing answers that the model cannot use."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from opinionkit.base.errors import OpinionKitError
from opinionkit.plugin.calling.blame import BadResultError, failure
from opinionkit.plugin.interfaces.phrase import Phrase, as_number, as_polarity
from opinionkit.plugin.interfaces.plugin import Expert
from opinionkit.text.sentence import Sentence
from opinionkit_corpora import CorpusError, Polarity


def find_phrases(name: str, expert: Expert, sentences: Sequence[Sentence]) -> list[list[Phrase]]:
    """The expert's phrases in each sentence."""
    sentences = tuple(sentences)
    try:
        return _batch(expert, sentences)
    except (OpinionKitError, CorpusError):
        raise
    except (Exception, SystemExit) as error:
        sentence, cause = _narrow(expert, sentences, error)
        occasion = "in batch" if sentence is None else ""
        raise failure(f"expert '{name}'", occasion, cause, sentence) from cause


def find_verdicts(
    name: str, expert: Expert, sentences: Sequence[Sentence], found: Sequence[Sequence[Phrase]]
) -> list[float | Polarity | None]:
    verdicts: list[float | Polarity | None] = []
    try:
        for phrases in found:
            verdict = expert.verdict(phrases) if phrases else None
            if isinstance(verdict, str):
                verdict = as_polarity(verdict)
            elif verdict is not None:
                verdict = as_number("verdict", verdict)
            verdicts.append(verdict)
    except (OpinionKitError, CorpusError):
        raise
    except (Exception, SystemExit) as error:
        raise failure(f"expert '{name}'", "in verdict", error, sentences[len(verdicts)]) from error
    return verdicts


def _batch(expert: Expert, sentences: Sequence[Sentence]) -> list[list[Phrase]]:
    found = [_listed(phrases) for phrases in expert.batch(sentences)]
    if len(found) != len(sentences):
        raise BadResultError(
            f"batch gave {len(found)} results for {len(sentences)} sentences. Give one for each, "
            "with an empty list where the expert abstains."
        )
    for kind in set(map(type, chain.from_iterable(found))):
        if not issubclass(kind, Phrase):
            raise _not_a_phrase(kind)
    return found


def _listed(phrases: Any) -> list[Phrase]:
    try:
        each = iter(phrases)
    except TypeError:
        # A method that returns its one phrase, or nothing, is clear enough.
        return [] if phrases is None else [phrases]
    return list(each)


def _not_a_phrase(kind: type) -> BadResultError:
    return BadResultError(
        f"it gave a value of type {kind.__name__} where a Phrase belongs. "
        "Yield Phrase(token, rating=...) or Phrase(sentence, polarity=...), or nothing to abstain."
    )


def _narrow(
    expert: Expert, sentences: Sequence[Sentence], error: BaseException
) -> tuple[Sentence | None, BaseException]:
    """Halve a failing batch down to one sentence, if it is one sentence that makes it fail."""
    while len(sentences) > 1:
        middle = len(sentences) // 2
        for half in (sentences[:middle], sentences[middle:]):
            try:
                _batch(expert, half)
            except (Exception, SystemExit) as narrower:
                sentences, error = half, narrower
                break
        else:
            return None, error
    return next(iter(sentences), None), error
