"""What the annotators vote on: words, sentences and documents."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from opinionkit_corpora.agreement.alignment import Copy
from opinionkit_corpora.errors import CorpusError
from opinionkit_corpora.ku.sentences import split_sentences, tagged, with_tagged_polarity
from opinionkit_corpora.records import OpinionTag, Polarity

NO_OPINION = "non-opinionated"
CLASS_OF_POLARITY = {
    Polarity.POSITIVE: "positive",
    Polarity.OTHER: "neutral",
    Polarity.NEGATIVE: "negative",
    None: NO_OPINION,
}
_WORD_CHARACTER = re.compile(r"\w")
_Vote = TypeVar("_Vote")


class Item(NamedTuple):
    """A stretch of text, in places that ignore white space, with each annotator's class."""

    start: int
    end: int
    votes: tuple[str, ...]


class _Marked(NamedTuple):
    start: int
    end: int
    polarity: Polarity | None


def majority(votes: Sequence[_Vote], *, strict: bool = False) -> _Vote | None:
    """Return the vote that is cast more often than any other, or by everyone if `strict`."""
    (winner, count), *rest = Counter(votes).most_common(2)
    return None if rest and (strict or rest[0][1] == count) else winner


def items_by_level(documents: list[list[Copy]]) -> dict[str, list[list[Item]]]:
    """Return each document's items, at each level at which anyone marks an opinion."""
    finders = {"word": _words, "sentence": _pieces, "document": _whole}
    levels = {}
    for level, find in finders.items():
        items = [list(find(copies)) for copies in documents]
        if any(vote != NO_OPINION for found in items for item in found for vote in item.votes):
            levels[level] = items
    if not levels:
        raise CorpusError("No annotator marks any opinion. Give files with tags or polarities.")
    return levels


def _words(copies: list[Copy]) -> Iterator[Item]:
    """Yield each stretch that anyone tags as a keyword. Keywords that overlap are one item."""
    keywords = sorted(
        (copy.place(span.start), copy.place(span.end), number, CLASS_OF_POLARITY[span.polarity])
        for number, copy in enumerate(copies)
        for span in tagged(copy.document.opinions, OpinionTag.KEYWORD)
        if copy.place(span.start) < copy.place(span.end)
    )
    groups: list[list[tuple[int, int, int, str]]] = []
    reach = 0
    for keyword in keywords:
        if keyword[0] >= reach:
            groups.append([])
        groups[-1].append(keyword)
        reach = max(reach, keyword[1])
    for group in groups:
        votes = [NO_OPINION] * len(copies)
        for _, _, number, vote in sorted(group, key=lambda keyword: keyword[1] - keyword[0]):
            votes[number] = vote  # An annotator's longest keyword counts.
        yield Item(group[0][0], max(keyword[1] for keyword in group), tuple(votes))


def _pieces(copies: list[Copy]) -> Iterator[Item]:
    """Cut the text wherever anyone's sentence starts or ends, and yield the pieces."""
    marked = [_sentences(copy) for copy in copies]
    cuts = sorted({place for spans in marked for span in spans for place in span[:2]})
    units = {span[:2] for spans in marked for span in spans}
    previous: Item | None = None
    for start, end in pairwise(cuts):
        covering = [_covering(spans, start) for spans in marked]
        if not any(covering):
            continue
        if (start, end) in units or _WORD_CHARACTER.search(copies[0].letters, start, end):
            if previous:
                yield previous
            votes = (CLASS_OF_POLARITY[span.polarity if span else None] for span in covering)
            previous = Item(start, end, tuple(votes))
        elif previous and previous.end == start:  # A full stop that only some put inside the tag.
            previous = previous._replace(end=end)
    if previous:
        yield previous


def _whole(copies: list[Copy]) -> Iterator[Item]:
    """Yield the document itself."""
    votes = tuple(CLASS_OF_POLARITY[copy.document.polarity] for copy in copies)
    yield Item(0, len(copies[0].letters), votes)


def _sentences(copy: Copy) -> list[_Marked]:
    document = copy.document
    sentences = document.sentences
    if sentences is None:
        sentences = tuple(split_sentences(document.text, 0, len(document.text)))
    if document.opinions:  # Only the tags tell a neutral sentence from one with no opinion.
        sentences = tuple(with_tagged_polarity(sentences, document.opinions))
    spans = (_Marked(copy.place(s.start), copy.place(s.end), s.polarity) for s in sentences)
    return [span for span in spans if span.start < span.end]


def _covering(spans: list[_Marked], place: int) -> _Marked | None:
    index = bisect_right(spans, place, key=lambda span: span.start) - 1
    return spans[index] if index >= 0 and place < spans[index].end else None
