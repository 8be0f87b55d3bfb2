"""Deciding, over a whole corpus, which candidates are aspects and what is thought of each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from opinionkit.analysis.corpus import Corpus
from opinionkit.aspects.candidates import Candidate, CandidateFinder, Role
from opinionkit.aspects.mentions import ROW, Mentions, Rows
from opinionkit.aspects.vocabulary import Vocabulary
from opinionkit.guards.blame import blame
from opinionkit.interfaces.expert import Expert
from opinionkit.interfaces.label import Floats
from opinionkit.results import Scores
from opinionkit.scale import MAX_RATING

_OPINION_WORD = 0.4
"""A word with a weaker rating than this marks no target."""
_COMPOUND_SHARE = 0.08
"""A compound is an aspect of its own if it has this share of its last noun's uses."""
_TARGET_SHARE = 0.2
"""A noun is an aspect if this share of its uses are as the target of an opinion."""
_WHOLE_SHARE = 0.14
"""A noun names the thing reviewed if this share of its uses are as in "this tablet"."""
_WHOLE_PRIOR = 5
"""How many of a product's own uses of a noun weigh as much as the corpus's share."""
_CLEAR_LEANING = 0.5

_CANDIDATE = np.dtype(
    [
        *((name, np.int32) for name in ("sentence", "term", "start", "end", "said", "owner")),
        ("clause", np.int32),
        ("role", np.int8),
        ("as_whole", np.bool_),
        ("leaning", np.float32),
    ]
)
_Term = tuple[tuple[str, ...], tuple[str, ...]]
"""A candidate's lemmas and forms."""
_Flags = NDArray[np.bool_]
_Numbers = NDArray[np.intp]


@dataclass(frozen=True)
class _Table:
    """Candidates as arrays, with their strings numbered."""

    rows: Rows
    terms: list[_Term]
    words: list[str]
    sentence_count: int

    @classmethod
    def of(cls, sentence_count: int, candidates: Sequence[Candidate]) -> "_Table":
        terms: defaultdict[_Term, int] = defaultdict(count().__next__)
        words: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})
        rows = [
            (c.sentence, terms[c.lemmas, c.forms], c.start, c.end, words[c.said], c.owner)
            + (c.clause, c.role, c.as_whole, c.leaning)
            for c in candidates
        ]
        return cls(np.array(rows, _CANDIDATE), list(terms), list(words), sentence_count)

    @classmethod
    def stack(cls, tables: Iterable["_Table"]) -> "_Table":
        terms: defaultdict[_Term, int] = defaultdict(count().__next__)
        words: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})
        blocks, sentence_count = [np.zeros(0, _CANDIDATE)], 0
        for table in tables:
            rows = table.rows.copy()
            rows["sentence"] += sentence_count
            rows["term"] = np.array([terms[term] for term in table.terms], int)[rows["term"]]
            rows["said"] = np.array([words[word] for word in table.words], int)[rows["said"]]
            blocks.append(rows)
            sentence_count += table.sentence_count
        return cls(np.concatenate(blocks), list(terms), list(words), sentence_count)


def find_mentions(corpus: Corpus, scores: Scores, experts: Mapping[str, Expert]) -> Mentions:
    """The aspects of a run's sentences. The experts say which words give an opinion."""
    finder = CandidateFinder(corpus.language, _opinion_words(experts))
    tables = corpus.map(lambda reviews: _Table.of(*finder(reviews)), "Finding aspects")
    table = _Table.stack(tables)
    rows, vocabulary = table.rows, Vocabulary(corpus.language)

    uses = np.bincount(rows["term"], minlength=len(table.terms)).tolist()
    names = list(_resolve(table.terms, uses, vocabulary))
    numbers = {key: number for number, key in enumerate(dict.fromkeys(key for key, _ in names))}
    aspects = np.array([numbers[key] for key, _ in names], np.intp)[rows["term"]]
    is_cue = np.array([not forms for _, forms in table.terms], bool)[rows["term"]]
    is_stop = np.array([key in vocabulary.stops for key in numbers], bool)[aspects]
    is_whole = np.array([key in vocabulary.wholes for key in numbers], bool)[aspects]
    is_whole |= _used_as_whole(rows, aspects, scores) & ~is_cue & ~is_stop

    eligible = np.where(is_cue, _said_of_whole(rows, is_whole), ~is_stop & _judged(rows, aspects))
    kept = _foremost(rows, eligible, is_whole)
    rows, is_whole = rows[kept], is_whole[kept]
    present, aspects = np.unique(aspects[kept], return_inverse=True)

    mentions = np.zeros(len(rows), ROW)
    for column in ("sentence", "start", "end", "said"):
        mentions[column] = rows[column]
    mentions["aspect"], mentions["whole"] = aspects, is_whole
    mentions["sign"], mentions["rating"] = _opinions(rows, scores)
    forms = _forms(table.terms, names, uses)
    keys = list(numbers)
    kept_forms = [forms[keys[number]] for number in present]
    return Mentions(mentions, kept_forms, table.words, corpus.language)


