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
    numbers = {"": 0}
    for column, texts in (("said", opinions.said.tolist()), ("term", terms)):
        spellings = _commonest_spellings(texts, Vocabulary(language, synonyms=False).key)
        rows[column] = [numbers.setdefault(spellings[text], len(numbers)) for text in texts]
    # A turned opinion's words say the opposite, and "not a" says nothing by itself.
    empty = language.words("function_words") | language.words("negators")
    telling = np.array([not empty.issuperset(text.split()) for text in numbers])
    rows["said"] *= telling[rows["said"]] & ~given["turned"]
    forms = [list(dict.fromkeys([it.name, *it.examples])) for it in opinions.themes]
    return Mentions(rows, forms, list(numbers))


def _commonest_spellings(texts: Sequence[str], key: Callable[[str], str]) -> dict[str, str]:
    commonest: dict[str, str] = {}
    return {
        text: commonest.setdefault(key(text), " ".join(text.lower().split()))
        for text, _ in Counter(texts).most_common()
    }
