"""Sentences as arrays of words, each with a decay factor and senses."""

import gzip
import itertools
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from opinionkit import Corpus, Review

MAX_WORDS = 64
"""Only a sentence's first words are compared, so that their positions fit in a 64-bit mask."""

SENSES = 4
"""The lemma itself, two synsets and a hypernym."""

_NOT_WORDS = frozenset({"PUNCT", "SPACE"})

Word: TypeAlias = tuple[str, str, str]
"""Norm, lemma and part of speech."""


class Sequences(NamedTuple):
    """The distinct sentences of a corpus."""

    words: NDArray[np.int32]
    """All of them end to end, as rows of the three tables below."""
    starts: NDArray[np.int64]
    """Where each begins in `words`, and where the last ends."""
    decays: NDArray[np.float64]
    """What each word counts in a match (v). As a gap it counts 1 - v."""
    senses: NDArray[np.int32]
    """A row for each word, padded with repeats. Two words match if they share a sense."""
    groups: NDArray[np.int32]
    """A number for each word, which most words that match it have too."""
    originals: NDArray[np.int32]
    """Which distinct sentence each sentence of the corpus is."""


def read_senses(language: str) -> dict[str, str]:
    """The sense numbers of each "lemma POS", or nothing if the language has no table."""
    table = files("opinionkit_plugins") / "data" / language / "wordnet.tsv.gz"
    if not table.is_file():
        return {}
    lines = gzip.decompress(table.read_bytes()).decode().splitlines()
    return dict(line.split("\t") for line in lines)


def encode(
    corpus: Corpus,
    ratings: Mapping[str, float],
    senses: Mapping[str, str],
    *,
    slope: float,
    offset: float,
    max_decay: float,
) -> Sequences:
    vocabulary: defaultdict[Word, int] = defaultdict(itertools.count().__next__)
    distinct: defaultdict[bytes, int] = defaultdict(itertools.count().__next__)
    review_counts: Counter[str] = Counter()
    originals: list[int] = []
    for part in corpus.map(_read, "Reading word sequences"):
        numbers = np.array([vocabulary[word] for word in part.vocabulary], np.int32)
        packed = numbers[part.words].tobytes()
        originals += [distinct[packed[4 * a : 4 * b]] for a, b in itertools.pairwise(part.starts)]
        review_counts.update(part.review_counts)

    counts = np.array([review_counts[lemma] for _, lemma, _ in vocabulary], float)
    rarity = np.log(len(corpus) / counts) / np.log(max(len(corpus), 2))
    strength = np.abs([ratings.get(norm, ratings.get(lemma, 0.0)) for norm, lemma, _ in vocabulary])
    words = np.frombuffer(bytearray().join(distinct), np.int32)
    sense_table = _sense_table(list(vocabulary), senses)
    return Sequences(
        words=words,
        starts=np.cumsum([0, *map(len, distinct)], dtype=np.int64) // 4,
        decays=np.minimum(rarity + 1 / (1 + np.exp(offset - slope * strength)), max_decay),
        senses=sense_table,
        groups=_groups(sense_table, np.bincount(words, minlength=len(vocabulary))),
        originals=np.array(originals, np.int32),
    )


class _Part(NamedTuple):
    vocabulary: list[Word]
    words: NDArray[np.int32]
    starts: list[int]
    review_counts: Counter[str]


def _read(reviews: Sequence[Review]) -> _Part:
    vocabulary: defaultdict[Word, int] = defaultdict(itertools.count().__next__)
    review_counts: Counter[str] = Counter()
    words: list[int] = []
    starts = [0]
    for review in reviews:
        for sentence in review.sentences:
            kept = [token for token in sentence.tokens if token.pos not in _NOT_WORDS][:MAX_WORDS]
            words += [vocabulary[token.norm, token.lemma, token.pos] for token in kept]
            starts.append(len(words))
        review_counts.update({token.lemma for each in review.sentences for token in each.tokens})
    return _Part(list(vocabulary), np.array(words, np.int32), starts, review_counts)


def _sense_table(vocabulary: Sequence[Word], senses: Mapping[str, str]) -> NDArray[np.int32]:
    numbers: defaultdict[str | int, int] = defaultdict(itertools.count().__next__)
    rows = []
    for _, lemma, pos in vocabulary:
        synsets = [numbers[int(synset)] for synset in senses.get(f"{lemma} {pos}", "").split()]
        rows.append([numbers[lemma]] * (SENSES - len(synsets)) + synsets)
    return np.array(rows, np.int32).reshape(-1, SENSES)


def _groups(senses: NDArray[np.int32], frequencies: NDArray[np.int64]) -> NDArray[np.int32]:
    """Put each lemma with the commonest word that it matches and that leads a group.

    Matching is not transitive, so no grouping is exact. This one only has to find candidates.
    """
    leaders: dict[int, int] = {}
    rows = senses.tolist()
    for rank, word in enumerate(np.argsort(-frequencies, kind="stable").tolist()):
        lemma = rows[word][0]
        if lemma not in leaders:
            leader = min(leaders.get(sense, rank) for sense in rows[word])
            for sense in rows[word] if leader == rank else [lemma]:
                leaders[sense] = leader
    return np.array([leaders[row[0]] for row in rows], np.int32)
