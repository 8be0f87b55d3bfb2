"""Filing opinions under themes, by their meanings or else by their words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from opinionkit.config.themes import OVERALL, Theme
from opinionkit.engine.opinions import NO_THEME, Opinions, Vectors, packed, pooled, unit
from opinionkit.plugin.calling.blame import BadResultError, blame
from opinionkit.plugin.interfaces.plugin import Expert
from opinionkit.text.language import Language
from opinionkit.text.vocabulary import Vocabulary

_DOUBT, _TERM_WEIGHTS = (0.55, 0.85), (0.9, 0.15)
"""What a term adds to the meaning that an expert gave, by how near that comes to a heading. In a
domain that the expert never met it comes near to none, and the words must decide."""
_PHRASE_SHARE = 0.35
"""What the phrase adds, against the term."""
_CHUNK = 8192
_LISTED = re.compile(r"[,/&+]|\band\b")


class Filer:
    """Meanings lie in the space of the first expert that gives `theme_vectors`, if one does."""

    def __init__(
        self, experts: Mapping[str, Expert], language: Language, least_fit: float = 1
    ) -> None:
        self.language, self._least_fit = language, least_fit
        giving = (
            it for it in experts.items() if type(it[1]).theme_vectors is not Expert.theme_vectors
        )
        self._name, self._expert = next(giving, ("", Expert()))
        self.by_meaning = bool(self._name)
        self.vocabulary = Vocabulary(language, synonyms=not self.by_meaning)
        self._anchors: dict[tuple[Theme, ...], _Anchors] = {}

    @cached_property
    def headings(self) -> tuple[Theme, ...]:
        """The themes that the expert chooses among when it gives a meaning."""
        with blame(f"expert '{self._name}'", "in theme_names"):
            return tuple(Theme(str(name)) for name in self._expert.theme_names())

    def embed(self, texts: Sequence[str]) -> Vectors:
        if not self.by_meaning:
            return np.zeros((len(texts), 0), np.float32)
        distinct = {text: row for row, text in enumerate(dict.fromkeys(["", *texts]))}
        with blame(f"expert '{self._name}'", "in theme_vectors"):
            vectors = np.asarray(self._expert.theme_vectors(list(distinct)), np.float32)
            if vectors.shape[:-1] != (len(distinct),) or not np.isfinite(vectors).all():
                raise BadResultError("give a row of finite numbers for each text.")
        vectors = unit(vectors)
        vectors[0] = 0
        return vectors[[distinct[text] for text in texts]]

    def gather(self, given: Mapping[str, Opinions], sentence_count: int) -> Opinions:
        """All the experts' opinions, with their meanings in one space."""
        own = [
            it if name == self._name else replace(it, meanings=it.meanings[:, :0])
            for name, it in given.items()
        ]
        opinions = pooled(own, sentence_count)
        meanings = opinions.widened(self.embed([]).shape[1])
        if self.by_meaning:
            known = self._anchored((*self.headings, Theme(OVERALL)))
            _, opinions.rows["clarity"] = closest(meanings, known.vectors)
            weights = np.interp(opinions.rows["clarity"], _DOUBT, _TERM_WEIGHTS)[:, None]
            for rows in chunks(len(meanings)):
                about, said = (self.embed([*it[rows]]) for it in (opinions.about, opinions.said))
                words = weights[rows] * (about + _PHRASE_SHARE * said)
                meanings[rows] = packed(unit(meanings[rows]) + words)
        return replace(opinions, meanings=meanings)

    def file(self, opinions: Opinions, themes: tuple[Theme, ...]) -> Opinions:
        """Give each opinion the theme that its words name, or else the nearest that fits.

        With no themes it takes the headings, which are so many that one is always fairly near.
        """
        least_fit = self._least_fit if themes else max(self._least_fit, _DOUBT[0])
        themes = themes or self.headings
        rows = opinions.rows.copy()
        rows["theme"], rows["fit"] = NO_THEME, 0
        if themes:
            anchors = self._anchored(themes)
            if self.by_meaning:
                nearest, fits = closest(opinions.meanings, anchors.vectors)
                rows["theme"] = np.where(fits >= least_fit, anchors.owners[nearest], NO_THEME)
            named = anchors.named_by(opinions)
            rows["theme"] = np.where(named == NO_THEME, rows["theme"], named)
            for own in chunks(len(rows) * self.by_meaning):
                names = anchors.names[rows["theme"][own]]
                rows["fit"][own] = (unit(opinions.meanings[own]) * names).sum(axis=1)
        return replace(opinions, rows=rows, themes=themes)

    def _anchored(self, themes: tuple[Theme, ...]) -> "_Anchors":
        if themes not in self._anchors:
            self._anchors[themes] = _Anchors(themes, self)
        return self._anchors[themes]


class _Anchors:
    """The texts that stand for some themes: names, their parts, examples and descriptions."""

    def __init__(self, themes: Sequence[Theme], filer: Filer) -> None:
        owners: dict[str, int] = {}
        # Where two themes claim a text, a name wins.
        for texts_of in (_name, _examples):
            for number, theme in enumerate(themes):
                for text in filter(None, map(str.strip, texts_of(theme))):
                    owners.setdefault(text, number)
        self.vectors, self.owners = filer.embed(list(owners)), np.array([*owners.values()])
        self.names = filer.embed([*(theme.name for theme in themes), ""])
        self._vocabulary = filer.vocabulary
        key = self._vocabulary.key
        # An expert that knows the heading "room" has its reasons for filing "the room was dirty"
        # elsewhere. It could never choose a heading that it does not know.
        known = {"", *(key(heading.name) for heading in filer.headings)}
        self._keys = {key(it): n for it, n in reversed(owners.items()) if key(it) not in known}

    def named_by(self, opinions: Opinions) -> NDArray[np.intp]:
        """For each opinion, the theme that its target or its phrase names, or -1."""
        if not self._keys:
            return np.full(len(opinions.rows), NO_THEME)
        vocabulary, keys = self._vocabulary, self._keys
        about = {
            text: next((keys[key] for key in vocabulary.keys(text) if key in keys), NO_THEME)
            for text in set(opinions.about)
        }
        said = {text: keys.get(vocabulary.key(text), NO_THEME) for text in set(opinions.said)}
        by_target = np.array([about[text] for text in opinions.about], np.intp)
        by_phrase = np.array([said[text] for text in opinions.said], np.intp)
        return np.where(by_phrase >= 0, by_phrase, by_target)


def _name(theme: Theme) -> list[str]:
    return [theme.name.lower()]


def _examples(theme: Theme) -> list[str]:
    return [it.lower() for it in (*theme.examples, theme.description, *_LISTED.split(theme.name))]


def closest(meanings: NDArray[np.int8], vectors: Vectors) -> tuple[NDArray[np.intp], Vectors]:
    """For each meaning, the nearest of the vectors, and the cosine between them."""
    nearest, fits = np.zeros(len(meanings), np.intp), np.zeros(len(meanings), np.float32)
    for rows in chunks(len(meanings)):
        cosines = unit(meanings[rows]) @ vectors.T
        nearest[rows], fits[rows] = cosines.argmax(axis=1), cosines.max(axis=1)
    return nearest, fits


def chunks(count: int) -> Iterator[slice]:
    """Of rows, so that no more than a few thousand meanings are unpacked at once."""
    return (slice(start, start + _CHUNK) for start in range(0, count, _CHUNK))
