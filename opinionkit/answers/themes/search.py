"""Finding the mentions that a question asks about."""

import re
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from opinionkit.answers.themes.scope import Scope
from opinionkit.base.errors import OpinionKitError
from opinionkit.config.themes import Theme
from opinionkit.engine.filing import Filer
from opinionkit.engine.opinions import NO_THEME, Rows
from opinionkit.store.mentions import ROW
from opinionkit.text.language import Language
from opinionkit.text.vocabulary import Vocabulary

MAX_QUESTION_LENGTH = 500
_RELATED, _SYNONYM = 0.45, 0.7
"""Cosines between two names."""
_WORD = re.compile(r"\w+")
_SPACED = r"[^\W\u2e80-\u9fff]"
"""A letter of a script that puts spaces between its words."""


class Found(NamedTuple):
    name: str
    forms: list[str]
    """Empty if nothing was filed under the question, so that its words were searched for."""
    mentions: Rows
    theme: int = NO_THEME


def search(scope: Scope, question: str, filer: Callable[[], Filer]) -> Found:
    """The mentions of the theme that a question names, or of its meaning, or else of its words."""
    index, language = scope.index, scope.index.language
    typed = _WORD.findall(language.fold(question.lower()))
    if not typed or len(question) > MAX_QUESTION_LENGTH:
        raise OpinionKitError(
            f'Ask with a few words, such as "battery life", in up to {MAX_QUESTION_LENGTH} '
            "characters."
        )
    words = _without_fillers(typed, language) or typed
    name, opinions = " ".join(words), index.scores.opinions
    theme = _named(scope, typed, words, synonyms=not opinions.meanings.size)
    if theme == NO_THEME and len(opinions.rows):
        rows = _filed_under(scope, name, filer())
        theme = _meant(scope, name, rows, filer())
        if theme == NO_THEME and len(rows):
            return Found(name, [name], rows)
    if theme == NO_THEME:
        return Found(name, [], _sentences_with(words, scope))
    forms = index.mentions.forms[theme]
    return Found(forms[0], forms, scope.mentions[scope.mentions["aspect"] == theme], theme)


def _named(scope: Scope, typed: list[str], words: list[str], synonyms: bool) -> int:
    language, forms = scope.index.language, scope.index.mentions.forms
    vocabulary = Vocabulary(language, synonyms)
    names = ["".join(typed), "".join(words)]
    if synonyms:
        names.append(vocabulary.cues.get(" ".join(words), ""))
    if words[-1] in language.words("aspect_attribute_nouns"):
        names.append("".join(words[:-1]))
    present = [it for it in _by_frequency(scope.mentions) if it != NO_THEME]
    for key in filter(None, map(vocabulary.key, names)):
        for theme in present:
            if key in map(vocabulary.key, forms[theme]):
                return theme
    return NO_THEME


def _meant(scope: Scope, name: str, rows: Rows, filer: Filer) -> int:
    """The theme of which the words are another name, if there is one.

    The more of a theme's opinions are among the words' own `rows`, the less alike they need be.
    """
    forms = scope.index.mentions.forms
    owners = np.repeat(np.arange(len(forms)), [*map(len, forms)])
    cosines = filer.embed([*chain.from_iterable(forms)]) @ filer.embed([name])[0]
    own, every = (
        np.bincount(it["aspect"] + 1, minlength=len(forms) + 1) for it in (rows, scope.mentions)
    )
    likeness = cosines + (own / every.clip(1))[owners + 1] * (cosines >= _RELATED)
    return int(owners[likeness.argmax()]) if likeness.max(initial=0) >= _SYNONYM else NO_THEME


def _filed_under(scope: Scope, name: str, filer: Filer) -> Rows:
    """The mentions that name it, or that it would gain if it were one more theme."""
    opinions = scope.index.scores.opinions.take(scope.mention_numbers)
    filed = filer.file(opinions, (*opinions.themes, Theme(name))).rows
    key = filer.vocabulary.key(name)
    naming = {text: key in filer.vocabulary.keys(text) for text in set(opinions.about)}
    named = np.array([naming[text] for text in opinions.about], bool)
    rows: Rows = scope.mentions[named | (filed["theme"] == len(opinions.themes))]
    return rows


def _without_fillers(typed: list[str], language: Language) -> list[str]:
    fillers = language.lists.get("question_words", [])
    if language.spaced or not fillers:
        return [word for word in typed if word not in fillers]
    return re.sub("|".join(map(re.escape, fillers)), " ", " ".join(typed)).split()


def _by_frequency(mentions: Rows) -> list[int]:
    aspects, counts = np.unique(mentions["aspect"], return_counts=True)
    ranked: list[int] = aspects[np.argsort(-counts, kind="stable")].tolist()
    return ranked


def _sentences_with(words: Sequence[str], scope: Scope) -> Rows:
    index, language = scope.index, scope.index.language
    endings = language.lists.get("inflection_endings", [])
    first, *others = (_any_inflection(word, endings) for word in words)
    found = []
    for sentence in scope.sentences.tolist():
        text = language.fold(index.text(sentence))
        if (match := first.search(text)) and all(other.search(text) for other in others):
            found.append((sentence, *match.span()))
    rows = np.zeros(len(found), ROW)
    rows["sentence"], rows["start"], rows["end"] = np.reshape(found, (-1, 3)).T
    rows["aspect"], rows["sign"] = NO_THEME, index.signs[rows["sentence"]]
    rows["rating"] = index.scores.ratings[rows["sentence"]]
    return rows


def _any_inflection(word: str, endings: Sequence[str]) -> re.Pattern[str]:
    stems = {word, *(word.removesuffix(e) for e in endings if len(word) - len(e) >= 3)}
    stem, ending = ("|".join(map(re.escape, sorted(each))) for each in (stems, endings))
    before, after = (
        edge if re.match(_SPACED, letter) else ""
        for letter, edge in ((word[0], f"(?<!{_SPACED})"), (word[-1], f"(?!{_SPACED})"))
    )
    return re.compile(f"{before}(?:{stem})(?:{ending})?{after}", re.IGNORECASE)
