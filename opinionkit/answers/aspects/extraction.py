"""Deciding, over a whole corpus, which candidates are aspects and what is thought of each."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from opinionkit.answers.aspects.candidates import CandidateFinder, Role, Term
from opinionkit.answers.aspects.table import CandidateTable
from opinionkit.answers.aspects.vocabulary import Vocabulary
from opinionkit.base.scale import MAX_RATING, Floats, document_rating
from opinionkit.engine.results import Scores
from opinionkit.plugin.calling.blame import blame
from opinionkit.plugin.interfaces.plugin import Expert
from opinionkit.store.mentions import ROW, Mentions, Rows
from opinionkit.text.corpus import Corpus

_OPINION_WORD = 0.4
"""A word with a weaker rating than this marks no target."""
_COMPOUND_SHARE = 0.08
"""A compound is an aspect of its own if it has this share of its last noun's uses."""
_TARGET_SHARE = 0.2
"""A noun is an aspect if this share of its uses are as the target of an opinion."""
_WHOLE_SHARE = 0.125
"""A noun names the thing reviewed if this share of its uses are as in "this tablet"."""
_PART_PRIOR, _CORPUS_PRIOR = 8, 2
"""As how many uses count the guess of "a part", and for one product, the corpus's share."""
_CLEAR_TONE, _CLEAR_LEANING = 0.7, 0.7
"""So strong a word, or side of a "but", outweighs the rating of the whole sentence."""
_SURENESS = np.array([0.85, 0.7, 0.55, 0.0])
"""By role: the less directly a thing is named, the surer the sentence must be to count for it."""

_Flags = NDArray[np.bool_]
_Numbers = NDArray[np.intp]


def find_mentions(corpus: Corpus, scores: Scores, experts: Mapping[str, Expert]) -> Mentions:
    """The aspects of a run's sentences. The experts say which words give an opinion."""
    finder = CandidateFinder(corpus.language, _opinion_words(experts))
    tables = corpus.map(lambda reviews: CandidateTable.of(*finder(reviews)), "Finding aspects")
    table = CandidateTable.stack(tables)
    rows, vocabulary = table.rows, Vocabulary(corpus.language)

    uses = np.bincount(rows["term"], minlength=len(table.terms)).tolist()
    names = list(_resolve(table.terms, uses, vocabulary))
    numbers = {key: number for number, key in enumerate(dict.fromkeys(key for key, _ in names))}
    aspects = np.array([numbers[key] for key, _ in names], np.intp)[rows["term"]]
    is_cue = np.array([not forms for _, forms in table.terms], bool)[rows["term"]]
    is_stop = np.array([key in vocabulary.stops for key in numbers], bool)[aspects]
    is_whole = np.array([key in vocabulary.wholes for key in numbers], bool)[aspects]

    def named(product: str) -> list[int]:
        return [numbers[key] for key in vocabulary.name_keys(product) if key in numbers]

    is_whole |= _used_as_whole(rows, aspects, scores, named) & ~is_cue & ~is_stop

    eligible = np.where(is_cue, _said_of_whole(rows, is_whole), ~is_stop & _judged(rows, aspects))
    kept = _foremost(rows, eligible, is_whole)
    rows, is_whole = rows[kept], is_whole[kept]
    present, aspects = np.unique(aspects[kept], return_inverse=True)

    mentions = np.zeros(len(rows), ROW)
    for column in ("sentence", "start", "end", "said"):
        mentions[column] = rows[column]
    mentions["aspect"], mentions["whole"] = aspects, is_whole
    mentions["sign"], mentions["rating"] = _opinions(rows, is_cue[kept], scores)
    mentions["said"][~rows["asserted"] | (rows["tone"] * mentions["sign"] < 0)] = 0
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
    terms: Sequence[Term], uses: Sequence[int], vocabulary: Vocabulary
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
    terms: Sequence[Term], names: Sequence[tuple[str, str]], uses: Sequence[int]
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


