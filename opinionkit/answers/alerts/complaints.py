"""What reviews complain of in their own words, whether or not a theme has a name for it."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, pairwise
from statistics import multimode
from typing import NamedTuple

import numpy as np
from scipy import sparse

from opinionkit.base.scale import Floats, Numbers
from opinionkit.engine.filing import Filer
from opinionkit.engine.opinions import Vectors, unit

_UNSPACED = "\u2e80-\u9fff"
_WORD = re.compile(rf"(?=([{_UNSPACED}]{{2}}))|([^\W\d_{_UNSPACED}]{{2,}})")
"""In a script with no spaces, each pair of characters stands in for a word."""
_DULL = (
    "function_words",
    "negators",
    "definites",
    "common_words",
    "question_words",
    "whole_pronouns",
)
_LENGTHS = 0.25, 0.5, 0.75, 0.9
_WIDTH, _CHUNK = 256, 512
_RARITY_POWER, _BLAME_POWER = 1.75, 0.5
_NEIGHBOURS = 7
_APART, _TOGETHER = 0.3, 0.7
"""Cosines to a subject's centre, between which a review goes from outside it to inside."""
_UNHAPPY, _HAPPY, _HAPPY_SHARE = -0.5, 0.5, 0.7
"""Between these mean ratings, a review's complaints go from counting in full to that share."""
_FEWEST_USES, _COMMON, _LEAST_BLAME = 3, 0.2, 0.6
_UNSTATED = 0.2
"""What a word that no opinion holds counts for in a name, against one more for any that does."""
_WORDS, _EASY_LENGTH = 5, 12


class Said(NamedTuple):
    """A sentence."""

    review: int
    row: int
    rating: float
    text: str
    opinions: str
    """The targets and phrases of its complaints."""


class Description(NamedTuple):
    words: list[str]
    """The most telling first."""
    sentences: list[tuple[int, tuple[int, int]]]
    """The row of each review's most telling sentence, the best first, and a span of its text."""


