"""Running a loaded spaCy pipeline, in less time than `nlp.pipe` takes."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from spacy.attrs import ORTH  # type: ignore[import-not-found]
from spacy.language import Language as Nlp
from spacy.matcher import Matcher
from spacy.tokens import Doc
from spacy.tokens import Token as SpacyToken
from thinc.api import NumpyOps
from threadpoolctl import ThreadpoolController

from opinionkit.text.needs import Needs

_BATCH = 128
_RULE_PIPES = ["attribute_ruler", "lemmatizer"]
_WORD_ATTRIBUTES = frozenset({"ORTH", "TEXT", "LOWER", "NORM", "IS_SPACE", "TAG", "DEP"})
_COLUMNS: list[int | str] = ["ORTH", "NORM", "TAG", "DEP"]
"""All that a rule on `_WORD_ATTRIBUTES` can see."""


class Analysis(NamedTuple):
    norm: str
    lemma: str
    pos: str
    tag: str
    dep: str


class Annotator:
    """Gives the same analyses as `nlp.pipe`."""

    def __init__(self, nlp: Nlp) -> None:
        self.nlp = nlp
        # spaCy's own BLAS falls back to plain C on processors that it does not know, and then takes
        # twice as long as NumPy's for the same parse.
        ops = NumpyOps(use_blis=False)
        for _, component in nlp.pipeline:
            if model := getattr(component, "model", None):
                for layer in model.walk():
                    layer.ops = ops
        _split_shouted_negations(nlp)
        self._blas = ThreadpoolController()
        self._context_rules = _context_rules(nlp)
        if self._context_rules is not None:
            _index_lemmas(nlp.get_pipe("lemmatizer"))
        self._word_analysis = lru_cache(maxsize=100_000)(self._analyse_word)

    def annotate(
        self, texts: Iterable[str], needs: Needs = "parse"
    ) -> Iterator[tuple[Doc, list[Analysis]]]:
        """Each text's tokens and tree, and the analysis of each token."""
        context_rules = None if needs == "tokens" else self._context_rules
        held_back = [] if context_rules is None else _RULE_PIPES
        held_back = {"tokens": self.nlp.pipe_names, "tags": ["parser", *held_back]}.get(
            needs, held_back
        )
        # The order of a sum depends on the number of threads, and a parse must not.
        with self._blas.limit(limits=1):
            docs = list(self.nlp.pipe(texts, batch_size=_BATCH, disable=held_back))
        for doc in docs:
            if context_rules is None:
                yield doc, list(map(_analysis, doc))
            elif context_rules(doc, allow_missing=True):
                yield doc, list(map(_analysis, self._apply_rules(doc)))
            else:
                yield doc, [self._word_analysis(*row) for row in doc.to_array(_COLUMNS).tolist()]

    def _analyse_word(self, orth: int, norm: int, tag: int, dep: int) -> Analysis:
        strings = self.nlp.vocab.strings
        doc = Doc(self.nlp.vocab, [strings[orth]])
        token: Any = doc[0]
        token.norm_, token.tag, token.dep = strings[norm], tag, dep
        return _analysis(self._apply_rules(doc)[0])

    def _apply_rules(self, doc: Doc) -> Doc:
        for name in _RULE_PIPES:
            doc = self.nlp.get_pipe(name)(doc)
        return doc


def _split_shouted_negations(nlp: Nlp) -> None:
    """spaCy splits "don't" and "Don't", but leaves "DON'T" whole, which hides its negator."""
    if nlp.lang != "en":
        return
    tokenizer: Any = nlp.tokenizer
    for word, pieces in list(tokenizer.rules.items()):
        if word.islower() and word.endswith(("n't", "nt")):
            shouted = [piece | {ORTH: piece[ORTH].upper()} for piece in pieces]
            tokenizer.add_special_case(word.upper(), shouted)


def _context_rules(nlp: Nlp) -> Matcher | None:
    """The rules that look beyond one word, or None if the pipeline is not known to allow this.

    Where none of them matches, the rules treat a word alike in every sentence, and their result
    can be remembered. They would take a third of the time otherwise.
    """
    if nlp.lang != "en" or nlp.pipe_names != ["tok2vec", "tagger", "parser", *_RULE_PIPES]:
        return None
    ruler: Any = nlp.get_pipe("attribute_ruler")
    patterns = [pattern for rule in ruler.patterns for pattern in rule["patterns"]]
    matcher = Matcher(nlp.vocab, validate=False)
    matcher.add("context", [p for p in patterns if len(p) > 1 or p[0].keys() - _WORD_ATTRIBUTES])
    return matcher


def _index_lemmas(lemmatizer: Any) -> None:
    """The lemmatizer searches lists of up to 55,000 known lemmas; sets do as well."""
    known = lemmatizer.lookups.get_table("lemma_index", {})
    for pos in list(known):
        known[pos] = frozenset(known[pos])


def _analysis(token: SpacyToken) -> Analysis:
    norm = token.norm_.lower()
    return Analysis(norm, token.lemma_.lower() or norm, token.pos_, token.tag_, token.dep_)
