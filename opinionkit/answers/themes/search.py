"""Finding the mentions that a question asks about."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from opinionkit.answers.themes.mentions import as_one_theme, forms_of, mentions_at, mentions_in
from opinionkit.base.errors import OpinionKitError
from opinionkit.config.themes import Theme
from opinionkit.engine.filing import Filer
from opinionkit.engine.opinions import NO_THEME
from opinionkit.store.scope import Scope
from opinionkit.store.tables import Tables
from opinionkit.text.language import Language
from opinionkit.text.vocabulary import Vocabulary

MAX_QUESTION_LENGTH = 500
_RELATED, _SYNONYM = 0.45, 0.7
"""Cosines between two names."""
_WORD = re.compile(r"[\w\u0300-\u036f\u0900-\u0963\u0980-\u0eff]+")
"""With accents, and the vowel signs of India's scripts and of Thai."""
_SPACED = r"[^\W\u0e00-\u0eff\u2e80-\u9fff]"
"""A letter of a script that puts spaces between its words."""


class Found(NamedTuple):
    name: str
    forms: list[str]
    """Empty if nothing was filed under the question, so that its words were searched for."""
    mentions: str
    """A table of the scope, in which all have this `theme`."""
    theme: int = NO_THEME


def search(scope: Scope, question: str, filer: Callable[[], Filer]) -> Found:
    """The mentions of the theme that a question names, or of its meaning, or else of its words."""
    tables, language = scope.tables, scope.tables.language
    typed = _WORD.findall(language.fold(question.lower()))
    if not typed or len(question) > MAX_QUESTION_LENGTH:
        raise OpinionKitError(
            f'Ask with a few words, such as "battery life", in up to {MAX_QUESTION_LENGTH} '
            "characters."
        )
    words = _without_fillers(typed, language) or typed
    name = " ".join(words)
    sql = "SELECT theme_number, count(*) FROM opinions GROUP BY 1 ORDER BY 2 DESC, 1"
    sizes = dict(scope.rows(sql))
    theme = _named(tables, [it for it in sizes if it != NO_THEME], typed, words)
    if theme == NO_THEME and sizes and not tables.nouns:
        numbers, themes = _filed_under(scope, name, filer())
        shares = {it: count / sizes[it] for it, count in Counter(themes).items()}
        theme = _meant(tables, name, shares, filer())
        if theme == NO_THEME and numbers:
            return Found(name, [name], as_one_theme(scope, "opinion IN $numbers", numbers=numbers))
    if theme == NO_THEME:
        return Found(name, [], _sentences_with(words, scope))
    forms = forms_of(tables.themes[theme])
    return Found(forms[0], forms, mentions_in(scope, "theme_number = $theme", theme=theme), theme)


def _named(tables: Tables, present: list[int], typed: list[str], words: list[str]) -> int:
    language, synonyms = tables.language, not tables.manifest.meanings
    vocabulary = Vocabulary(language, synonyms)
    names = ["".join(typed), "".join(words)]
    if synonyms:
        names.append(vocabulary.cues.get(" ".join(words), ""))
    if words[-1] in language.words("aspect_attribute_nouns"):
        names.append("".join(words[:-1]))
    for key in filter(None, map(vocabulary.key, names)):
        for theme in present:
            if key in map(vocabulary.key, forms_of(tables.themes[theme])):
                return theme
    return NO_THEME


def _meant(tables: Tables, name: str, shares: Mapping[int, float], filer: Filer) -> int:
    """The theme of which the words are another name, if there is one.

    The larger the share of a theme's opinions that the words find, the less alike they need be.
    """
    forms = [*map(forms_of, tables.themes)]
    owners = np.repeat(np.arange(len(forms)), [*map(len, forms)])
    cosines = filer.embed([*chain.from_iterable(forms)]) @ filer.embed([name])[0]
    likeness = cosines + np.array([shares.get(it, 0) for it in owners.tolist()]) * (
        cosines >= _RELATED
    )
    return int(owners[likeness.argmax()]) if likeness.max(initial=0) >= _SYNONYM else NO_THEME


def _filed_under(scope: Scope, name: str, filer: Filer) -> tuple[list[int], list[int]]:
    """The opinions that name it, or that it would gain as one more theme, and their own themes."""
    key, numbers, themes = filer.vocabulary.key(name), [], []
    for block, opinions in scope.opinions():
        filed = filer.file(opinions, (*opinions.themes, Theme(name))).rows
        naming = {text: key in filer.vocabulary.keys(text) for text in set(opinions.about)}
        named = np.array([naming[text] for text in opinions.about], bool)
        found = named | (filed["theme"] == len(opinions.themes))
        numbers += block[found].tolist()
        themes += opinions.rows["theme"][found].tolist()
    return numbers, themes


def _without_fillers(typed: list[str], language: Language) -> list[str]:
    fillers = language.lists.get("question_words", [])
    if language.spaced or not fillers:
        return [word for word in typed if word not in fillers]
    return re.sub("|".join(map(re.escape, fillers)), " ", " ".join(typed)).split()


def _sentences_with(words: Sequence[str], scope: Scope) -> str:
    language = scope.tables.language
    endings = language.lists.get("inflection_endings", [])
    first, *others = (_any_inflection(word, endings) for word in words)
    spans = {}
    for sentence, typed in scope.stream("SELECT sentence, text FROM sentences"):
        text = language.fold(typed)
        if (match := first.search(text)) and all(other.search(text) for other in others):
            spans[sentence] = match.span()
    return mentions_at(scope, spans)


def _any_inflection(word: str, endings: Sequence[str]) -> re.Pattern[str]:
    stems = {word, *(word.removesuffix(e) for e in endings if len(word) - len(e) >= 3)}
    stem, ending = ("|".join(map(re.escape, sorted(each))) for each in (stems, endings))
    before, after = (
        edge if re.match(_SPACED, letter) else ""
        for letter, edge in ((word[0], f"(?<!{_SPACED})"), (word[-1], f"(?!{_SPACED})"))
    )
    return re.compile(f"{before}(?:{stem})(?:{ending})?{after}", re.IGNORECASE)
