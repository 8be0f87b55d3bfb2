"""Sentence-level gold sets in tab-separated layouts of their own."""

import re
from collections.abc import Iterator
from itertools import dropwhile, groupby

from opinionkit_corpora.errors import BadRecordError, excerpt
from opinionkit_corpora.native import joined_sentences
from opinionkit_corpora.reader import Reader
from opinionkit_corpora.readers.delimited import delimited_cells
from opinionkit_corpora.records import Document, SentenceSpan
from opinionkit_corpora.source import Source
from opinionkit_corpora.values.ratings import RawRating, parse_polarity, parse_verdict, to_stars

_Line = tuple[int, list[str]]


class FinegrainedReader(Reader):
    """Täckström and McDonald's reviews, with a polarity for each sentence."""

    name = "finegrained"
    _OPENING = re.compile(
        r"\s*\S+[ \t]*\n\s*[^\t\n]+\t *\d[^\t\n]*\t*\n\s*(pos|neg|neu|mix|nr) *\t", re.IGNORECASE
    )

    @classmethod
    def recognises(cls, source: Source) -> bool:
        return bool(cls._OPENING.match(source.head.lstrip()))

    def read(self, source: Source) -> Iterator[Document]:
        for review in self._reviews(source):
            line = review[0][0]
            try:
                if len(review) < 3:
                    raise BadRecordError(
                        "a review needs an id, a domain with stars, and sentences."
                    )
                (_, identifier), (line, heading), *rest = review
                stars = parse_verdict(heading[-1])
                if len(identifier) != 1 or not isinstance(stars, RawRating):
                    raise BadRecordError("expected an id line, then the domain, a tab and stars.")
                rating = to_stars(stars, source.options.scale)
                sentences = []
                for line, (label, sentence) in rest:  # noqa: B007 (the handler reports `line`)
                    sentences.append((sentence, SentenceSpan(0, 0, parse_polarity(label))))
                text, spans = joined_sentences(sentences)
                yield Document(identifier[0], text, rating, topic=heading[0], sentences=spans)
            except BadRecordError as error:
                source.reject(line, str(error))

    @staticmethod
    def _reviews(source: Source) -> Iterator[list[_Line]]:
        """Start a review at each line with no tab, so that blank lines do not matter."""
        review: list[_Line] = []
        for line, cells in _tabbed_lines(source):
            if len(cells) == 1 and review:
                yield review
                review = []
            review.append((line, cells))
        if review:
            yield review


class StrengthReader(Reader):
    """Hutto and Gilbert's sentences, each with a mean rating from -4 to 4."""

    name = "strength"
    _ROW = re.compile(r"""^ *"?\d+_\d+"? *([\t;,]) *"?[-+−]?[0-4](?:[.,][\dE+-]+)?"? *\1""", re.M)

    @classmethod
    def recognises(cls, source: Source) -> bool:
        lines = [line for line in source.head.split("\n") if any(map(str.isdigit, line))]
        return len(cls._ROW.findall(source.head)) > len(lines) / 2

    def read(self, source: Source) -> Iterator[Document]:
        for review, rows in groupby(self._sentences(source), key=lambda row: row[0]):
            text, spans = joined_sentences((sentence, span) for _, sentence, span in rows)
            yield Document(review, text, sentences=spans)

    @staticmethod
    def _sentences(source: Source) -> Iterator[tuple[str, str, SentenceSpan]]:
        rows = ((line, [cell.strip() for cell in cells]) for line, cells in delimited_cells(source))
        below_titles = dropwhile(
            lambda row: not re.search(r"\d_\d|\t[-+]?\d", "\t".join(row[1][:2])), rows
        )
        for line, cells in below_titles:
            try:
                if not any(cells):
                    continue
                if len(cells) < 3 or not cells[2] or any(cells[3:]):
                    raise BadRecordError("expected three cells: an id, a rating and a sentence.")
                identifier, rating, sentence = cells[:3]
                raw = parse_verdict(rating)
                if not isinstance(raw, RawRating) or not -4 <= raw.value <= 4:
                    raise BadRecordError(f"the rating {excerpt(rating)} is not within -4 to 4.")
                span = SentenceSpan(0, 0, rating=raw.value / 2, id=identifier)
                yield identifier.rpartition("_")[0] or identifier, sentence, span
            except BadRecordError as error:
                source.reject(line, str(error))


def _tabbed_lines(source: Source) -> Iterator[_Line]:
    for line, text in source.lines(source.detected_encoding):
        if text.strip():
            yield line, [cell.strip() for cell in text.strip().split("\t", 1)]
