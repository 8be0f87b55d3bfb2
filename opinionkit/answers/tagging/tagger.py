"""Putting the model's ratings, the experts' words and the parse together as Ku's tags."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress
from statistics import fmean

from opinionkit.answers.tagging.nesting import TokenTag, nest
from opinionkit.answers.tagging.segments import segment_tags
from opinionkit.answers.tagging.statements import StatementFinder
from opinionkit.base.scale import polarity_of
from opinionkit.engine.model import FittedModel
from opinionkit.engine.results import SentenceResult
from opinionkit.plugin.interfaces.phrase import Phrase
from opinionkit.text.sentence import Sentence
from opinionkit_corpora import Document, OpinionSpan, OpinionTag, Polarity, SentenceSpan

_TYPES = {Polarity.POSITIVE: "POS", Polarity.OTHER: "NEU", Polarity.NEGATIVE: "NEG"}
_SENTENCE_TYPES = {Polarity.POSITIVE: "SUP", Polarity.OTHER: "NEU", Polarity.NEGATIVE: "NSP"}
_MAX_KEYWORD_LENGTH = 6


def tag_documents(model: FittedModel, documents: Sequence[Document]) -> list[Document]:
    documents = [replace(document, polarity=None, opinions=()) for document in documents]
    reading = model.read(documents, needs="parse")
    sentences, language = reading.sentences, model.parser.language
    found = [reply.phrases for reply in reading.replies.values()]
    finder, coordinators = StatementFinder(language), language.words("coordinators")

    def attitude(number: int, polarity: Polarity) -> OpinionSpan | None:
        sentence = sentences[number]
        statements = list(finder.find(sentence.tokens))
        keywords = _keywords(sentence, (it for phrases in found for it in phrases[number]))
        if not sentence.tokens or (polarity is Polarity.OTHER and not statements and not keywords):
            return None
        tags = segment_tags(sentence.tokens, statements, coordinators)
        edges = {edge for each in tags for edge in (each.start, each.end)}
        tags += [word for word in keywords if edges.isdisjoint(range(word.start + 1, word.end))]
        kind = _SENTENCE_TYPES[polarity]
        return OpinionSpan(
            OpinionTag.SENTENCE, sentence.start, sentence.end, kind, nest(tags, sentence)
        )

    scores = model.rate(reading)
    hidden, rows = scores.hidden_ratings, iter(range(len(sentences)))
    tagged = []
    for document, results in scores.by_document():
        own = [next(rows) for _ in results]
        attitudes = [attitude(row, it.polarity) for row, it in zip(own, results, strict=True)]
        tagged.append(_tagged(document, results, attitudes, hidden[own].tolist()))
    return tagged


def _keywords(sentence: Sentence, phrases: Iterable[Phrase]) -> list[TokenTag]:
    """The short phrases that experts rate. A word keeps its own polarity under negation."""
    keywords = []
    for phrase in phrases:
        tokens, span = phrase.tokens, phrase.span
        if isinstance(span, slice):
            tokens = [it for it in sentence if it.start < span.stop and it.end > span.start]
        # Pairs and lists, which have features but no rating, say nothing of a word by itself.
        rates_words = phrase.rating is not None or phrase.features is None
        if isinstance(span, Sentence) or not rates_words or not tokens:
            continue
        start, end = min(tokens).i, max(tokens).i + 1
        polarity = phrase.prior or phrase.polarity
        if polarity is None and phrase.rating is not None:
            polarity = polarity_of(phrase.rating, boundary=0.0)
        if polarity and end - start == len(tokens) <= _MAX_KEYWORD_LENGTH:
            keywords.append(TokenTag(OpinionTag.KEYWORD, start, end, _TYPES[polarity]))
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
