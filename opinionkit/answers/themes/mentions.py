"""From a run's opinions to the table that the answers count."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from opinionkit.engine.opinions import Opinions
from opinionkit.store.mentions import ROW, Mentions
from opinionkit.text.language import Language
from opinionkit.text.vocabulary import Vocabulary


def mentions_of(opinions: Opinions, terms: Sequence[str], language: Language) -> Mentions:
    """A row for each opinion. `terms` has their targets as they were typed."""
    given, rows = opinions.rows, np.zeros(len(opinions.rows), ROW)
    for column in ("sentence", "rating", "phrase", "turned"):
        rows[column] = given[column]
    rows["fit"] = (given["fit"] + given["clarity"]) / 2
    rows["aspect"], rows["sign"] = given["theme"], np.sign(given["rating"])
    rows["start"], rows["end"] = np.where(given["term"][:, 1:], given["term"], given["phrase"]).T
    rows["whole"] = np.array([*(it.is_overall for it in opinions.themes), False])[given["theme"]]
    empty = language.words("function_words") | language.words("negators")
    phrases = {text: _trimmed(text, empty) for text in set(opinions.said)}
    numbers, key = {"": 0}, Vocabulary(language, synonyms=False).key
    for column, texts in (("said", [phrases[it] for it in opinions.said]), ("term", terms)):
        spellings = _commonest_spellings(texts, key)
        rows[column] = [numbers.setdefault(spellings[text], len(numbers)) for text in texts]
    rows["said"][given["turned"]] = 0  # Its words say the opposite.
    forms = [list(dict.fromkeys([it.name, *it.examples])) for it in opinions.themes]
    return Mentions(rows, forms, list(numbers))


def _trimmed(phrase: str, empty: frozenset[str]) -> str:
    """Without a loose end, as in "unhelpful and". Nothing is left of "not a"."""
    words = phrase.split()
    while words and words[-1] in empty:
        words.pop()
    return " ".join(words).rstrip(",")


def _commonest_spellings(texts: Sequence[str], key: Callable[[str], str]) -> dict[str, str]:
    commonest: dict[str, str] = {}
    return {
        text: commonest.setdefault(key(text), " ".join(text.lower().split()))
        for text, _ in Counter(texts).most_common()
    }
