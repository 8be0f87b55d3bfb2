"""Lining up several annotators' copies of the same documents."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import replace
from os.path import commonprefix

from opinionkit_corpora.errors import CorpusError, excerpt
from opinionkit_corpora.records import Document, Polarity, SentenceSpan

Annotations = Mapping[str, Iterable[Document]]
"""Each annotator's documents, by name; or one corpus whose sentences have assessments."""


class Copy:
    """One annotator's document. Copies may differ in layout, so places ignore white space."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.offsets = [index for index, letter in enumerate(document.text) if not letter.isspace()]
        self.letters = "".join(document.text.split())

    def place(self, offset: int) -> int:
        """Count the characters before `offset` that are not white space."""
        return bisect_left(self.offsets, offset)


def aligned(annotations: Annotations) -> tuple[list[str], list[list[Copy]]]:
    """Return the annotators, and every document's copies. Refuse at the first difference."""
    corpora = {name: list(documents) for name, documents in annotations.items()}
    if len(corpora) == 1:
        corpora = _by_assessor(*corpora.values())
    if len(corpora) < 2:
        raise CorpusError(
            "Agreement needs two annotators or more. Give a file or a folder for each, "
            "or one table of assessors."
        )
    (first_name, first), *others = corpora.items()
    columns = [[Copy(document) for document in first]]
    for name, documents in others:
        columns.append([Copy(document) for document in _in_order_of(first, documents)])
        for expected, found in zip(columns[0], columns[-1], strict=False):
            _compare(first_name, expected, name, found)
        if len(documents) != len(first):
            extra = max(first, documents, key=len)[min(len(first), len(documents))]
            raise CorpusError(
                f"{first_name} has {len(first)} documents and {name} has {len(documents)}: "
                f"{excerpt(extra.id)} is in only one. Give every annotator the same documents."
            )
    return list(corpora), [list(copies) for copies in zip(*columns, strict=True)]


def _in_order_of(model: list[Document], documents: list[Document]) -> list[Document]:
    by_id = {document.id: document for document in documents}
    if len(by_id) == len(documents) == len(model) and by_id.keys() == {d.id for d in model}:
        return [by_id[document.id] for document in model]
    return documents


def _compare(first_name: str, first: Copy, name: str, other: Copy) -> None:
    if first.letters == other.letters:
        return
    place = len(commonprefix([first.letters, other.letters]))  # noqa: RUF071 (texts, not paths)

    def around(copy: Copy) -> str:
        text = copy.document.text
        offset = copy.offsets[place] if place < len(copy.offsets) else len(text)
        quoted = excerpt(text[max(0, offset - 20) : offset + 30])
        return f"document {excerpt(copy.document.id)}, character {offset + 1}: {quoted}"

    raise CorpusError(
        f"The texts differ. {first_name}, {around(first)}; {name}, {around(other)}. "
        "Annotators may add tags and white space, and change nothing else."
    )


def _by_assessor(documents: list[Document]) -> dict[str, list[Document]]:
    sentences = (sentence for document in documents for sentence in document.sentences or ())
    names = dict.fromkeys(vote.assessor for span in sentences for vote in span.assessments)
    return {name: [_as_seen_by(name, document) for document in documents] for name in names}


def _as_seen_by(name: str, document: Document) -> Document:
    def seen(sentence: SentenceSpan) -> SentenceSpan:
        votes = (v for v in sentence.assessments if v.assessor == name and v.opinionated)
        return replace(sentence, polarity=next((v.polarity or Polarity.OTHER for v in votes), None))

    return replace(document, sentences=tuple(map(seen, document.sentences or ())))
