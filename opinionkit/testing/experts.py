"""Checks of an expert."""

import math
import tempfile
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from opinionkit.base.errors import OpinionKitError
from opinionkit.base.scale import MAX_RATING
from opinionkit.engine.asking import Reply
from opinionkit.engine.filing import Filer
from opinionkit.engine.model_folder import read_state, write_state
from opinionkit.engine.opinions import Opinions
from opinionkit.engine.pooling import pool_features
from opinionkit.engine.targets import TargetFinder
from opinionkit.plugin.calling.blame import PluginFaultError, blame, quote
from opinionkit.plugin.calling.experts import find_phrases, find_verdicts
from opinionkit.plugin.calling.state import checked_state
from opinionkit.plugin.interfaces.phrase import Phrase, as_number, offsets
from opinionkit.plugin.interfaces.plugin import Expert
from opinionkit.testing.specimen import CheckError, Specimen
from opinionkit.text.needs import LEVELS, furthest
from opinionkit.text.sentence import Sentence, Token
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


def check_results(specimen: Specimen) -> str | None:
    answers = _answers_on_sample(specimen, specimen.plugin)
    for method in ("learned", "word_ratings"):
        with blame(specimen.definition.title, f"in {method}"):
            for word, rating in getattr(specimen.plugin, method)().items():
                as_number(f"rating of {word!r}", rating)
    name, expert = specimen.definition.name, specimen.plugin
    reply = Reply.of(name, expert, list(specimen.corpus.sentences()))
    opinions = Opinions.of(reply, TargetFinder(expert.language))
    Filer({name: expert}, expert.language).gather({name: opinions}, len(opinions.requests))
    if not any(answers):
        return (
            "It abstained on every sentence, so the other checks show little. Give it text that "
            "it rates, with --text or --data (examples= in Python)."
        )
    verdicts = (answer.get("verdict") for answer in answers)
    if beyond := [it for it in verdicts if isinstance(it, float) and abs(it) > MAX_RATING]:
        return f"It gave the rating {beyond[0]:g}. The scale is -2 to +2: three stars are 0."
    return None


def check_spans(specimen: Specimen) -> None:
    sentences = list(specimen.corpus.sentences())
    found = find_phrases(specimen.definition.name, specimen.plugin, sentences)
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
            if any(end > len(sentence.text) for _, end in offsets(phrase.span)):
                raise CheckError(
                    f"A phrase ends past the end of {quote(sentence.text)}. Count characters "
                    "from the start of the sentence, and not of the review."
                )
            if sentence.tokens and not any(start < end for start, end in offsets(phrase.span)):
                raise CheckError(
                    f"A phrase in {quote(sentence.text)} has an empty span. Mind the slice's "
                    "ends, or give the whole sentence."
                )


def check_deterministic(specimen: Specimen) -> None:
    first = _answers_on_sample(specimen, specimen.plugin)
    remedy = "Seed any randomness in fit from corpus.seed, and change nothing in phrases or batch."
    _compare(
        specimen, first, _answers_on_sample(specimen, specimen.plugin), "when asked again", remedy
    )
    refitted = specimen.prepare(specimen.corpus)
    _compare(specimen, first, _answers_on_sample(specimen, refitted), "after a second fit", remedy)
    specimen.prepare(specimen.contrary_corpus)
    _compare(
        specimen,
        first,
        _answers_on_sample(specimen, specimen.plugin),
        "once another copy has been fitted to other stars",
        "Copies share what is on the class or in a global. Create it in fit, as self.words = {}.",
    )


def check_batch(specimen: Specimen) -> None:
    name, sentences = specimen.definition.name, list(specimen.corpus.sentences())
    together = _answers(name, sentences, specimen.plugin)
    alone = [_answers(name, [sentence], specimen.plugin)[0] for sentence in reversed(sentences)]
    remedy = (
        "Let a result depend on no other sentence of the batch. Learn from the corpus in fit, "
        "and find the context in sentence.siblings."
    )
    _compare(specimen, together, alone[::-1], "alone", remedy)
    singly = _answers(name, sentences, _Unbatched(specimen.plugin))
    remedy = "Make batch and phrases agree, or write only one of them."
    _compare(specimen, together, singly, "from phrases", remedy)


def check_needs(specimen: Specimen) -> None:
    expert = specimen.plugin
    if expert.needs not in LEVELS:
        raise CheckError(f"`needs` is {expert.needs!r}. Set one of: {', '.join(LEVELS)}.")
    # Tags depend a little on the parse, so results with and without it may differ.
    if expert.needs in ("sentences", "tokens"):
        needs = furthest(it.needs for it in (expert, *expert.experts.values()))
        sentences = list(specimen.analysed(needs).sentences())
        _compare(
            specimen,
            _answers_on_sample(specimen, expert),
            _answers(specimen.definition.name, sentences, expert),
            f"with only the {needs}",
            "It uses more than it declares. Raise its `needs`.",
        )