def _opinion_words(experts: Mapping[str, Expert]) -> dict[str, float]:
    ratings = defaultdict(list)
    for name, expert in experts.items():
        with blame(f"expert '{name}'", "in word_ratings"):
            for word, rating in expert.word_ratings().items():
                ratings[word].append(float(rating))
    means = {word: sum(given) / len(given) for word, given in ratings.items()}
    return {word: mean for word, mean in means.items() if abs(mean) >= _OPINION_WORD}


def _resolve(
    terms: Sequence[_Term], uses: Sequence[int], vocabulary: Vocabulary
) -> Iterator[tuple[str, str]]:
    """Each term's key and form. A rare compound falls back on its last words."""
    endings: Counter[tuple[str, ...]] = Counter()
    for (lemmas, _), number in zip(terms, uses, strict=True):
        for first in range(len(lemmas)):
            endings[lemmas[first:]] += number
    for lemmas, forms in terms:
        first = 0
        while first < len(lemmas) - 1 and not vocabulary.is_listed(lemmas[first:]):
            if endings[lemmas[first:]] >= max(2, _COMPOUND_SHARE * endings[lemmas[first + 1 :]]):
                break
            first += 1
        yield vocabulary.key(lemmas[first:]), forms[first] if forms else lemmas[0]


def _forms(
    terms: Sequence[_Term], names: Sequence[tuple[str, str]], uses: Sequence[int]
) -> Mapping[str, list[str]]:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (key, form), number in zip(names, uses, strict=True):
        counts[key][form] += number
    return {key: [form for form, _ in found.most_common()] for key, found in counts.items()}


def _judged(rows: Rows, aspects: _Numbers) -> _Flags:
    """Whether each candidate's noun is often enough the target of an opinion."""
    targets = np.bincount(aspects, rows["role"] == Role.TARGET)
    judged: _Flags = (targets >= _TARGET_SHARE * np.bincount(aspects))[aspects]
    return judged


def _used_as_whole(rows: Rows, aspects: _Numbers, scores: Scores) -> _Flags:
    """Decided for each product, since a camera is a part of one and the whole of another."""
    numbers: defaultdict[str | None, int] = defaultdict(count().__next__)
    products = np.array([numbers[d.product or d.topic] for d in scores.documents], np.int64)
    product = np.repeat(products, scores.sentence_counts)[rows["sentence"]]
    pairs = np.unique(aspects * len(numbers) + product, return_inverse=True)[1]
    # One use as a whole among a few says little, so a rare noun starts from "a part".
    overall = np.bincount(aspects, rows["as_whole"]) / (np.bincount(aspects) + 2 * _WHOLE_PRIOR)
    as_whole = np.bincount(pairs, rows["as_whole"])[pairs] + _WHOLE_PRIOR * overall[aspects]
    share = as_whole / (np.bincount(pairs)[pairs] + _WHOLE_PRIOR)
    whole: _Flags = (share >= _WHOLE_SHARE) & (overall[aspects] >= _WHOLE_SHARE / 2)
    return whole


def _said_of_whole(rows: Rows, is_whole: _Flags) -> _Flags:
    """For cues: "the tablet is slow" is about speed, but "the wifi is slow" is about wifi."""
    sentences = rows["sentence"].astype(np.int64) << 32
    wholes = (sentences + rows["end"])[is_whole]
    said: _Flags = (rows["owner"] == 0) | np.isin(sentences + rows["owner"], wholes)
    return said


def _foremost(rows: Rows, eligible: _Flags, is_whole: _Flags) -> _Flags:
    """In each clause, the eligible candidates that it speaks of most directly."""
    sentences = rows["sentence"].astype(np.int64) << 32
    clauses = np.unique(sentences + rows["clause"], return_inverse=True)[1]
    best = np.zeros(len(rows), np.int8)
    np.maximum.at(best, clauses[eligible], rows["role"][eligible])
    foremost: _Flags = eligible & (rows["role"] == best[clauses])
    return foremost & ~(is_whole & (rows["role"] < Role.SUBJECT))


def _opinions(rows: Rows, scores: Scores) -> tuple[_Numbers, Floats]:
    """The sign and rating of each mention: its sentence's, unless its side of a "but" differs."""
    signs, ratings = scores.signs[rows["sentence"]], scores.ratings[rows["sentence"]]
    leaning = np.nan_to_num(rows["leaning"]).clip(-MAX_RATING, MAX_RATING)
    differs = (np.abs(leaning) >= _CLEAR_LEANING) & (np.sign(leaning) != signs)
    return np.where(differs, np.sign(leaning), signs).astype(int), np.where(
        differs, leaning, ratings
    )
