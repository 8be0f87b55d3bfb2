"""Checks of an expert."""

import math
import tempfile
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from opinionkit.analysis.text import Sentence, Token
from opinionkit.errors import OpinionKitError
from opinionkit.guards.blame import PluginFaultError, blame, quote
from opinionkit.guards.experts import find_phrases, find_verdicts, pool_features
from opinionkit.guards.state import checked_state
from opinionkit.interfaces.expert import Expert, Phrase, as_number
from opinionkit.scale import MAX_RATING
from opinionkit.storage.models import read_state, write_state
from opinionkit.testing.trial import CheckError, Trial
from opinionkit_corpora import Polarity

Answer: TypeAlias = dict[str, Any]
"""All that an expert says of one sentence, flat, so that two are easy to compare."""

_TOLERANCE = 1e-3
"""Neural networks round differently in batches of different shapes."""


class _Unbatched(Expert):
    """Asks an expert through its `phrases`, as other plugins may, even if it has a `batch`."""

    def __init__(self, expert: Expert) -> None:
        self._expert = expert

    def phrases(self, sentence: Sentence) -> Iterable[Phrase]:
        return self._expert.phrases(sentence)

    def verdict(self, phrases: Sequence[Phrase]) -> float | Polarity | None:
        return self._expert.verdict(phrases)


def check_results(trial: Trial) -> str | None:
    answers = _answers_on_sample(trial, trial.plugin)
    for method in ("learned", "word_ratings"):
        with blame(trial.definition.title, f"in {method}"):
            for word, rating in getattr(trial.plugin, method)().items():
                as_number(f"rating of {word!r}", rating)
    if not any(answers):
        return (
            "It abstained on every sentence, so the other checks show little. Give it text that "
            "it rates, with --text or --data (examples= in Python)."
        )
    verdicts = (answer.get("verdict") for answer in answers)
    if beyond := [it for it in verdicts if isinstance(it, float) and abs(it) > MAX_RATING]:
        return f"It gave the rating {beyond[0]:g}. The scale is -2 to +2: three stars are 0."
    return None


def check_spans(trial: Trial) -> None:
    sentences = list(trial.corpus.sentences())
    found = find_phrases(trial.definition.name, trial.plugin, sentences)
    for sentence, phrases in zip(sentences, found, strict=True):
        own = set(sentence.tokens)
        for phrase in phrases:
            parts = {
                "span": phrase.tokens,
                "negators": phrase.negators,
                "intensifiers": phrase.intensifiers,
            }
            for part, tokens in parts.items():
                for token in tokens:
                    if not isinstance(token, Token) or token not in own:
                        raise CheckError(
                            f"{getattr(token, 'text', token)!r}, in a phrase's {part}, is no token "
                            f"of the sentence {quote(sentence.text)}. Use that sentence's own."
                        )
            if sentence.tokens and not phrase.tokens:
                raise CheckError(
                    f"A phrase in {quote(sentence.text)} has an empty span. Mind the slice's "
                    "ends, or give the whole sentence."
                )


def check_deterministic(trial: Trial) -> None:
    first = _answers_on_sample(trial, trial.plugin)
    remedy = "Seed any randomness in fit from corpus.seed, and change nothing in phrases or batch."
    _compare(trial, first, _answers_on_sample(trial, trial.plugin), "when asked again", remedy)
    refitted = trial.prepare(trial.corpus)
    _compare(trial, first, _answers_on_sample(trial, refitted), "after a second fit", remedy)
    trial.prepare(trial.contrary_corpus)
    _compare(
        trial,
        first,
        _answers_on_sample(trial, trial.plugin),
        "once another copy has been fitted to other stars",
        "Copies share what is on the class or in a global. Create it in fit, as self.words = {}.",
    )


def check_batch(trial: Trial) -> None:
    name, sentences = trial.definition.name, list(trial.corpus.sentences())
    together = _answers(name, sentences, trial.plugin)
    alone = [_answers(name, [sentence], trial.plugin)[0] for sentence in reversed(sentences)]
    remedy = (
        "Let a result depend on no other sentence of the batch. Learn from the corpus in fit, "
        "and find the context in sentence.siblings."
    )
    _compare(trial, together, alone[::-1], "alone", remedy)
    singly = _answers(name, sentences, _Unbatched(trial.plugin))
    remedy = "Make batch and phrases agree, or write only one of them."
    _compare(trial, together, singly, "from phrases", remedy)


