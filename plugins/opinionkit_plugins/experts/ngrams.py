"""A linear model over words and word pairs, which sees opinions that no lexicon lists."""

import gzip
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeAlias

from pydantic import NonNegativeFloat

import opinionkit
from opinionkit import Corpus, Expert, Language, Phrase, Review, Sentence
from opinionkit_plugins.experts.adaptation import Lesson, word_corrections
from opinionkit_plugins.experts.lexicon_files import DATA
from opinionkit_plugins.experts.squashing import squash

_NEGATION_REACH = 4
_IRREALIS_REACH = 6
_SMOOTHING = 3
_START = "^"
NEGATED, _SUPPOSED = "not:", "if:"
_SHARPENING = 2.6
"""Ridge regression shrinks its predictions. This spreads them over the scale again."""

Weights: TypeAlias = tuple[float, float]
"""For the rating and for subjectivity."""


class Ngrams(Expert):
    """Rates a whole sentence, and how opinionated it is, from its words and word pairs.

    It starts from shipped weights, where a language has them, and learns the corpus's own words.
    """

    name = "ngrams"
    judges_by = "its words"

    class Options(opinionkit.Options):
        adaptation: NonNegativeFloat = 0.3
        """How far the corpus may move a word's weight (a prior variance). At 0 nothing moves."""

    options: Options
    _corrections: Mapping[str, float] = {}

    def phrases(self, sentence: Sentence) -> Iterator[Phrase]:
        if not sentence.tokens:
            return
        words, (shipped, opinion), scale = self._read(sentence)
        corrected = shipped + sum(filter(None, map(self._corrections.get, words)))
        rating = squash(_SHARPENING * scale * corrected)
        subjectivity = squash(scale * opinion, limit=4)
        yield Phrase(sentence, rating=rating, subjectivity=subjectivity)

    def fit(self, corpus: Corpus) -> None:
        if self.options.adaptation:
            blocks = corpus.map(self._lessons, "Learning words")
            lessons = (lesson for block in blocks for lesson in block)
            self._corrections = word_corrections(lessons, self.options.adaptation)

    def state(self) -> Mapping[str, Any]:
        return {"corrections": self._corrections}

    def restore(self, state: Mapping[str, Any]) -> None:
        self._corrections = state["corrections"]

    def learned(self) -> Mapping[str, float]:
        shipped = shipped_weights(self.language.code)
        return {
            word.replace(NEGATED, "not "): squash(correction + shipped.get(word, (0.0, 0.0))[0])
            for word, correction in self._corrections.items()
            if word.removeprefix(NEGATED).isalpha()
        }

    def _read(self, sentence: Sentence) -> tuple[dict[str, None], Weights, float]:
        """The distinct words, the sums of the shipped weights, and the value of each term."""
        words, pairs = self._terms.of(sentence)
        weight_of = shipped_weights(self.language.code).get
        rating = subjectivity = 0.0
        for its_rating, its_subjectivity in filter(None, map(weight_of, [*words, *pairs])):
            rating += its_rating
            subjectivity += its_subjectivity
        return words, (rating, subjectivity), term_value(len(words) + len(pairs))

    def _lessons(self, reviews: Sequence[Review]) -> list[Lesson]:
        lessons = []
        for review in reviews:
            readings = [self._read(sentence) for sentence in review.sentences if sentence.tokens]
            if review.rating is None or not readings:
                continue
            # The stars are a label on the sum of a review's sentences, not on each.
            share = 1 / math.sqrt(len(readings))
            values: dict[str, float] = {}
            for words, _, scale in readings:
                for word in words:
                    values[word] = values.get(word, 0.0) + share * scale
            expected = share * sum(scale * shipped for _, (shipped, _), scale in readings)
            lessons.append(Lesson(values, review.rating, expected, review.weight))
        return lessons

    @cached_property
    def _terms(self) -> "Terms":
        return Terms(self.language)


class Terms:
    """Finds a sentence's words and word pairs."""

    def __init__(self, language: Language) -> None:
        self._negators = language.words("negators")
        self._irrealis = language.words("irrealis")
        self._boundaries = frozenset(",.;:!?()-，。；：！？").union(
            *map(language.words, ("connectives", "contrasts", "concessions"))
        )

    def of(self, sentence: Sentence) -> tuple[dict[str, None], dict[str, None]]:
        """Each distinct and in order, so that their sum is repeatable.

        A word is marked if it follows a negator or an irrealis marker in its clause.
        """
        words = []
        negated = supposed = 0
        for token in sentence.tokens:
            norm = token.norm
            if norm in self._boundaries:
                negated = supposed = 0
            words.append((NEGATED if negated > 0 else _SUPPOSED if supposed > 0 else "") + norm)
            negated = _NEGATION_REACH if norm in self._negators else negated - 1
            supposed = _IRREALIS_REACH if norm in self._irrealis else supposed - 1
        return dict.fromkeys(words), dict.fromkeys(map(" ".join, pairwise([_START, *words])))


def term_value(count: int) -> float:
    """What each of a sentence's terms counts for, so that length alone makes no strong opinion."""
    return 1 / math.sqrt(count + _SMOOTHING)


def weights_file(language_code: str) -> Path:
    return DATA / language_code / "ngrams.tsv.gz"


@cache
def shipped_weights(language_code: str) -> dict[str, Weights]:
    path = weights_file(language_code)
    if not path.exists():
        return {}
    cells = gzip.decompress(path.read_bytes()).decode().replace("\n", "\t").split("\t")
    number = cache(float)  # Few are distinct, and those that are shared stay in the CPU's cache.
    weights = zip(map(number, cells[1::3]), map(number, cells[2::3]), strict=True)
    return dict(zip(cells[:-1:3], weights, strict=True))
