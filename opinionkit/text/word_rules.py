"""A pipeline's rules for parts of speech and lemmas, run once for each distinct word.

Run on every token, they would take a third of the time of a parse.
"""

from functools import lru_cache
from typing import Any, NamedTuple

from spacy.language import Language as Nlp
from spacy.lookups import Lookups
from spacy.matcher import Matcher
from spacy.tokens import Doc

RULE_PIPES = ["attribute_ruler", "lemmatizer"]
_WORD_ATTRIBUTES = frozenset({"ORTH", "TEXT", "LOWER", "NORM", "IS_SPACE", "TAG", "DEP"})
_COLUMNS: list[int | str] = ["ORTH", "NORM", "TAG", "DEP"]
"""All that a rule on `_WORD_ATTRIBUTES` can see."""


class Analysis(NamedTuple):
    norm: str
    lemma: str
    pos: str
    tag: str
    dep: str


def analyses_of(doc: Doc) -> list[Analysis]:
    return [
        Analysis(norm := it.norm_.lower(), it.lemma_.lower() or norm, it.pos_, it.tag_, it.dep_)
        for it in doc
    ]


class WordRules:
    """Calls the pipeline's own components, and remembers what they say of a word alone."""

    @staticmethod
    def suit(nlp: Nlp) -> bool:
        standard = [(name, name) for name in ("tok2vec", "tagger", "parser", *RULE_PIPES)]
        return nlp.lang == "en" and list(nlp.pipe_factories.items()) == standard

    def __init__(self, nlp: Nlp) -> None:
        self._vocab = nlp.vocab
        ruler: Any = nlp.get_pipe("attribute_ruler")
        self._ruler = ruler
        self._lemmatizer = _with_quick_index(nlp)
        patterns = (pattern for rule in ruler.patterns for pattern in rule["patterns"])
        self._needs_context = Matcher(nlp.vocab, validate=False)
        self._needs_context.add(
            "context", [it for it in patterns if len(it) > 1 or it[0].keys() - _WORD_ATTRIBUTES]
        )
        self._remembered = lru_cache(maxsize=100_000)(self._on_word)

    def apply(self, doc: Doc) -> list[Analysis]:
        if self._needs_context(doc, allow_missing=True):
            return self._on_doc(doc)
        return [self._remembered(*row) for row in doc.to_array(_COLUMNS).tolist()]

    def _on_doc(self, doc: Doc) -> list[Analysis]:
        return analyses_of(self._lemmatizer(self._ruler(doc)))

    def _on_word(self, orth: int, norm: int, tag: int, dep: int) -> Analysis:
        strings = self._vocab.strings
        doc = Doc(self._vocab, [strings[orth]])
        token: Any = doc[0]
        token.norm_, token.tag, token.dep = strings[norm], tag, dep
        return self._on_doc(doc)[0]


def _with_quick_index(nlp: Nlp) -> Any:
    """A lemmatizer like the pipeline's, given its 55,000 known lemmas as sets and not as lists."""
    own: Any = nlp.get_pipe("lemmatizer")
    lookups = Lookups()
    for name in own.lookups.tables:
        table = own.lookups.get_table(name)
        as_sets = name == "lemma_index" and {pos: frozenset(it) for pos, it in table.items()}
        lookups.add_table(name, as_sets or table)
    config = {"mode": own.mode, "overwrite": own.overwrite}
    lemmatizer: Any = nlp.create_pipe("lemmatizer", config=config)
    lemmatizer.initialize(lookups=lookups)
    return lemmatizer
