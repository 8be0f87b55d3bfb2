"""Reading from a sentence's parse which things it speaks of, and what it says of them."""

from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from opinionkit.answers.aspects.stance import Side, Stances
from opinionkit.answers.aspects.vocabulary import Vocabulary
from opinionkit.text.language import Language
from opinionkit.text.sentence import Review, Token

_NOUNS = frozenset({"NOUN", "PROPN"})
_NO_PREFIXES = frozenset({"ADP", "AUX", "CCONJ", "DET", "PRON"})
_MAX_COMPOUND = 3
_MAX_CONJUNCTS = 5
_POSSESSED = 1 / 3
"""People say "my tablet", but now and then "my battery" too."""
_FAILURE = -1.0
"""The tone of what fails to happen: "does not work"."""


class Role(IntEnum):
    """How directly a sentence speaks of a thing."""

    ASIDE = 0
    OBJECT = 1
    SUBJECT = 2
    TARGET = 3
    """An opinion word or a predicate adjective bears on it."""


class Term(NamedTuple):
    lemmas: tuple[str, ...]
    """For a cue, the name of the aspect that it implies."""
    forms: tuple[str, ...]
    """As typed, from each of the lemmas to the end of the compound. A cue has none."""


class Said(NamedTuple):
    """The word that is said of a thing."""

    text: str
    """With its negator."""
    tone: float
    asserted: bool
    """False in a question, a wish or the like."""


_NOTHING = Said("", 0.0, False)


class Candidate(NamedTuple):
    """A noun or compound, or a cue word such as "slow", which may turn out to be an aspect."""

    sentence: int
    """Counted from the first of the reviews that were read together."""
    term: Term
    span: tuple[int, int]
    role: Role
    said: Said
    side: Side
    wholeness: float = 0.0
    """How much it is spoken of as a purchase is: 1 for "this tablet" or "bought a tablet"."""
    owner: int = 0
    """For a cue, where the noun that it is said of ends, or 0 if it is said of "it"."""


