"""Finding the themes of a corpus, with no help."""

from collections import Counter, defaultdict

from itertools import compress

import numpy as np

from opinionkit.config.themes import OVERALL, Theme
from opinionkit.engine.filing import Filer, closest
from opinionkit.engine.opinions import Opinions, unit

FEWEST, MOST = 10, 30
"""Themes, where the opinions allow so many."""
_SAMPLE = 60_000
_NAME_SHARE, _THEME_SHARE = 0.001, 0.004
"""Of the opinions, how many a name needs, and how many a theme needs once there are `FEWEST`."""
_VAGUE, _CLEAR = 0.6, 0.72
"""Cosines between an opinion and a name. A vague one is no reason to make a theme of the name."""
_SAME, _AKIN = 0.8, 0.6
"""Groups whose mean meanings have this cosine are one theme, and may be if room runs out."""
_COMPOUND_SHARE = 0.25
"""A compound is a theme of its own if it has this share of the opinions on its last word."""
_WHOLE_SHARE = 0.2
"""A noun names the thing reviewed if this share of its uses are verdicts on the whole."""


def discover(opinions: Opinions, terms: list[str], filer: Filer) -> tuple[Theme, ...]:
    """`terms` has each opinion's target as it was typed."""
    if not len(opinions.rows):
        return ()
    if not filer.by_meaning:
        return _by_words(opinions, terms, filer)
    return _by_meaning(opinions.take(np.s_[:: len(terms) // _SAMPLE + 1]), filer)


def _by_meaning(opinions: Opinions, filer: Filer) -> tuple[Theme, ...]:
    """Group the opinions under the nearest name, and merge the groups that mean the same."""
    names, headings = _names(opinions, filer), {heading.name for heading in filer.headings}
    group, fits = closest(opinions.meanings, filer.embed(names))
    # Complaints are fewer than praise, and matter at least as much.
    sides = (opinions.rows["rating"] > 0).astype(np.intp)
    weights = (fits - _VAGUE).clip(0) / np.bincount(sides)[sides]
    shares = np.bincount(group, weights, len(names)) / (weights.sum() or 1)
    centres = np.zeros((len(names), opinions.meanings.shape[1]), np.float32)
    np.add.at(centres, group, unit(opinions.meanings))
    centres = unit(centres)

    members: dict[int, list[int]] = {}
    for each in sorted(np.flatnonzero(shares[1:]) + 1, key=lambda it: -shares[it]):
        cosine, nearest = max(((centres[it] @ centres[each], it) for it in members), default=(0, 0))
        room = (MOST if shares[each] >= _THEME_SHARE else FEWEST) - 1
        if cosine < _SAME and len(members) < room:
            members[each] = [each]
        # A term as an example would take every opinion on it, whatever that is about.
        elif cosine >= _AKIN and (names[each] in headings or not headings):
            members[nearest].append(each)
    groups = [[0], *sorted(members.values(), key=lambda own: -shares[own].sum())]
    return tuple(Theme(names[own[0]], "", tuple(names[it] for it in own)) for own in groups)


def _names(opinions: Opinions, filer: Filer) -> list[str]:
    """`OVERALL`, and the expert's headings and the corpus's terms that some opinions clearly mean."""
    key, least = filer.vocabulary.key, _NAME_SHARE * len(opinions.rows)
    terms = [it for it, uses in Counter(opinions.about).most_common() if it and uses > least]
    spellings: dict[str, str] = {}
    for name in (OVERALL, *(heading.name for heading in filer.headings), *terms):
        spellings.setdefault(key(name), name)
    wholes = _whole_terms(opinions, filer)
    names = [name for spelling, name in spellings.items() if spelling not in wholes]
    group, fits = closest(opinions.meanings, filer.embed(names))
    meant = np.bincount(group, fits >= _CLEAR, len(names)) > least
    return [OVERALL, *compress(names[1:], meant[1:])]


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
    forms: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name, count in uses.most_common():
        *compounds, last = vocabulary.keys(name)
        least = max(_COMPOUND_SHARE * endings[last], FEWEST)
        forms[next((it for it in compounds if endings[it] >= least), last)][name] = count
    as_whole = Counter(
        vocabulary.key(term)
        for term, name in zip(terms, opinions.about, strict=True)
        if term and name == OVERALL
    )
    as_whole[vocabulary.key(OVERALL)] = len(terms)
    wholes = [it for it in forms if as_whole[it] > _WHOLE_SHARE * forms[it].total()]
    whole_names = [name for key in wholes for name in forms.pop(key) if name != OVERALL]
    commonest = sorted(forms.values(), key=lambda own: -own.total())[: MOST - 1]
    return (
        Theme(OVERALL, "", (OVERALL, *whole_names[:FEWEST])),
        *(Theme(next(iter(own)), "", tuple(own)[:FEWEST]) for own in commonest),
    )
