"""Putting the model's ratings, the experts' words and the parse together as Ku's tags."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from statistics import fmean

from opinionkit.analysis.corpus import Part, as_documents, batches
from opinionkit.analysis.foreign import watch_language
from opinionkit.analysis.text import Sentence
from opinionkit.guards.blame import blame_unsendable
from opinionkit.guards.experts import find_phrases
from opinionkit.interfaces.expert import Phrase
from opinionkit.model import Model
from opinionkit.results import SentenceResult
from opinionkit.scale import polarity_of
from opinionkit.storage.models import load
from opinionkit.tagging.marks import Mark, nest
from opinionkit.tagging.segments import segment_marks
from opinionkit.tagging.statements import StatementFinder
from opinionkit_corpora import Document, OpinionSpan, OpinionTag, Polarity, SentenceSpan

_TYPES = {Polarity.POSITIVE: "POS", Polarity.OTHER: "NEU", Polarity.NEGATIVE: "NEG"}
_SENTENCE_TYPES = {Polarity.POSITIVE: "SUP", Polarity.OTHER: "NEU", Polarity.NEGATIVE: "NSP"}
_MAX_KEYWORD_LENGTH = 6


def tag(
    texts: Iterable[str | Document] | str | Document, model: Model | None = None
) -> Iterator[Document]:
    """Yield each document with Ku's six tags as its `opinions`, by default from the general model.

    Stars are used where a document has them. Its old tags and polarities are replaced unseen, so
    that the result can be compared with them.
    """
    model = model or load()
    documents = watch_language(as_documents(texts), model._parser.language)
    with blame_unsendable(model._experts):
        for tagged in model._workers.map(partial(_tag_batch, model), batches(documents)):
            yield from tagged


def _tag_batch(model: Model, documents: Sequence[Document]) -> list[Document]:
    documents = [replace(document, polarity=None, opinions=()) for document in documents]
    part = Part(documents, model._parser.parse(documents))
    sentences = [sentence for review in part.reviews() for sentence in review.sentences]
    found = [find_phrases(name, expert, sentences) for name, expert in model._experts.items()]
    language = model._parser.language
    finder, coordinators = StatementFinder(language), language.words("coordinators")

    def attitude(number: int, polarity: Polarity) -> OpinionSpan | None:
        sentence = sentences[number]
        statements = list(finder.find(sentence.tokens))
        keywords = _keywords(phrase for phrases in found for phrase in phrases[number])
        if not sentence.tokens or (polarity is Polarity.OTHER and not statements and not keywords):
            return None
        marks = segment_marks(sentence.tokens, statements, coordinators)
        edges = {edge for mark in marks for edge in (mark.start, mark.end)}
        marks += [word for word in keywords if edges.isdisjoint(range(word.start + 1, word.end))]
        kind = _SENTENCE_TYPES[polarity]
        return OpinionSpan(
            OpinionTag.SENTENCE, sentence.start, sentence.end, kind, nest(marks, sentence)
        )

    scores = model._rate(part)
    hidden, rows = scores.hidden_ratings, iter(range(len(sentences)))
    tagged = []
    for document, results in scores.by_document():
        own = [next(rows) for _ in results]
        attitudes = [attitude(row, it.polarity) for row, it in zip(own, results, strict=True)]
        tagged.append(_tagged(document, results, attitudes, hidden[own].tolist()))
    return tagged


def _keywords(phrases: Iterable[Phrase]) -> list[Mark]:
    """The short phrases that experts rate. A word keeps its own polarity under negation."""
    keywords = []
    for phrase in phrases:
        tokens = phrase.tokens
        # Pairs and lists, which have features but no rating, say nothing of a word by itself.
        rates_words = phrase.rating is not None or phrase.features is None
        if isinstance(phrase.span, Sentence) or not rates_words:
            continue
        start, end = min(tokens).i, max(tokens).i + 1
        polarity = phrase.prior or phrase.polarity
        if polarity is None and phrase.rating is not None:
            polarity = polarity_of(phrase.rating, boundary=0.0)
        if polarity and end - start == len(tokens) <= _MAX_KEYWORD_LENGTH:
            keywords.append(Mark(OpinionTag.KEYWORD, start, end, _TYPES[polarity]))
    return keywords


def _tagged(
    document: Document,
    results: Sequence[SentenceResult],
    attitudes: Sequence[OpinionSpan | None],
    hidden: Sequence[float],
) -> Document:
    given = document.sentences or [SentenceSpan(result.start, result.end) for result in results]
    sentences = tuple(
        replace(span, polarity=it.polarity if it else None, rating=None, aspects=())
        for span, it in zip(given, attitudes, strict=True)
    )
    if not any(attitudes):
        return replace(document, sentences=sentences or None)
    # Unlike the ratings, the hidden ones hold all the weight of the stars.
    polarity = polarity_of(fmean(compress(hidden, attitudes)))
    children = tuple(filter(None, attitudes))
    whole = OpinionSpan(OpinionTag.DOCUMENT, 0, len(document.text), _TYPES[polarity], children)
    return replace(document, polarity=polarity, sentences=sentences, opinions=(whole,))