class Complaints:
    """The sentences that lean negative, as a table of reviews against words."""

    def __init__(self, sentences: Sequence[Said], reviews: int, filer: Filer) -> None:
        self._dull = {*_words(" ".join(chain(*map(filer.language.words, _DULL))))}
        self._said: list[list[Said]] = [[] for _ in range(reviews)]
        negative = [said for said in sentences if said.rating < 0]
        for said in negative:
            self._said[said.review].append(said)
        blamed, numbers = _uses(it.text for it in negative), dict[str, int]()
        self._column_of = {
            word: numbers.setdefault(filer.vocabulary.key(word), len(numbers))
            for word in sorted(blamed, key=lambda it: (-blamed[it], it))
        }
        self._names = {column: word for word, column in reversed(self._column_of.items())}
        self._vectors = _vectors([self._names[it] for it in range(len(numbers))], filer)
        self._counts = self._table(negative, lambda it: numbers.get(filer.vocabulary.key(it)))
        self._has = self._counts.sign()
        self._reviews = self._has.sum(axis=0)

        complaints = self._by_column(blamed)
        elsewhere = self._by_column(_uses(it.text for it in sentences if it.rating >= 0))
        self._stated = self._by_column(_uses(it.opinions for it in negative)) / complaints
        """For each word, how often it is the target or the phrase of a complaint that holds it."""
        self._blame = (complaints + 0.5) / (complaints + elsewhere + 1)
        """For each word, the share of its uses that are in complaints."""
        rarity = np.log((reviews + 1) / self._reviews)
        self._weights = (rarity**_RARITY_POWER * self._blame**_BLAME_POWER).astype(np.float32)

        owners = np.array([it.review for it in sentences], np.intp)
        totals = np.bincount(owners, [it.rating for it in sentences], reviews)
        moods = totals / np.bincount(owners, minlength=reviews).clip(1)
        self._gravity = np.interp(moods, [_UNHAPPY, _HAPPY], [1, _HAPPY_SHARE])

    def subjects(self) -> sparse.csr_array:
        """Around each review, the reviews whose complaints mean much the same.

        A centre is the mean of a review's nearest, which is closer to what they share than the
        wording of any one of them.
        """
        size, (reviews,) = len(self._said), np.nonzero(self._has.sum(axis=1))
        blocks = [sparse.csr_array((0, size), dtype=np.float32)]
        if len(reviews) <= _NEIGHBOURS:
            return blocks[0]
        meanings = unit((self._counts[reviews].sqrt() * self._weights) @ self._vectors)
        meanings = unit(meanings - meanings.mean(axis=0))
        for start in range(0, len(reviews), _CHUNK):
            cosines = meanings[start : start + _CHUNK] @ meanings.T
            nearest = np.argpartition(cosines, -_NEIGHBOURS)[:, -_NEIGHBOURS:]
            cosines = unit(meanings[nearest].sum(axis=1)) @ meanings.T
            rows, columns = np.nonzero(cosines > _APART)
            shares = np.float32(np.interp(cosines[rows, columns], [_APART, _TOGETHER], [0, 1]))
            blocks.append(
                sparse.csr_array((shares, (rows, reviews[columns])), (len(cosines), size))
            )
        return sparse.vstack(blocks, "csr")

    def words(self) -> tuple[list[str], sparse.csr_array]:
        """Those that are mostly used to complain, each with its reviews, however long."""
        telling = (self._reviews >= _FEWEST_USES) & (self._reviews < _COMMON * len(self._said))
        columns = np.flatnonzero(telling & (self._blame > _LEAST_BLAME))
        return [self._names[it] for it in columns.tolist()], self._has.T.tocsr()[columns]

    def lengths(self) -> Numbers:
        """Classes of reviews, by how much they complain. Ties go by lot, so that none is small."""
        sizes = self._has.sum(axis=1) + np.random.default_rng(0).random(len(self._said))
        classes: Numbers = np.searchsorted(np.quantile(sizes, _LENGTHS), sizes)
        return classes

    def weighed(self, members: sparse.csr_array) -> sparse.csr_array:
        """A grumble in a happy review is less of a sign."""
        return (members * self._gravity.astype(np.float32)).tocsr()

    def describe(self, reviews: Numbers, word: str = "") -> Description:
        """By the words that these reviews share, and others seldom use. `word` comes first."""
        hits = self._has[reviews].sum(axis=0)
        shared = (hits - 0.5).clip(0) * self._weights * (self._stated + _UNSTATED) ** 0.5
        merits = shared * (self._vectors @ unit(shared[None] @ self._vectors)[0]).clip(0.01)
        merits[[self._column_of[it] for it in self._dull & self._column_of.keys()]] = 0
        if word:
            merits[self._column_of[word]] = 2 * merits.max() + 1
        first, *others = np.argsort(-merits, kind="stable")[:_WORDS].tolist()
        name = self._phrase(first, reviews)
        words = [name, *(self._names[it] for it in others if merits[it])]
        words[1:] = [it for it in words[1:] if it not in name]
        best = [max(self._scored(self._said[it], merits), default=None) for it in reviews]
        return Description(words, [it[1:] for it in sorted(filter(None, best), reverse=True)])

    def _table(
        self, sentences: list[Said], column: Callable[[str], int | None]
    ) -> sparse.csr_array:
        """How many of each review's sentences hold each word. "Head phones" holds "headphones"."""
        places: tuple[list[int], list[int]] = [], []
        for said in sentences:
            words = _words(said.text)
            joined = (column(a + b) for a, b in pairwise(words) if self._dull.isdisjoint((a, b)))
            own = {
                *map(self._column_of.__getitem__, words),
                *(it for it in joined if it is not None),
            }
            places[0].extend([said.review] * len(own))
            places[1].extend(own)
        shape = len(self._said), len(self._names)
        return sparse.csr_array((np.ones(len(places[0]), np.float32), places), shape)

    def _by_column(self, uses: Counter[str]) -> Floats:
        columns = np.fromiter(self._column_of.values(), np.intp)
        return np.bincount(columns, [uses[word] for word in self._column_of]).astype(float)

    def _phrase(self, column: int, reviews: Numbers) -> str:
        """As these reviews spell it, and with a word that often stands beside it: "fire alarm"."""
        spellings: defaultdict[tuple[int, ...], list[str]] = defaultdict(list)
        for review in reviews:
            own = {}
            for said in self._said[review]:
                words, text = _words(said.text), said.text.lower()
                for phrase in chain(zip(words), pairwise(words)):
                    key = tuple(self._column_of[it] for it in phrase)
                    if column in key and self._dull.isdisjoint(phrase) and " ".join(phrase) in text:
                        own[key] = " ".join(phrase)
            for key, spelling in own.items():
                spellings[key].append(spelling)
        alone = spellings.pop((column,), [self._names[column]])
        paired = max(spellings.values(), key=len, default=[])
        return max(multimode(paired if len(paired) >= max(2, len(alone) / 3) else alone), key=len)

    def _scored(
        self, sentences: list[Said], merits: Vectors
    ) -> Iterator[tuple[float, int, tuple[int, int]]]:
        for said in sentences:
            if own := {it: float(merits[self._column_of[it]]) for it in _words(said.text)}:
                word = re.search(re.escape(max(own, key=own.__getitem__)), said.text, re.IGNORECASE)
                yield (
                    sum(own.values()) / max(len(own), _EASY_LENGTH) ** 0.75,
                    said.row,
                    word.span() if word else (0, 0),
                )


def _words(text: str) -> list[str]:
    return [pair or word for pair, word in _WORD.findall(text.lower())]


def _uses(texts: Iterable[str]) -> Counter[str]:
    return Counter(chain.from_iterable(set(_words(text)) for text in texts))


def _vectors(words: list[str], filer: Filer) -> Vectors:
    """With no meanings, a word is close to itself and to nothing else."""
    if filer.by_meaning:
        return filer.embed(words)
    chances = (np.random.default_rng(zlib.crc32(it.encode())) for it in words)
    return unit(np.reshape([it.normal(size=_WIDTH) for it in chances], (-1, _WIDTH)))
