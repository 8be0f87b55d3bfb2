"""From a network's outputs to what it read in each sentence."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from opinionkit_plugins.experts.encoder import layout
from opinionkit_plugins.experts.encoder.network import Batch, Network

Reading: TypeAlias = NDArray[np.int16]
"""Compact, for the cache. The first row has the sentence's logits, times `SCALE`. Each further row
is an opinion: the offsets of its term (0 and 0 if it is implied) and of its phrase, then its rating
and its theme's vector, times `SCALE`."""

SCALE = 1000
TERM, PHRASE, RATING, THEME = slice(0, 2), slice(2, 4), 4, slice(5, 5 + layout.MEANING_WIDTH)
RATING_PER_GRADE = 2 / 3

_TERM_SHARE, _PHRASE_SHARE = 0.55, 0.3
"""From what probability a word belongs to a term, and to a phrase."""
_SURE_SHARE, _LINK_LOGIT = 0.6, 1.0
"""Unless it is the best for a term or a sentence, a phrase needs a word that is this probable, and
a term takes it only from this logit."""

_Values: TypeAlias = NDArray[np.float32]
_Numbers: TypeAlias = NDArray[np.intp]


class _Spans(NamedTuple):
    """The runs of tagged tokens in a batch."""

    rows: _Numbers
    firsts: _Numbers
    lasts: _Numbers
    peaks: _Values
    """The probability of each one's likeliest word."""
    means: _Values
    """Of their tokens' outputs, with a row of zeros at the end, which -1 finds."""


def read(network: Network, texts: Sequence[str]) -> list[Reading]:
    readings: dict[int, Reading] = {}
    for batch in network.run(texts):
        count = len(batch.rows)
        table = np.zeros((count, THEME.stop), np.float32)
        logits = batch.outputs[0][:, : layout.SENTENCE_WIDTH]
        table[:, : layout.SENTENCE_WIDTH] = SCALE * logits.clip(-30, 30)
        owners = np.arange(count)
        if len(batch.outputs) > 1:
            rows, opinions = _opinions(batch)
            table, owners = np.concatenate([table, opinions]), np.concatenate([owners, rows])
        ordered = table[np.argsort(owners, kind="stable")].round().astype(np.int16)
        ends = np.cumsum(np.bincount(owners)).tolist()
        readings.update(
            zip(batch.rows, map(ordered.__getitem__, map(slice, [0, *ends], ends)), strict=True)
        )
    return [readings[row] for row in range(len(texts))]


def translate(network: Network, texts: Sequence[str]) -> list[_Values]:
    """Where each short text lies among the English word vectors."""
    vectors: dict[int, _Values] = {}
    for batch in network.run(texts):
        vectors.update(zip(batch.rows, batch.outputs[0][:, layout.IN_ENGLISH], strict=True))
    return [vectors[row] for row in range(len(texts))]


def softmax(logits: NDArray[np.floating]) -> NDArray[np.floating]:
    shares: NDArray[np.floating] = np.exp(logits - logits.max(axis=-1, keepdims=True))
    shares /= shares.sum(axis=-1, keepdims=True)
    return shares


def _opinions(batch: Batch) -> tuple[_Numbers, _Values]:
    """The sentence of each opinion, and its row of a `Reading`."""
    tokens, continues = batch.outputs[1][:, 1:-1], batch.continues_word[:, 1:-1]
    if not tokens.size:
        return np.zeros(0, np.intp), np.zeros((0, THEME.stop), np.float32)
    terms = _spans(tokens, layout.TERM, continues, _TERM_SHARE, at_least_one=False)
    phrases = _spans(tokens, layout.PHRASE, continues, _PHRASE_SHARE, at_least_one=True)
    term, phrase = _pairs(terms, phrases)
    of_term, of_phrase = terms.means[term], phrases.means[phrase]

    shares = softmax(of_term[:, layout.OPINION_GRADE] + of_phrase[:, layout.OPINION_GRADE])
    grades = np.array(layout.OPINION_GRADES)
    shares *= np.sign(grades) == np.where(shares @ np.sign(grades) > 0, 1, -1)[:, None]
    themes = of_term[:, layout.TERM_THEME] + of_phrase[:, layout.PHRASE_THEME]

    opinions = np.zeros((len(term), THEME.stop), np.float32)
    offsets = np.array([encoding.offsets[1:-1] for encoding in batch.encodings])
    for columns, spans, chosen in ((TERM, terms, term), (PHRASE, phrases, phrase)):
        at = chosen[chosen >= 0]
        ends = (
            offsets[spans.rows[at], spans.firsts[at], 0],
            offsets[spans.rows[at], spans.lasts[at], 1],
        )
        opinions[chosen >= 0, columns] = np.column_stack(ends)
    opinions[:, RATING] = SCALE * RATING_PER_GRADE * (shares @ grades) / shares.sum(axis=1)
    opinions[:, THEME] = SCALE * themes / np.linalg.norm(themes, axis=1, keepdims=True)
    return phrases.rows[phrase], opinions


def _spans(
    tokens: _Values, columns: slice, continues: NDArray[np.bool_], least: float, at_least_one: bool
) -> _Spans:
    """A word's later pieces follow its first."""
    shares = softmax(tokens[..., columns])
    tagged = np.where(continues, -1, 1 - shares[..., layout.OUTSIDE])
    inside = tagged > least
    if at_least_one:
        inside |= tagged == tagged.max(axis=1, keepdims=True)
    places = np.arange(tokens.shape[1])
    first_pieces = np.maximum.accumulate(np.where(continues, 0, places), axis=1)
    inside = np.take_along_axis(inside, first_pieces, axis=1)
    begins = (shares[..., layout.BEGINS] > shares[..., layout.CONTINUES]) & ~continues
    begins[:, 0] = True
    begins[:, 1:] |= ~inside[:, :-1]
    starts = np.flatnonzero(begins[inside])
    rows, firsts = np.nonzero(begins & inside)
    lengths = np.diff(starts, append=inside.sum())
    means = np.zeros((len(starts) + 1, tokens.shape[2]), np.float32)
    peaks = np.zeros(len(starts), np.float32)
    if len(starts):
        peaks[:] = np.maximum.reduceat(tagged[inside], starts)
        means[:-1] = np.add.reduceat(tokens[inside], starts) / lengths[:, None]
    return _Spans(rows, firsts, firsts + lengths - 1, peaks, means)


def _pairs(terms: _Spans, phrases: _Spans) -> tuple[_Numbers, _Numbers]:
    """Each term with its best phrase and any other linked to it. The rest have the term -1."""
    term, phrase = np.nonzero(terms.rows[:, None] == phrases.rows)
    links = (terms.means[term, layout.AS_TERM] * phrases.means[phrase, layout.AS_PHRASE]).sum(
        axis=1
    )
    best = np.full(len(terms.rows), -np.inf, np.float32)
    np.maximum.at(best, term, links)
    highest = np.zeros(phrases.rows[-1] + 1, np.float32)
    np.maximum.at(highest, phrases.rows, phrases.peaks)
    sure = phrases.peaks >= np.minimum(highest[phrases.rows], _SURE_SHARE)
    kept = (links == best[term]) | ((links > _LINK_LOGIT) & sure[phrase])
    claimed = np.bincount(phrase[kept], minlength=len(phrases.rows)) > 0
    unclaimed = np.flatnonzero(sure & ~claimed)
    term = np.concatenate([term[kept], np.full(len(unclaimed), -1)])
    phrase = np.concatenate([phrase[kept], unclaimed])
    order = np.argsort(phrase, kind="stable")
    return term[order], phrase[order]
