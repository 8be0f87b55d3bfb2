"""Reading from the parse what a rated word is said of, where its expert does not say."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from opinionkit.config.themes import OVERALL
from opinionkit.text.language import Language
from opinionkit.text.sentence import Sentence, Token
from opinionkit.text.vocabulary import Vocabulary

_NOUNS = frozenset({"NOUN", "PROPN"})
_MAX_COMPOUND = 3
_MAX_STEPS = 5


class Target(NamedTuple):
    term: tuple[int, int]
    """Offsets in the sentence's text: 0 and 0 if it is only implied."""
    name: str
    """In its dictionary form. It is empty if nothing tells what the opinion is about."""


class TargetFinder:
    """It judges nothing: the expert has rated the words, and understood their negation."""

    def __init__(self, language: Language) -> None:
        self._vocabulary, self._space = Vocabulary(language), " " * language.spaced
        words = language.words
        self._subjects, self._objects = words("subject_labels"), words("object_labels")
        self._modifiers, self._compounds = words("modifier_labels"), words("compound_labels")
        self._conjuncts, self._obliques = words("conjunct_labels"), words("oblique_labels")
        self._sharing_a_subject = self._conjuncts.union(
            words("predicate_labels"), words("adverb_labels"), words("complement_labels")
        )
        self._links, self._attributes = (
            words("target_prepositions"),
            words("aspect_attribute_nouns"),
        )
        self._relatives = words("relative_tags")
        self._vague, self._others = words("aspect_stop_nouns"), words("other_thing_modifiers")
        self._wholes, self._determiners = words("whole_nouns"), words("whole_determiners")

    def __call__(self, sentence: Sentence, words: Sequence[Token], negated: bool) -> list[Target]:
        """None, if the words are said of another thing, as in "my old camera died"."""
        inside = {word.i for word in words}
        word = next((it for it in words if it.head not in inside or it.head == it.i), words[-1])
        lemmas = "! " * negated + " ".join(it.lemma for it in words)
        cues = self._vocabulary.cues
        implied = cues.get(lemmas) or cues.get(word.lemma)
        noun = next(
            (it for it in self._nouns(sentence, word) if self._is_thing(sentence, it)), None
        )
        if noun is None:
            return [Target((0, 0), implied or OVERALL)]
        return [
            self._target(sentence, each, implied)
            for each in self._listed_with(sentence, noun)
            if not any(child.norm in self._others for child in sentence.children(each))
        ]

    def _is_thing(self, sentence: Sentence, word: Token) -> bool:
        if word.pos not in _NOUNS or not word.lemma[:1].isalpha():
            return False
        compound = word.i > 0 and sentence[word.i - 1].dep in self._compounds
        return word.lemma not in self._vague or (compound and word.lemma in self._attributes)

    def _nouns(self, sentence: Sentence, word: Token) -> Iterator[Token]:
        """The words that it may bear on, the likeliest first."""
        if word.dep in self._modifiers | self._compounds:
            word = sentence[word.head]
            yield word
        yield from (it for it in sentence.children(word) if it.dep in self._objects)
        if word.pos != "VERB":  # "Trouble with the screen" judges it, but "broke in the car" not.
            yield from self._linked(sentence, word)
        for _ in range(_MAX_STEPS):
            children = sentence.children(word)
            if subjects := [it for it in children if it.dep in self._subjects]:
                relative = subjects[0].tag in self._relatives  # "games that crash"
                yield from [sentence[word.head]] if relative else subjects
                return
            if word.dep not in self._sharing_a_subject:
                return
            word = sentence[word.head]

    def _linked(self, sentence: Sentence, word: Token) -> Iterator[Token]:
        for link in sentence.children(word):
            if link.norm in self._links:
                yield from (it for it in sentence.children(link) if it.dep in self._obliques)

    def _listed_with(self, sentence: Sentence, noun: Token) -> list[Token]:
        is_thing = partial(self._is_thing, sentence)
        if noun.lemma in self._attributes:  # "the quality of the screen"
            noun = next(filter(is_thing, self._linked(sentence, noun)), noun)
        nouns = [noun]
        for each in nouns:
            if len(nouns) < _MAX_STEPS and noun.dep in self._subjects | self._objects:
                following = (it for it in sentence.children(each) if it.dep in self._conjuncts)
                nouns += filter(is_thing, following)
        return nouns

    def _target(self, sentence: Sentence, noun: Token, implied: str | None) -> Target:
        first = noun.i
        while 0 < first > noun.i + 1 - _MAX_COMPOUND and sentence[first - 1].dep in self._compounds:
            first -= 1
        name = self._space.join([*(it.norm for it in sentence[first : noun.i]), noun.lemma])
        whole = noun.lemma in self._wholes or any(
            child.norm in self._determiners for child in sentence.children(noun)
        )
        if whole and implied:  # "This tablet is slow" is about speed.
            return Target((0, 0), implied)
        return Target((sentence[first].start, noun.end), OVERALL if whole else name)
