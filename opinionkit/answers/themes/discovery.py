"""Finding the themes of a corpus, with no help."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from opinionkit.config.themes import OVERALL, Theme
from opinionkit.engine.filing import Filer, closest
from opinionkit.engine.opinions import Opinions, unit
from opinionkit.engine.results import Scores

FEWEST, MOST = 10, 30
"""Themes, where the opinions allow so many."""
_EXAMPLES = 12
_SAMPLE = 60_000
_NAME_SHARE, _THEME_SHARE = 0.001, 0.004
"""Of the opinions, how many a name needs, and how many a theme needs once there are `FEWEST`."""
_VAGUE, _CLEAR = 0.6, 0.72
"""Cosines between an opinion and a name. A vague one is no reason to make a theme of the name."""
_SAME, _SAME_TERM, _AKIN = 0.75, 0.6, 0.5
"""Cosines between two groups' mean meanings. The first makes one theme of two headings, the second
of a term and another name, and the third will do once there is no room for more themes."""
_LARGE_SHARE, _SAME_WORDING = 0.01, 0.88
"""A word in common brings two names close, so a large group like "room size" needs more."""
_COMPOUND_SHARE = 0.25
"""A compound is a theme of its own if it has this share of the opinions on its last word."""
_WHOLE_SHARE = 0.2
"""A noun names the thing reviewed if this share of its uses are verdicts on the whole."""


def discover(scores: Scores, filer: Filer) -> tuple[Theme, ...]:
    counted = _in_languages(scores, filer.language.reads)
    opinions = scores.opinions.take(counted)
    if not len(opinions.rows):
        return (Theme(OVERALL),)
    if not filer.by_meaning:
        return _by_words(opinions, [*compress(scores.terms(), counted)], filer)
    sample = opinions.take(slice(None, None, len(opinions.rows) // _SAMPLE + 1))
    products = {document.product.lower() for document in scores.documents if document.product}
    # Among many languages, only the usual one gives names, so that one person can read them all.
    usual = _in_languages(scores, lambda code: filer.language.usual in (code, None))
    foreign = set(opinions.about).difference(scores.opinions.about[usual])
    return _by_meaning(sample, _names(sample, products | foreign, filer), filer)


def _in_languages(scores: Scores, accepts: Callable[[str | None], bool]) -> NDArray[np.bool_]:
    """For each opinion, whether its review's language is accepted."""
    accepted = np.repeat([accepts(it.language) for it in scores.documents], scores.sentence_counts)
    return np.asarray(accepted[scores.opinions.rows["sentence"]], bool)


def _by_meaning(opinions: Opinions, names: list[str], filer: Filer) -> tuple[Theme, ...]:
    """Group the opinions under the nearest name, and merge the groups that mean the same."""
    headings = {heading.name for heading in filer.headings}
    group, fits = closest(opinions.meanings, filer.embed(names))
    # Complaints are fewer than praise, and matter at least as much.
    sides = (opinions.rows["rating"] > 0).astype(np.intp)
    weights = (fits - _VAGUE).clip(0) / np.bincount(sides)[sides]
    shares = np.bincount(group, weights, len(names)) / (weights.sum() or 1)
    centres = np.zeros((len(names), opinions.meanings.shape[1]), np.float32)
    np.add.at(centres, group, unit(opinions.meanings))
    centres, sizes = unit(centres), np.bincount(group)

    members: dict[int, list[int]] = {}
    for each in sorted(filter(shares.item, range(1, len(names))), key=lambda it: -shares[it]):
        cosine, nearest = max(((centres[it] @ centres[each], it) for it in members), default=(0, 0))
        room = (MOST if shares[each] >= _THEME_SHARE and sizes[each] > 2 else FEWEST) - 1
        same = _SAME if {names[each], names[nearest]} <= headings else _SAME_TERM
        if shares[each] >= _LARGE_SHARE and {*names[each].split()} & {*names[nearest].split()}:
            same = _SAME_WORDING
        if cosine < same and len(members) < room:
            members[each] = [each]
        elif cosine >= _AKIN:
            members[nearest].append(each)
    groups = [[0], *sorted(members.values(), key=lambda own: -shares[own].sum())]
    return tuple(Theme(names[own[0]], "", tuple(names[it] for it in own)) for own in groups)


