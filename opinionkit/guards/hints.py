"""Advice for the slips that newcomers make, above all those who know spaCy."""

import difflib
from dataclasses import FrozenInstanceError

from opinionkit.analysis.text import Review, Sentence, Token
from opinionkit.interfaces.plugin import Plugin

_READ_ONLY = "What a plugin is given is shared with the others and read-only. Work on a copy."
_FROM_SPACY = {
    "lower": "token.norm",
    "orth": "token.text",
    "idx": "token.start",
    "children": "sentence.children(token)",
    "is_punct": 'token.pos == "PUNCT"',
    "like_num": 'token.pos == "NUM"',
    "is_alpha": "token.text.isalpha()",
    "is_digit": "token.text.isdigit()",
    "is_upper": "token.text.isupper()",
    "nbor": "sentence[token.i + 1]",
}


def hint(error: BaseException, line: str) -> str:
    """What to write instead, where the error and the plugin's line show what was meant."""
    message = str(error)
    if isinstance(error, FrozenInstanceError) or any(
        words in message for words in ("can't set attribute", "is read-only")
    ):
        return _READ_ONLY
    if isinstance(error, TypeError) and "Sentence" in message and "str" in message:
        return "A sentence is a sequence of tokens. Its text is sentence.text."
    if isinstance(error, TypeError) and "Phrase.__init__() takes" in message:
        return "Name all but the span, as in Phrase(token, rating=1.5)."
    if isinstance(error, KeyError) and "self.experts[" in line:
        return f"To use another expert, declare it: def requires(self): return [{message}]"
    if isinstance(error, AttributeError) and error.name:
        return _missing_attribute(error.obj, error.name)
    return ""


def _missing_attribute(owner: object, name: str) -> str:
    bare = name.rstrip("_")
    if isinstance(owner, Token):
        close = [f"token.{it}" for it in difflib.get_close_matches(bare, Token._fields, n=1)]
        meant = _FROM_SPACY.get(bare) or next(iter(close), "")
        fields = f"A token is not spaCy's, and has: {', '.join(Token._fields)}."
        return f"Write {meant}. {fields}" if meant else fields
    if isinstance(owner, int) and bare in Token._fields:
        return "token.head is a position. The head itself is sentence[token.head]."
    if isinstance(owner, Sentence | Review) and hasattr(str, name):
        noun = type(owner).__name__.lower()
        return f"A {noun} is not a string. Write {noun}.text.{name}."
    if isinstance(owner, Sentence) and name in ("rating", "stars", "polarity", "label"):
        return "A sentence carries no stars. An expert sees them in fit, as review.rating."
    if isinstance(owner, Review) and hasattr(Sentence, name):
        return "A corpus yields reviews. Loop over review.sentences, or corpus.sentences()."
    if isinstance(owner, Sentence | Review):
        public = (it for it in dir(owner) if not it.startswith("_"))
        return f"A {type(owner).__name__.lower()} has: {', '.join(public)}."
    if isinstance(owner, tuple) and name == "text":
        return 'A slice is a tuple of tokens. Write " ".join(token.text for token in tokens).'
    if isinstance(owner, Plugin) and name in owner.Options.model_fields:
        return f"It is an option. Write self.options.{name}."
    if isinstance(owner, Plugin) and hasattr(owner, "fit"):
        return f"If fit sets self.{name}, return it from state and set it again in restore."
    return ""
