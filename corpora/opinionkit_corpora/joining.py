"""Labelling documents with their topics and judgements."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from opinionkit_corpora.errors import CorpusError, excerpt
from opinionkit_corpora.records import Document, Judgement, Polarity, Topic
from opinionkit_corpora.report import log

_OPINION_GRADES = {1: Polarity.OTHER, 2: Polarity.NEGATIVE, 3: Polarity.OTHER, 4: Polarity.POSITIVE}


@dataclass(slots=True)
class _Verdict:
    """All that is judged of one document for one topic."""

    grade: int | None = None
    relevant: set[str] = field(default_factory=set)
    novel: set[str] = field(default_factory=set)


def joined(
    documents: Iterable[Document],
    topics: Iterable[Topic],
    judgements: Iterable[Judgement],
    novel: Iterable[Judgement],
    grades: str | None,
) -> Iterator[Document]:
    """Yield a document once for each topic that it is judged for. Only the labels are held."""
    titles = {_unpadded(topic.id): topic.title for topic in topics}
    verdicts, has_novel = _verdicts(judgements, novel)
    unknown = {t for topics in verdicts.values() for t in topics if _unpadded(t) not in titles}
    if titles and unknown:
        log.warning("Judged topics that the topic files lack: %d, such as %s", *_sample(unknown))
    found: set[str] = set()
    unjudged = 0
    for document in documents:
        if not verdicts:
            if document.topic is None:
                raise CorpusError("Topics are joined through judgements. Give --judgements too.")
            yield replace(document, query=titles.get(_unpadded(document.topic)))
        elif document.id not in verdicts:
            unjudged += 1
        else:
            found.add(document.id)
            for topic, verdict in verdicts[document.id].items():
                labelled = replace(document, topic=topic, query=titles.get(_unpadded(topic)))
                yield _labelled(labelled, verdict, grades, has_novel)
    if verdicts and not found:
        raise CorpusError(
            f"None of the {unjudged:,} documents is judged: the judgements are for ids such as "
            f"{excerpt(min(verdicts))}. Check that they belong to this collection."
        )
    if unjudged:
        log.warning("Documents left out because they have no judgement: %d", unjudged)
    if missing := verdicts.keys() - found:
        log.warning("Judged documents that the input lacks: %d, such as %s", *_sample(missing))


def _verdicts(
    judgements: Iterable[Judgement], novel: Iterable[Judgement]
) -> tuple[dict[str, dict[str, _Verdict]], bool]:
    verdicts: dict[str, dict[str, _Verdict]] = defaultdict(lambda: defaultdict(_Verdict))
    for judgement in judgements:
        verdict = verdicts[judgement.document][judgement.topic]
        if judgement.sentence is not None:
            verdict.relevant.add(_unpadded(judgement.sentence))
        elif verdict.grade in (None, judgement.grade):
            verdict.grade = judgement.grade
        else:
            raise CorpusError(
                f"Document {excerpt(judgement.document)} has the grades {verdict.grade} and "
                f"{judgement.grade} for topic {excerpt(judgement.topic)}. Keep one of them."
            )
    has_novel = False
    for judgement in novel:
        if judgement.sentence is None:
            raise CorpusError("--novel takes the novelty track's lines of 'topic docno:sentence'.")
        verdicts[judgement.document][judgement.topic].novel.add(_unpadded(judgement.sentence))
        has_novel = True
    return verdicts, has_novel


def _labelled(
    document: Document, verdict: _Verdict, grades: str | None, has_novel: bool
) -> Document:
    if verdict.grade is not None:
        document = replace(document, grade=verdict.grade)
        if grades == "opinion" or (grades is None and document.id.startswith(("BLOG06", "BLOG08"))):
            document = replace(document, polarity=_OPINION_GRADES.get(verdict.grade))
    relevant = verdict.relevant | verdict.novel  # A new sentence is a relevant one.
    if not relevant:
        return document
    sentences = document.sentences or ()
    numbers = [_unpadded(sentence.id or "") for sentence in sentences]
    if absent := relevant.difference(numbers):
        raise CorpusError(
            f"Sentence {min(absent)} of document {excerpt(document.id)} is judged but not there. "
            "Read the novelty track's own copy of the documents, with <s> tags."
        )
    labelled = (
        replace(span, relevant=n in relevant, novel=n in verdict.novel if has_novel else None)
        for span, n in zip(sentences, numbers, strict=True)
    )
    return replace(document, sentences=tuple(labelled))


def _unpadded(number: str) -> str:
    """Topic 051 of the topic file is topic 51 of the qrels."""
    return number.lstrip("0") or number[:1]


def _sample(names: set[str]) -> tuple[int, str]:
    return len(names), excerpt(min(names))