class CandidateFinder:
    def __init__(self, language: Language, word_ratings: Mapping[str, float]) -> None:
        self._stances = Stances(language, word_ratings)
        self._vocabulary = Vocabulary(language)
        self._space = " " if language.spaced else ""
        words = language.words
        self._subjects, self._objects = words("subject_labels"), words("object_labels")
        self._modifiers, self._predicates = words("modifier_labels"), words("predicate_labels")
        self._compounds, self._conjuncts = words("compound_labels"), words("conjunct_labels")
        self._obliques, self._complements = words("oblique_labels"), words("complement_labels")
        self._adverbs, self._attributes = words("adverb_labels"), words("aspect_attribute_nouns")
        self._determiners, self._pronouns = words("whole_determiners"), words("whole_pronouns")
        self._relatives = words("relative_tags")
        self._others = words("other_thing_modifiers")
        self._purchases, self._possessives = words("whole_verbs"), words("whole_possessives")
        self._dealings, self._links = words("maker_words"), words("target_prepositions")

    def __call__(self, reviews: Sequence[Review]) -> tuple[int, list[Candidate]]:
        """How many sentences the reviews have, and their candidates."""
        sentences = [sentence for review in reviews for sentence in review.sentences]
        return len(sentences), [
            candidate
            for number, sentence in enumerate(sentences)
            for candidate in self._candidates(number, sentence.tokens)
        ]

    def _candidates(self, number: int, tokens: Sequence[Token]) -> Iterator[Candidate]:
        children: list[list[Token]] = [[] for _ in tokens]
        for token in tokens:
            if token.head != token.i:
                children[token.head].append(token)
        sides = self._stances.sides(tokens)
        for token, side in zip(tokens, sides, strict=True):
            if token.pos in _NOUNS:
                if self._is_prefix(token, tokens) or self._is_attribute(token, children):
                    continue
                if self._is_another(token, children):
                    continue
                if not (words := self._compound(token, tokens)):
                    continue
                role, word = self._role(token, tokens, children)
                said = self._said(word, tokens, side) if word else _NOTHING
                if word and self._stances.is_negator(word):
                    said = said._replace(text=self._space.join((said.text, token.norm)))
                wholeness = self._wholeness(token, tokens, children)
                term, span = self._names(words), (words[0].start, token.end)
                yield Candidate(number, term, span, role, said, side, wholeness)
            elif token.lemma in self._vocabulary.cue_heads:
                cue = self._cue(token, tokens, children, side)
                if cue and (owner := self._owner(token, tokens, children)) is not None:
                    aspect, said, end = cue
                    term, span = Term((aspect,), ()), (token.start, end)
                    yield Candidate(number, term, span, Role.TARGET, said, side, owner=owner)

    def _cue(
        self, word: Token, tokens: Sequence[Token], children: Sequence[list[Token]], side: Side
    ) -> tuple[str, Said, int] | None:
        """The aspect that a word implies, alone or with the next ("shut off"), and their end."""
        said, cues = self._said(word, tokens, side), self._vocabulary.cues
        negated = self._stances.negator(word, tokens) is not None
        tails = [f" {child.lemma}" for child in children[word.i] if child.i == word.i + 1]
        for tail in (*tails, ""):
            last = tokens[word.i + bool(tail)]
            text = f"{said.text} {last.norm}" if tail else said.text
            if negated and (aspect := cues.get(f"! {word.lemma}{tail}")):
                return aspect, Said(text, _FAILURE, said.asserted), last.end
            if aspect := cues.get(word.lemma + tail):
                return aspect, said._replace(text=text), last.end
        return None

    def _is_prefix(self, noun: Token, tokens: Sequence[Token]) -> bool:
        return (
            noun.dep in self._compounds and noun.head > noun.i and tokens[noun.head].pos in _NOUNS
        )

    def _is_attribute(self, noun: Token, children: Sequence[list[Token]]) -> bool:
        """ "The quality of the screen" is about the screen alone."""
        return noun.lemma in self._attributes and any(
            thing.dep in self._obliques and thing.pos in _NOUNS
            for link in children[noun.i]
            for thing in children[link.i]
        )

    def _is_another(self, noun: Token, children: Sequence[list[Token]]) -> bool:
        """ "My old camera died" is no complaint about this one, nor are the cues said of it."""
        return any(child.norm in self._others for child in children[noun.i])

    def _compound(self, noun: Token, tokens: Sequence[Token]) -> list[Token]:
        if len(noun.lemma) == 1 and noun.lemma.isascii():
            return []
        words = [noun] if noun.lemma[0].isalpha() else []
        for token in reversed(tokens[max(noun.i - 2 * _MAX_COMPOUND, 0) : noun.i]):
            if token.text == "-" and words and token.end == words[0].start:
                continue
            if not words or len(words) == _MAX_COMPOUND or token.pos in _NO_PREFIXES:
                break
            joined = token.dep in self._compounds and token.head <= noun.i
            if not joined and not self._vocabulary.is_listed([token.norm, noun.lemma]):
                break
            if not token.lemma[0].isalpha():
                break
            words.insert(0, token)
        return words

    def _names(self, words: list[Token]) -> Term:
        forms = [words[-1].text.lower()]
        for word, following in zip(words[-2::-1], words[:0:-1], strict=True):
            forms.insert(0, word.text.lower() + " " * (word.end < following.start) + forms[0])
        if len(words) > 1 and words[-1].lemma in self._attributes:
            words = words[:-1]
        lemmas = (*(word.norm for word in words[:-1]), words[-1].lemma)
        return Term(lemmas, tuple(forms[: len(lemmas)]))

    def _role(
        self, noun: Token, tokens: Sequence[Token], children: Sequence[list[Token]]
    ) -> tuple[Role, Token | None]:
        """The noun's role, and the word that is said of it."""
        modifier = self._opinion_among(children[noun.i], self._modifiers)
        anchor = self._first_conjunct(noun, tokens)
        if anchor.dep in self._obliques:
            governor = tokens[tokens[anchor.head].head]
            # "Trouble with the screen" and "happy with it" judge, but "broke in the car" does not.
            if governor.pos != "VERB" and self._stances.rating(governor) and not modifier:
                if tokens[anchor.head].norm in self._links:
                    return Role.TARGET, governor
            elif governor.lemma in self._attributes:  # "the quality of the screen is poor"
                anchor = governor
                modifier = modifier or self._opinion_among(children[anchor.i], self._modifiers)
        head = tokens[anchor.head]
        if anchor.dep in self._subjects and (word := self._predicate(head, tokens, children)):
            return Role.TARGET, word
        if modifier:
            return Role.TARGET, modifier
        for child in children[noun.i]:
            if self._stances.is_negator(child):  # "no viewfinder"
                return Role.TARGET, child
        if anchor.dep in self._objects and self._stances.rating(head):
            return Role.TARGET, head
        if anchor.dep in self._objects or (
            anchor.dep in self._obliques and head.norm in self._links
        ):
            verb = head if anchor.dep in self._objects else tokens[head.head]
            if self._stances.negator(verb, tokens):  # "does not come with a charger"
                return Role.TARGET, verb
            return Role.OBJECT, None
        if anchor.dep in self._subjects or anchor is head:
            return Role.SUBJECT, None
        return Role.ASIDE, None

    def _predicate(
        self, verb: Token, tokens: Sequence[Token], children: Sequence[list[Token]]
    ) -> Token | None:
        """The word with which a clause judges its subject."""
        for child in children[verb.i]:
            if child.dep in self._predicates:
                if child.pos == "ADJ" or self._stances.rating(child):
                    return child
                if modifier := self._opinion_among(children[child.i], self._modifiers):
                    return modifier
        if verb.pos == "ADJ" or self._stances.rating(verb) or verb.lemma in self._vocabulary.cues:
            return verb
        if verb.pos == "VERB" and self._stances.negator(verb, tokens):
            return verb
        return self._opinion_among(children[verb.i], self._adverbs | self._complements)

    def _owner(
        self, cue: Token, tokens: Sequence[Token], children: Sequence[list[Token]]
    ) -> int | None:
        """What a cue is said of, as `Candidate.owner`; None if it is no judgement of a thing."""
        if cue.dep in self._modifiers:
            return tokens[cue.head].end
        if any(child.dep in self._objects for child in children[cue.i]):
            return None  # "It broke my heart."
        word = cue
        for _ in range(_MAX_CONJUNCTS):
            for child in children[word.i]:
                if child.dep in self._subjects and child.tag in self._relatives:
                    return tokens[word.head].end  # "apps that crash"
                if child.dep in self._subjects:
                    return 0 if child.norm in self._pronouns else child.end
            if word.head == word.i:
                return 0
            if not any(
                word.dep in labels
                for labels in (self._predicates, self._conjuncts, self._complements, self._adverbs)
            ):
                break
            word = tokens[word.head]
        return None

    def _wholeness(
        self, noun: Token, tokens: Sequence[Token], children: Sequence[list[Token]]
    ) -> float:
        head = tokens[noun.head].lemma
        if noun.dep in self._objects and head in self._purchases:
            return 1.0
        if noun.pos == "PROPN" and head in self._dealings:
            return 1.0
        for child in children[noun.i]:
            if child.norm in self._determiners:
                return 1.0
            if child.norm in self._possessives:
                return _POSSESSED
        return 0.0

    def _first_conjunct(self, token: Token, tokens: Sequence[Token]) -> Token:
        for _ in range(_MAX_CONJUNCTS):
            if token.dep in self._conjuncts and tokens[token.head].pos in _NOUNS:
                token = tokens[token.head]
        return token

    def _opinion_among(self, tokens: Sequence[Token], labels: frozenset[str]) -> Token | None:
        for token in tokens:
            if token.dep in labels and self._stances.rating(token):
                return token
        return None

    def _said(self, word: Token, tokens: Sequence[Token], side: Side) -> Said:
        negator = self._stances.negator(word, tokens)
        text = word.lemma if word.pos == "VERB" else word.norm
        text = self._space.join((negator.norm, word.norm)) if negator else text
        asserted = self._stances.is_asserted(word, tokens, side)
        return Said(text, self._stances.tone(word, tokens), asserted)