def _used_as_whole(
    rows: Rows, aspects: _Numbers, scores: Scores, named: Callable[[str], list[int]]
) -> _Flags:
    """Decided for each product, since a camera is a part of one and the whole of another."""
    numbers: defaultdict[str | None, int] = defaultdict(count().__next__)
    products = np.array([numbers[d.product or d.topic] for d in scores.documents], np.int64)
    product = np.repeat(products, scores.sentence_counts)[rows["sentence"]]
    pairs, pair = np.unique(aspects * len(numbers) + product, return_inverse=True)
    # One use as a whole among a few says little, so a rare noun starts from "a part".
    overall = np.bincount(aspects, rows["wholeness"]) / (np.bincount(aspects) + _PART_PRIOR)
    overall = overall[pairs // len(numbers)]
    as_whole, uses = np.bincount(pair, rows["wholeness"]), np.bincount(pair)
    own = (as_whole + _CORPUS_PRIOR * overall) / (uses + _CORPUS_PRIOR)
    whole: _Flags = (overall >= _WHOLE_SHARE) & (own >= _WHOLE_SHARE / 2)
    whole |= as_whole >= 2 * _WHOLE_SHARE * (uses + _PART_PRIOR)
    names = {document.product for document in scores.documents if document.product}
    in_name = [aspect * len(numbers) + numbers[name] for name in names for aspect in named(name)]
    return (whole | np.isin(pairs, in_name))[pair]


def _said_of_whole(rows: Rows, is_whole: _Flags) -> _Flags:
    """For cues: "the tablet is slow" is about speed, but "the wifi is slow" is about wifi."""
    sentences = rows["sentence"].astype(np.int64) << 32
    wholes = (sentences + rows["end"])[is_whole]
    said: _Flags = (rows["owner"] == 0) | np.isin(sentences + rows["owner"], wholes)
    return said


def _foremost(rows: Rows, eligible: _Flags, is_whole: _Flags) -> _Flags:
    """In each clause, the eligible candidates that it speaks of most directly."""
    sentences = rows["sentence"].astype(np.int64) << 32
    clauses = np.unique(sentences + rows["side"], return_inverse=True)[1]
    best = np.zeros(len(rows), np.int8)
    np.maximum.at(best, clauses[eligible], rows["role"][eligible])
    foremost: _Flags = eligible & (rows["role"] == best[clauses])
    return foremost & ~(is_whole & (rows["role"] < Role.SUBJECT))


def _opinions(rows: Rows, is_cue: _Flags, scores: Scores) -> tuple[_Numbers, Floats]:
    """The sign and rating of each mention: its sentence's, unless its own words clearly differ."""
    signs, ratings = scores.signs[rows["sentence"]], scores.ratings[rows["sentence"]]
    own = np.where(rows["asserted"] & (np.abs(rows["tone"]) >= _CLEAR_TONE), rows["tone"], 0)
    leans = (np.abs(rows["leaning"]) >= _CLEAR_LEANING) & (rows["role"] >= Role.SUBJECT)
    own = np.where(own, own, rows["leaning"] * leans)
    # The model has weighed the same words, so against its leaning they count only in a mixed
    # sentence, where another side or another thing can account for that leaning.
    accounted = np.isin(rows["sentence"], rows["sentence"][rows["tone"] * ratings > 0])
    credible = (own * ratings > 0) | accounted | (rows["leaning"] != 0)
    # In a happy review, "it broke" is mostly said of what the purchase replaced.
    stars = np.array([document_rating(document) or 0.0 for document in scores.documents])
    stars = np.repeat(stars, scores.sentence_counts)[rows["sentence"]]
    differs = (own != 0) & (np.sign(own) != signs) & credible & ~(is_cue & (own * stars < -1))
    ratings = np.where(differs, own.clip(-MAX_RATING, MAX_RATING), ratings)
    sure = scores.probabilities[rows["sentence"], signs + 1] >= _SURENESS[rows["role"]]
    return np.where(differs, np.sign(own), signs * sure).astype(np.intp), ratings
