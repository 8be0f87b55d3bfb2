"""Finding the mentions that a question asks about."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from opinionkit.answers.themes.scope import Scope
from opinionkit.text.vocabulary import Vocabulary
from opinionkit.base.errors import OpinionKitError
from opinionkit.store.mentions import ROW, Rows
from opinionkit.text.language import Language

MAX_QUESTION_LENGTH = 500
_WORD = re.compile(r"\w+")
_SPACED = r"[^\W\u2e80-\u9fff]"
"""A letter of a script that puts spaces between its words."""


class Found(NamedTuple):
    name: str
    forms: list[str]
    """Empty if the question named no aspect, so that its words were searched for."""
    mentions: Rows


def search(scope: Scope, question: str) -> Found:
    """The mentions of the aspect that a question names, or else the sentences with its words."""
    mentions = scope.index.mentions
    language = mentions.language
    typed = _WORD.findall(language.fold(question.lower()))
    if not typed or len(question) > MAX_QUESTION_LENGTH:
        raise OpinionKitError(
            f'Ask with a few words, such as "battery life", in up to {MAX_QUESTION_LENGTH} '
            "characters."
        )
    words = _without_fillers(typed, language) or typed
    vocabulary = Vocabulary(language)
    keys = {vocabulary.key(typed), vocabulary.key(words)}
    keys |= {vocabulary.key([vocabulary.cues.get(" ".join(words), "")])}
    if words[-1] in language.words("aspect_attribute_nouns"):
        keys.add(vocabulary.key(words[:-1]))
    keys.discard("")
    for aspect in _by_frequency(scope.mentions):
        forms = mentions.forms[aspect]
        if any(vocabulary.key([form]) in keys for form in forms):
            return Found(forms[0], forms, scope.mentions[scope.mentions["aspect"] == aspect])
    return Found(" ".join(words), [], np.array(list(_sentences_with(words, scope)), ROW))


def _without_fillers(typed: list[str], language: Language) -> list[str]:
    fillers = language.lists.get("question_words", [])
    if language.spaced or not fillers:
        return [word for word in typed if word not in fillers]
    return re.sub("|".join(map(re.escape, fillers)), " ", " ".join(typed)).split()


def _by_frequency(mentions: Rows) -> list[int]:
    aspects, counts = np.unique(mentions["aspect"], return_counts=True)
    ranked: list[int] = aspects[np.argsort(-counts, kind="stable")].tolist()
    return ranked


def _sentences_with(words: Sequence[str], scope: Scope) -> Iterator[tuple[object, ...]]:
    index, language = scope.index, scope.index.mentions.language
    endings = language.lists.get("inflection_endings", [])
    first, *others = (_any_inflection(word, endings) for word in words)
    for sentence in scope.sentences.tolist():
        text = language.fold(index.text(sentence))
        if (match := first.search(text)) and all(other.search(text) for other in others):
            sign, rating = index.signs[sentence], index.scores.ratings[sentence]
            yield sentence, -1, *match.span(), sign, rating, 0, False


def _any_inflection(word: str, endings: Sequence[str]) -> re.Pattern[str]:
    stems = {word, *(word.removesuffix(e) for e in endings if len(word) - len(e) >= 3)}
    stem, ending = ("|".join(map(re.escape, sorted(each))) for each in (stems, endings))
    before, after = (
        edge if re.match(_SPACED, letter) else ""
        for letter, edge in ((word[0], f"(?<!{_SPACED})"), (word[-1], f"(?!{_SPACED})"))
    )
    return re.compile(f"{before}(?:{stem})(?:{ending})?{after}", re.IGNORECASE)
