"""The heuristic polarity predictor of section 3.2: lists of pros and cons."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from pydantic import Field

import opinionkit
from opinionkit import Expert, Language, Phrase, Polarity, Sentence, Token

_BULLET = re.compile(r"[-*+•·]|\(?\d{1,2}[.)、]")
_LINE_BREAK = re.compile(r"\r\n|[\r\n]|<(?:br|/p|/li)\b[^<>]{0,20}>", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]")
_NOT_AFTER_LETTER = r"(?:(?<![A-Za-z])|(?-i:(?<=[a-z])(?=[A-Z])))"
_CLOSED_LIST_FACTOR = 4
"""A list that the next heading closes may be this many times as long as one that trails off."""


class _Heading(NamedTuple):
    sentence: int
    start: int
    end: int
    polarity: Polarity | None
    """None for one that only ends a list."""
    certain: bool
    """Whether a colon marks it. "Good" on a line of its own may be a mere remark."""


class _Item(NamedTuple):
    start: int
    end: int
    polarity: Polarity


class Heuristic(Expert):
    """Takes a list or a column of "Pros" as positive, and one of "Cons" as negative."""

    name = "heuristic"
    needs = "sentences"
    judges_by = "the list or column that it is in"

    class Options(opinionkit.Options):
        max_sentences: int = Field(4, ge=1)
        """How many sentences to follow a list that has no bullets and no visible end."""

    def phrases(self, sentence: Sentence) -> Iterator[Phrase]:
        if not sentence.siblings:
            return
        items = _in_column(sentence) or _items(self._reader, sentence.siblings[0])[sentence.index]
        for start, end, polarity in items:
            if span := _span(sentence, start, end):
                listed = "pros" if polarity is Polarity.POSITIVE else "cons"
                yield Phrase(span, polarity=polarity, features={f"list={listed}": 1.0})

    @cached_property
    def _reader(self) -> "_ListReader":
        return _ListReader(self.language, self.options.max_sentences)


def _in_column(sentence: Sentence) -> list[_Item]:
    return [
        _Item(0, len(sentence.text), section.polarity)
        for section in sentence.header.sections
        if section.start <= sentence.start < section.end
        and section.polarity in (Polarity.POSITIVE, Polarity.NEGATIVE)
    ]


def _span(sentence: Sentence, start: int, end: int) -> list[Token] | slice:
    """Tokens wherever another plugin has had them found."""
    if sentence.tokens:
        return [token for token in sentence if start <= token.start < end]
    text = sentence.text[start:end]
    return slice(end - len(text.lstrip()), start + len(text.rstrip()))


@lru_cache(maxsize=1)
def _items(reader: "_ListReader", first: Sentence) -> list[list[_Item]]:
    """Read a review once for all of its sentences, which are asked about in turn."""
    return reader.read(first.siblings)


def _either(words: Iterable[str]) -> str:
    ordered = sorted(words, key=lambda word: (-len(word), word))
    return "|".join(re.escape(word).replace("'", "['’]?") for word in ordered) or "(?!)"


class _ListReader:
    def __init__(self, language: Language, max_sentences: int) -> None:
        def either(name: str) -> str:
            return _either(language.words(name))

        def compiled(pattern: str) -> re.Pattern[str]:
            return re.compile(pattern, re.IGNORECASE)

        pros, cons = either("pros_headings"), either("cons_headings")
        article = rf"(?:(?:{either('articles')}) )?"
        name = rf"{article}(?:(?P<pros>{pros})|(?P<cons>{cons}))"
        self._max_sentences = max_sentences
        self._fold = language.fold
        self._with_colon = compiled(rf"{_NOT_AFTER_LETTER}{name}[ *]{{0,3}}[:：]")
        self._bare = compiled(rf"\W{{0,9}}{name}(?:[\s*=_\]】]*$|\s?[-–—]+\s|\s?--|[\]】])")
        self._ending = compiled(rf"\W{{0,9}}(?:{either('list_endings')})(?![A-Za-z])")
        self._contrast = compiled(rf"(?:{either('contrasts')})(?![A-Za-z])")
        self._empty = compiled(rf"\W*(?:{either('empty_lists')})(?![A-Za-z])")
        self._joined = compiled(rf"(?:{pros}|{cons}) ?(?:{either('heading_joiners')}) ?{article}$")
        self._unambiguous = {name.lower() for name in language.words("headings")}

    def read(self, sentences: Sequence[Sentence]) -> list[list[_Item]]:
        """The listed parts of each sentence of a review."""
        items: list[list[_Item]] = [[] for _ in sentences]
        headings = [heading for sentence in sentences for heading in self._headings(sentence)]
        if len({heading.polarity for heading in headings} - {None}) < 2:
            headings = [heading for heading in headings if heading.certain]
        for heading, following in zip(headings, [*headings[1:], None], strict=False):
            for index, item in self._follow(sentences, heading, following):
                items[index].append(item)
        return items

    def _headings(self, sentence: Sentence) -> Iterator[_Heading]:
        text = self._fold(sentence.text)
        has_colon = ":" in text or "：" in text
        matches = list(self._with_colon.finditer(text)) if has_colon else []
        if not matches and (bare := self._bare.match(text)):
            matches = [bare]
        for match in matches:
            start = sentence.start + match.start()
            before = sentence.review_text[max(start - 40, 0) : start]
            polarity: Polarity | None = Polarity.POSITIVE if match["pros"] else Polarity.NEGATIVE
            if self._joined.search(before):
                polarity = None
            # Within a sentence, "it is not all good:" is no heading.
            within = bool(_WORD.search(text, max(match.start() - 3, 0), match.start()))
            if within and match[0].islower() and match[0].strip(" :：") not in self._unambiguous:
                continue
            certain = match.re is self._with_colon
            yield _Heading(sentence.index, match.start(), match.end(), polarity, certain)

    def _follow(
        self, sentences: Sequence[Sentence], heading: _Heading, following: _Heading | None
    ) -> Iterator[tuple[int, _Item]]:
        """The parts of sentences from a heading to the end of its list."""
        if heading.polarity is None:
            return
        limit = self._max_sentences * (_CLOSED_LIST_FACTOR if following else 1)
        last = following.sentence if following else len(sentences) - 1
        listed = unmarked = 0
        inline = bulleted = False
        for index in range(heading.sentence, last + 1):
            sentence = sentences[index]
            text = self._fold(sentence.text)
            start = heading.end if index == heading.sentence else 0
            end = following.start if following and index == last else len(text)
            if not _WORD.search(text, start, end):
                continue
            if not listed and self._empty.match(text, start, end):
                return
            bullet = bool(_BULLET.match(text[start:end].lstrip()))
            if index == heading.sentence:
                inline = True
            elif self._ending.match(text) or (not bulleted and self._contrast.match(text)):
                return
            elif listed and not bullet:
                gap = sentence.review_text[sentences[index - 1].end : sentence.start]
                breaks = len(_LINE_BREAK.findall(gap))
                if breaks > 1 or (breaks and not following and (inline or bulleted)):
                    return
            unmarked = 1 if bullet else unmarked + 1
            if unmarked > limit:
                return
            bulleted |= bullet
            listed += 1
            yield index, _Item(start, end, heading.polarity)