def check_odd_text(trial: Trial) -> None:
    name, sentences = trial.definition.name, list(trial.odd_corpus.sentences())
    try:
        _answers(name, sentences, trial.plugin)
        _answers(name, [], trial.plugin)
    except OpinionKitError as error:
        raise CheckError(f"{error}\nAbstain on text that the expert cannot rate.") from error
    try:
        _answers(name, sentences, trial.prepare(trial.odd_corpus))
    except PluginFaultError as error:
        raise CheckError(
            f"{error}\nIt was fitted to reviews that have no stars, some with no sentences. Pass "
            "over a review whose rating is None, and allow for there being nothing to learn."
        ) from error
    except OpinionKitError:
        # Its own clear refusal to learn from such a corpus.
        return


def check_shared_parse(trial: Trial) -> None:
    sentences = list(trial.corpus.sentences())
    before = [_snapshot(sentence) for sentence in sentences]
    _answers(trial.definition.name, sentences, trial.plugin)
    for sentence, earlier in zip(sentences, before, strict=True):
        for field, value in _snapshot(sentence).items():
            if value != earlier[field]:
                raise CheckError(
                    f"It changed sentence.{field} of {quote(earlier['text'])}, which the other "
                    "experts read too. Work on a copy."
                )


def check_saving(trial: Trial) -> None:
    restored = trial.create()
    with tempfile.TemporaryDirectory() as folder:
        write_state(Path(folder, "state"), checked_state(trial.definition.name, trial.plugin))
        state = read_state(Path(folder, "state"))
    remedy = (
        "Return all that fit learns from state, and set it again in restore. In JSON, tuples "
        "become lists and keys become strings."
    )
    try:
        with blame(trial.definition.title, "in restore"):
            restored.restore(state)
        loaded = _answers_on_sample(trial, restored)
    except OpinionKitError as error:
        raise CheckError(f"Once saved and loaded: {error}\n{remedy}") from error
    _compare(
        trial, _answers_on_sample(trial, trial.plugin), loaded, "once saved and loaded", remedy
    )


def check_workers(trial: Trial) -> None:
    ask = partial(_answers, trial.definition.name, list(trial.corpus.sentences()))
    remedy = (
        "Keep what fit learns on self, not in a global or on the class. Do not rely on the order "
        "of a set, and use zlib.crc32 in place of hash()."
    )
    _compare(trial, ask(trial.plugin), trial.in_worker(ask), "in another process", remedy)


def _answers_on_sample(trial: Trial, expert: Expert) -> list[Answer]:
    return _answers(trial.definition.name, list(trial.corpus.sentences()), expert)


def _answers(name: str, sentences: Sequence[Sentence], expert: Expert) -> list[Answer]:
    found = find_phrases(name, expert, sentences)
    pool_features(name, sentences, found)
    answers = []
    for phrases, verdict in zip(found, find_verdicts(name, expert, sentences, found), strict=True):
        answer: Answer = {"number of phrases": len(phrases)} if phrases else {}
        for number, phrase in enumerate(phrases, 1):
            fields = {
                "span": [getattr(token, "text", None) for token in phrase.tokens],
                "rating": phrase.rating,
                "polarity": phrase.polarity and phrase.polarity.value,
                "prior": phrase.prior and phrase.prior.value,
                "subjectivity": phrase.subjectivity,
                **{f"feature '{k}'": float(v) for k, v in (phrase.features or {}).items()},
            }
            answer |= {f"{field} of phrase {number}": value for field, value in fields.items()}
        answers.append(answer if verdict is None else answer | {"verdict": verdict})
    return answers


def _compare(
    trial: Trial, first: Sequence[Answer], second: Sequence[Answer], occasion: str, remedy: str
) -> None:
    for sentence, one, other in zip(trial.corpus.sentences(), first, second, strict=True):
        for key in one | other:
            if not _same(one.get(key), other.get(key)):
                raise CheckError(
                    f"On {quote(sentence.text)}, the {key} is {one.get(key)!r}, but "
                    f"{other.get(key)!r} {occasion}. {remedy}"
                )


def _same(one: object, other: object) -> bool:
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)
    return one == other


def _snapshot(sentence: Sentence) -> dict[str, Any]:
    fields = {name: getattr(sentence, name) for name in Sentence.__dataclass_fields__}
    return fields | {"siblings": list(sentence.siblings)}


CHECKS = (
    check_results,
    check_spans,
    check_deterministic,
    check_batch,
    check_odd_text,
    check_shared_parse,
    check_saving,
    check_workers,
)
