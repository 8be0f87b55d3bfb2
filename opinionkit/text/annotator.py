"""Running a spaCy pipeline, as far as is needed."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import spacy
from spacy.attrs import ORTH  # type: ignore[import-not-found]
from spacy.language import Language as Nlp
from spacy.tokens import Doc
from thinc.api import use_ops
from threadpoolctl import ThreadpoolController

from opinionkit.text.needs import Needs
from opinionkit.text.word_rules import RULE_PIPES, Analysis, WordRules, analyses_of

_BATCH = 128


def load_nlp(source: str | Path) -> Nlp:
    # spaCy's own BLAS falls back to plain C on processors that it does not know, and then takes
    # twice as long as NumPy's for the same parse.
    with use_ops("numpy", use_blis=False):
        nlp = spacy.load(source, exclude=["ner", "senter"])
    if nlp.lang == "en":
        _split_shouted_negations(nlp.tokenizer)
    return nlp


def _split_shouted_negations(tokenizer: Any) -> None:
    """spaCy splits "don't" and "Don't", but leaves "DON'T" whole, which hides its negator."""
    for word, pieces in list(tokenizer.rules.items()):
        if word.islower() and word.endswith(("n't", "nt")):
            shouted = [piece | {ORTH: piece[ORTH].upper()} for piece in pieces]
            tokenizer.add_special_case(word.upper(), shouted)


class Annotator:
    """Gives the same analyses as `nlp.pipe`."""

    def __init__(self, nlp: Nlp) -> None:
        self.nlp = nlp
        self._blas = ThreadpoolController()
        self._rules = WordRules(nlp) if WordRules.suit(nlp) else None

    def annotate(
        self, texts: Iterable[str], needs: Needs = "parse"
    ) -> Iterator[tuple[Doc, list[Analysis]]]:
        """Each text's tokens and tree, and the analysis of each token."""
        skipped = {"tokens": self.nlp.pipe_names, "tags": ["parser"]}.get(needs, [])
        analyse = analyses_of
        if self._rules and needs != "tokens":
            skipped, analyse = [*skipped, *RULE_PIPES], self._rules.apply
        # The order of a sum depends on the number of threads, and a parse must not.
        with self._blas.limit(limits=1):
            docs = list(self.nlp.pipe(texts, batch_size=_BATCH, disable=skipped))
        return ((doc, analyse(doc)) for doc in docs)