def check_odd_text(specimen: Specimen) -> None:
    name, sentences = specimen.definition.name, list(specimen.odd_corpus.sentences())
    try:
        _answers(name, sentences, specimen.plugin)
        _answers(name, [], specimen.plugin)
    except OpinionKitError as error:
        raise CheckError(f"{error}\nAbstain on text that the expert cannot rate.") from error
    try:
        _answers(name, sentences, specimen.prepare(specimen.odd_corpus))
    except PluginFaultError as error:
        raise CheckError(
            f"{error}\nIt was fitted to reviews that have no stars, some with no sentences. Pass "
            "over a review whose rating is None, and allow for there being nothing to learn."
        ) from error
    except OpinionKitError:
        # Its own clear refusal to learn from such a corpus.
        return


def check_shared_parse(specimen: Specimen) -> None:
    sentences = list(specimen.corpus.sentences())
    before = [_snapshot(sentence) for sentence in sentences]
    _answers(specimen.definition.name, sentences, specimen.plugin)
    for sentence, earlier in zip(sentences, before, strict=True):
        for field, value in _snapshot(sentence).items():
            if value != earlier[field]:
                raise CheckError(
                    f"It changed sentence.{field} of {quote(earlier['text'])}, which the other "
                    "experts read too. Work on a copy."
                )


def check_saving(specimen: Specimen) -> None:
    restored = specimen.create()
    with tempfile.TemporaryDirectory() as folder:
        write_state(Path(folder, "state"), checked_state(specimen.definition.name, specimen.plugin))
        state = read_state(Path(folder, "state"))
    remedy = (
        "Return all that fit learns from state, and set it again in restore. In JSON, tuples "
        "become lists and keys become strings."
    )
    try:
        with blame(specimen.definition.title, "in restore"):
            restored.restore(state)
        loaded = _answers_on_sample(specimen, restored)
    except OpinionKitError as error:
        raise CheckError(f"Once saved and loaded: {error}\n{remedy}") from error
    _compare(
        specimen,
        _answers_on_sample(specimen, specimen.plugin),
        loaded,
        "once saved and loaded",
        remedy,
    )


def check_workers(specimen: Specimen) -> None:
    ask = partial(_answers, specimen.definition.name, list(specimen.corpus.sentences()))
    remedy = (
        "Keep what fit learns on self, not in a global or on the class. Do not rely on the order "
        "of a set, and use zlib.crc32 in place of hash()."
    )
    _compare(specimen, ask(specimen.plugin), specimen.in_worker(ask), "in another process", remedy)


def _answers_on_sample(specimen: Specimen, expert: Expert) -> list[Answer]:
    return _answers(specimen.definition.name, list(specimen.corpus.sentences()), expert)


def _answers(name: str, sentences: Sequence[Sentence], expert: Expert) -> list[Answer]:
    found = find_phrases(name, expert, sentences)
    pool_features(name, sentences, found)
    answers = []
    verdicts = find_verdicts(name, expert, sentences, found)
    for sentence, phrases, verdict in zip(sentences, found, verdicts, strict=True):
        answer: Answer = {"number of phrases": len(phrases)} if phrases else {}
        for number, phrase in enumerate(phrases, 1):
            target = phrase.target
            fields = {
                "span": _span(sentence, phrase),
                "rating": phrase.rating,
                "polarity": phrase.polarity and phrase.polarity.value,
                "prior": phrase.prior and phrase.prior.value,
                "subjectivity": phrase.subjectivity,
                "target": target if isinstance(target, str | None) else offsets(target),
                "request": phrase.request,
                **{f"feature '{k}'": float(v) for k, v in (phrase.features or {}).items()},
            }
            answer |= {f"{field} of phrase {number}": value for field, value in fields.items()}
        answers.append(answer if verdict is None else answer | {"verdict": verdict})
    return answers


def _span(sentence: Sentence, phrase: Phrase) -> list[str]:
    span = slice(0, len(sentence.text)) if phrase.span is sentence else phrase.span
    return [sentence.text[start:end] for start, end in offsets(span)]


def _compare(
    specimen: Specimen,
    first: Sequence[Answer],
    second: Sequence[Answer],
    occasion: str,
    remedy: str,
) -> None:
    for sentence, one, other in zip(specimen.corpus.sentences(), first, second, strict=True):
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
    check_needs,
    check_odd_text,
    check_shared_parse,
    check_saving,
    check_workers,
)