def _names(opinions: Opinions, barred: set[str], filer: Filer) -> list[str]:
    """`OVERALL`, and the headings and the corpus's terms that some opinions clearly mean."""
    key, least = filer.vocabulary.key, _NAME_SHARE * len(opinions.rows)
    spellings: dict[str, str] = {}
    for name in (OVERALL, *(heading.name for heading in filer.headings)):
        spellings.setdefault(key(name), name)
    heading_count = len(spellings)
    uses, words = Counter(opinions.about), filer.language.words
    vague = {"", *barred, *words("function_words"), *words("aspect_stop_nouns")}
    terms = [term for term, count in uses.most_common() if term not in vague and count > least]
    for term in sorted(terms, key=lambda it: len(it.split())):
        # "Signal strength" says no more than "signal".
        if not any(key(word) in spellings for word in term.split()):
            spellings.setdefault(key(term), term)
    wholes, names = _whole_terms(opinions, filer), list(spellings.values())
    allowed = np.array([spelling not in wholes for spelling in spellings])
    group, fits = closest(opinions.meanings, filer.embed(names) * allowed[:, None])
    meant = np.bincount(group, fits >= _CLEAR, len(names))
    # A term takes every opinion that names it, so most of them must mean it.
    needed = [least] * heading_count + [max(least, uses[it] / 2) for it in names[heading_count:]]
    return [OVERALL, *compress(names[1:], (meant > needed)[1:])]


def _whole_terms(opinions: Opinions, filer: Filer) -> set[str]:
    """The keys of the names for the thing reviewed, such as "hotel", which make no theme."""
    keys = [filer.vocabulary.key(it) for it in opinions.about]
    _, fits = closest(opinions.meanings, filer.embed([OVERALL]))
    uses, as_whole = Counter(keys), Counter(compress(keys, fits > _VAGUE))
    wholes = {key for key, count in as_whole.items() if count > _WHOLE_SHARE * uses[key]}
    return wholes - {filer.vocabulary.key(OVERALL)}


def _by_words(opinions: Opinions, terms: list[str], filer: Filer) -> tuple[Theme, ...]:
    """The commonest targets, with their plurals, synonyms and compounds."""
    vocabulary, uses = filer.vocabulary, Counter(filter(None, opinions.about))
    endings: Counter[str] = Counter()
    for name, count in uses.items():
        endings.update(dict.fromkeys(vocabulary.keys(name), count))

    @cache
    def key_of(name: str) -> str:
        *compounds, last = vocabulary.keys(name)
        least = max(_COMPOUND_SHARE * endings[last], FEWEST)
        return next((it for it in compounds[1:] if endings[it] >= least), last)

    forms: defaultdict[str, Counter[str]] = defaultdict(Counter)
    as_whole: Counter[str] = Counter()
    for name, term in zip(opinions.about, map(str.lower, terms), strict=True):
        if name == OVERALL:
            as_whole[vocabulary.key(term)] += 1
        elif name:
            forms[key_of(name)].update({name: 0} | {term or name: 1})
    wholes = [key for key, own in forms.items() if as_whole[key] > _WHOLE_SHARE * own.total()]
    overall = [OVERALL, *(name for key in wholes for name in forms.pop(key))]
    commonest = sorted(forms.values(), key=lambda own: -own.total())[: MOST - 1]
    groups = [overall, *([name for name, _ in own.most_common()] for own in commonest)]
    return tuple(Theme(names[0], "", tuple(names[:_EXAMPLES])) for names in groups)
