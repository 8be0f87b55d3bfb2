"""Finding the themes of a corpus, with no help."""

from collections import Counter, defaultdict

import numpy as np

from opinionkit.config.themes import OVERALL, Theme
from opinionkit.engine.filing import Filer, closest
from opinionkit.engine.opinions import Opinions, unit

FEWEST, MOST = 10, 30
"""Themes, where the opinions allow so many."""
_SAMPLE = 60_000
_TERMS = 300
_LEAST_SHARE = 0.004
_SAME, _AKIN = 0.72, 0.5
"""Groups whose mean meanings have this cosine are one theme, and may be if room runs out."""
_COMPOUND_SHARE = 0.25
"""A compound is a theme of its own if it has this share of the opinions on its last word."""
_WHOLE_SHARE = 0.2
"""A noun names the thing reviewed if this share of its uses are as in "this tablet"."""


def discover(opinions: Opinions, terms: list[str], filer: Filer) -> tuple[Theme, ...]:
    """`terms` has each opinion's target as it was typed."""
    if not len(opinions.rows):
        return ()
    if not filer.by_meaning:
        return _by_words(opinions, terms, filer)
    return _by_meaning(opinions.take(np.s_[:: len(terms) // _SAMPLE + 1]), filer)


def _by_meaning(opinions: Opinions, filer: Filer) -> tuple[Theme, ...]:
    """Group the opinions under the nearest name, and merge the groups that mean the same.

    The names are the expert's headings, and the corpus's own commonest terms.
    """
    headings = [heading.name for heading in filer.headings]
    terms = [term for term, _ in Counter(filter(None, opinions.about)).most_common(_TERMS)]
    spellings = {filer.vocabulary.key(it): it for it in reversed([OVERALL, *headings, *terms])}
    names = list(reversed(spellings.values()))
    group, _ = closest(opinions.meanings, filer.embed(names))
    centres = np.zeros((len(names), opinions.meanings.shape[1]), np.float32)
    np.add.at(centres, group, unit(opinions.meanings))
    centres = unit(centres)
    # Complaints are fewer than praise, and matter at least as much.
    sides = (opinions.rows["rating"] > 0).astype(np.intp)
    shares = np.bincount(group, 0.5 / np.bincount(sides)[sides], len(names))

    members: dict[int, list[int]] = {}
    for each in np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)].tolist():
        nearest = max(members, key=lambda it: centres[it] @ centres[each], default=each)
        cosine = centres[nearest] @ centres[each] if members else 0
        has_room = len(members) < (MOST if shares[each] >= _LEAST_SHARE else FEWEST)
        if has_room and cosine < _SAME:
            members[each] = [each]
        # A term as an example would take every opinion on it, whatever that is about.
        elif cosine >= _AKIN and (names[each] in headings or not headings):
            members[nearest].append(each)
    largest_first = sorted(members.values(), key=lambda own: -shares[own].sum())
    return tuple(Theme(names[own[0]], "", tuple(names[it] for it in own)) for own in largest_first)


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
