"""Finding sentences in text as people type it into a review form.

Rules do this before the parser runs, because a parser trained on edited prose misses lost line
breaks and lists, and because a sentence parsed alone is parsed the same way everywhere.
"""

import itertools
import re
from collections.abc import Iterator

from opinionkit.text.cleaning import TAG
from opinionkit.text.language import Language

MAX_SENTENCE_LENGTH = 600
"""Text that runs on for more characters is cut at a comma or a space."""

_WRAPPED_LINE_LENGTHS = range(55, 101)
_CLOSER = r"""(?:["')\]”’」』）]|&#34;|&quot;)"""
_GOES_ON = re.compile("(?<=[」』）])(?:と(?![てにこくり])|って|など|[のをがはも])")
"""A Japanese particle after a bracket carries the sentence on."""
_FACES = re.compile(
    r"(?: ?(?:[:;=]-?[()DP](?!\w)|[\u2600-\u27bf\ufe0f\u200d\U0001f300-\U0001faff]))+"
)
_LAST_WORD = re.compile(r"(?<![\w.'’])[\w.'’]*\Z")
_NEXT_WORD = re.compile(r"(?P<space>\s{0,80})(?P<word>\w{0,40})")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S*[\w/]|@\w[\w.-]*\w")
_SUFFIX = re.compile(
    r"com|net|org|edu|gov|co|uk|ca|de|io|exe|dll|pdf|txt|docx?|jpe?g|png|avi|mov|mp\d|html?|zip|js",
    re.IGNORECASE,
)
_LINE_BREAK = re.compile(r"[\r\n\u2028\u2029]\s*")
_BULLET = re.compile(r"[-*+•]|\(?\d{1,2}[.)]")
_LIST_NUMBER = re.compile(r"(?:\A|[\n.!?:])[ \t]*\(?\d{1,2}\Z")
_CONTENT = re.compile(r"\S(?:.*\S)?", re.DOTALL)
_WORD = re.compile(r"[^\W_]")
_PAUSES = (("; ", ", ", "，", "；"), (" ",))


class Splitter:
    """Splits text of one language."""

    WORD_LISTS = ("abbreviations", "final_abbreviations", "headings")

    def __init__(self, language: Language) -> None:
        self._abbreviations, self._final_abbreviations, names = map(language.words, self.WORD_LISTS)
        self._full_stops = "。！？" + language.stops
        self._stop = re.compile(rf"(?P<marks>[.!?…{re.escape(self._full_stops)}]+){_CLOSER}*")
        headings = "|".join(map(re.escape, sorted(names))) or "(?!)"
        # A change of case marks a lost line break: "cheapCons: loud".
        self._heading = re.compile(rf"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?i:{headings}) ?[:：]")

    def split(self, text: str) -> list[tuple[int, int]]:
        """The start and end of each sentence."""
        text = TAG.sub(_blank, text) if "<" in text else text
        cuts = {0, len(text), *self._stops(text), *_line_ends(text), *self._headings(text)}
        spans: list[tuple[int, int]] = []
        for start, end in itertools.pairwise(sorted(cuts)):
            if not (content := _CONTENT.search(text, start, end)):
                continue
            if spans and not _WORD.search(content[0]):
                # A face or stray marks belong to the sentence that they follow.
                spans[-1] = spans[-1][0], content.end()
            else:
                spans.append(content.span())
        return [piece for span in spans for piece in _shorten(text, *span)]

    def _headings(self, text: str) -> Iterator[int]:
        if ":" in text or "：" in text:
            yield from (heading.start() for heading in self._heading.finditer(text))

    def _stops(self, text: str) -> Iterator[int]:
        masked = _ADDRESS.sub(lambda address: "x" * len(address[0]), text)
        for stop in self._stop.finditer(masked):
            if self._ends_sentence(masked, stop):
                yield (_FACES.match(masked, stop.end()) or stop).end()

    def _ends_sentence(self, text: str, stop: re.Match[str]) -> bool:
        marks = stop["marks"]
        if _GOES_ON.match(text, stop.end()):
            return False
        if marks[-1] in self._full_stops:
            return True
        following = _NEXT_WORD.match(text, (_FACES.match(text, stop.end()) or stop).end())
        assert following
        spaced, word = bool(following["space"]), following["word"]
        if not spaced and not word[:1].isalpha():
            return False
        if marks.endswith(("..", "…")):
            return word[:1].isupper()
        if "!" in marks or "?" in marks:
            return marks == stop[0] or not word[:1].islower()
        before = text[max(stop.start() - 30, 0) : stop.start()]
        last = _LAST_WORD.search(before)
        assert last
        previous = last[0]
        if previous.lower() in self._abbreviations:
            return False
        if len(previous) == 1 and previous.isupper() and previous != "I":
            return False
        if _INITIALS.fullmatch(previous):
            return False
        if previous.lower() in self._final_abbreviations:
            return word[:1].isupper()
        if _LIST_NUMBER.search(before):
            return False
        if spaced:
            return True
        if _SUFFIX.fullmatch(word) or (len(previous) == 1 and previous.isalpha()):
            return False
        return len(word) > 1 or word in "IAi"


def _blank(tag: re.Match[str]) -> str:
    return ("\n" if tag["line_break"] else " ") * len(tag[0])


def _line_ends(text: str) -> Iterator[int]:
    """Every line break, except those of text wrapped at a fixed width."""
    line_start = 0
    for gap in _LINE_BREAK.finditer(text):
        wrapped = (
            gap[0] in ("\n", "\r\n")
            and gap.start() - line_start in _WRAPPED_LINE_LENGTHS
            and not _BULLET.match(text, gap.end())
        )
        if not wrapped:
            yield gap.start()
        line_start = gap.end()


def _shorten(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while start < end:
        cut = end
        if end - start > MAX_SENTENCE_LENGTH:
            earliest, latest = start + MAX_SENTENCE_LENGTH // 3, start + MAX_SENTENCE_LENGTH
            pauses = (max(text.rfind(mark, earliest, latest) for mark in kind) for kind in _PAUSES)
            cut = next((pause + 1 for pause in pauses if pause >= 0), latest)
        if content := _CONTENT.search(text, start, cut):
            yield content.span()
        start = cut
