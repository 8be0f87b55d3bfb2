"""Reading from a sentence's parse which things it speaks of, and what it says of them."""

from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from opinionkit.analysis.text import Review, Token
from opinionkit.aspects.vocabulary import Vocabulary
from opinionkit.language import Language

_NOUNS = frozenset({"NOUN", "PROPN"})
_MAX_COMPOUND = 3
_MAX_CONJUNCTS = 5
_NEGATION_REACH = 3


class Role(IntEnum):
    """How directly a sentence speaks of a thing."""

    ASIDE = 0
    OBJECT = 1
    SUBJECT = 2
    TARGET = 3
    """An opinion word or a predicate adjective bears on it."""


class Candidate(NamedTuple):
    """A noun or compound, or a cue word such as "slow", which may turn out to be an aspect."""

    sentence: int
    """Counted from the first of the reviews that were read together."""
    lemmas: tuple[str, ...]
    """For a cue, the name of the aspect that it implies."""
    forms: tuple[str, ...]
    """As typed, from each of the lemmas to the end of the compound. A cue has none."""
    start: int
    end: int
    role: Role
    said: str
    """The word that is said of it, with its negator, or nothing."""
    as_whole: bool
    """Whether it is spoken of as one speaks of a purchase: "this tablet", "bought a tablet"."""
    owner: int
    """For a cue, the `end` of the noun that it is said of, or 0 if it is said of "it"."""
    clause: int
    """Which side of the sentence's "but" it is on."""
    leaning: float
    """In a sentence with such sides, the rating of this side's words; otherwise NaN."""


class CandidateFinder:
    def __init__(self, language: Language, word_ratings: Mapping[str, float]) -> None:
        self._ratings = word_ratings
        self._vocabulary = Vocabulary(language)
        words = language.words
        self._subjects, self._objects = words("subject_labels"), words("object_labels")
        self._modifiers, self._predicates = words("modifier_labels"), words("predicate_labels")
        self._compounds, self._conjuncts = words("compound_labels"), words("conjunct_labels")
        self._obliques, self._complements = words("oblique_labels"), words("complement_labels")
        self._adverbs = words("adverb_labels")
        self._attributes, self._negators = words("aspect_attribute_nouns"), words("negators")
        self._contrasts, self._concessions = words("contrasts"), words("concessions")
        self._determiners, self._pronouns = words("whole_determiners"), words("whole_pronouns")
        self._purchases = words("whole_verbs")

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
        sides = self._sides(tokens)
        for token in tokens:
            if token.pos in _NOUNS:
                if self._is_prefix(token, tokens) or not (words := self._compound(token, tokens)):
                    continue
                role, word = self._role(token, tokens, children)
                lemmas, forms = self._names(words)
                start, owner = words[0].start, 0
                as_whole = self._as_whole(token, tokens, children)
            elif token.lemma in self._vocabulary.cues:
                if (found := self._owner(token, tokens, children)) is None:
                    continue
                role, word = Role.TARGET, token
                lemmas, forms = (self._vocabulary.cues[token.lemma],), ()
                start, owner, as_whole = token.start, found, False
            else:
                continue
            said = self._wording(word, tokens) if word else ""
            clause, leaning = sides[token.i] if sides else (0, float("nan"))
            yield Candidate(
                number,
                lemmas,
                forms,
                start,
                token.end,
                role,
                said,
                as_whole,
                owner,
                clause,
                leaning,
            )

    def _is_prefix(self, noun: Token, tokens: Sequence[Token]) -> bool:
        return (
            noun.dep in self._compounds and noun.head > noun.i and tokens[noun.head].pos in _NOUNS
        )

    def _compound(self, noun: Token, tokens: Sequence[Token]) -> list[Token]:
        if len(noun.lemma) == 1 and noun.lemma.isascii():
            return []
        words = [noun] if noun.lemma[0].isalpha() else []
        for token in reversed(tokens[max(noun.i - 2 * _MAX_COMPOUND, 0) : noun.i]):
            if token.text == "-" and words and token.end == words[0].start:
                continue
            listed = self._vocabulary.is_listed([token.norm, noun.lemma])
            joined = token.dep in self._compounds and token.head <= noun.i
            if not words or len(words) == _MAX_COMPOUND or not (joined or listed):
                break
            if not token.lemma[0].isalpha():
                break
            words.insert(0, token)
        return words

    def _names(self, words: list[Token]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        forms = [words[-1].text.lower()]
        for word, following in zip(words[-2::-1], words[:0:-1], strict=True):
            forms.insert(0, word.text.lower() + " " * (word.end < following.start) + forms[0])
        if len(words) > 1 and words[-1].lemma in self._attributes:
            words = words[:-1]
        lemmas = (*(word.norm for word in words[:-1]), words[-1].lemma)
        return lemmas, tuple(forms[: len(lemmas)])

    def _role(
        self, noun: Token, tokens: Sequence[Token], children: Sequence[list[Token]]
    ) -> tuple[Role, Token | None]:
        """The noun's role, and the word that is said of it."""
        modifier = self._opinion_among(children[noun.i], self._modifiers)
        anchor = self._first_conjunct(noun, tokens)
        if anchor.dep in self._obliques:
            governor = tokens[tokens[anchor.head].head]
            if self._rating(governor) and not modifier:  # "trouble with the screen"
                return Role.TARGET, governor
            if governor.lemma in self._attributes:  # "the quality of the screen is poor"
                anchor = governor
        head = tokens[anchor.head]
        if anchor.dep in self._subjects and (word := self._predicate(head, tokens, children)):
            return Role.TARGET, word
        if modifier:
            return Role.TARGET, modifier
        if anchor.dep in self._objects:
            return (Role.TARGET, head) if self._rating(head) else (Role.OBJECT, None)
        if anchor.dep in self._subjects or anchor is head:
            return Role.SUBJECT, None
        return Role.ASIDE, None

    def _predicate(
        self, verb: Token, tokens: Sequence[Token], children: Sequence[list[Token]]
    ) -> Token | None:
        """The word with which a clause judges its subject."""
        for child in children[verb.i]:
            if child.dep in self._predicates:
                if child.pos == "ADJ" or self._rating(child):
                    return child
                if modifier := self._opinion_among(children[child.i], self._modifiers):
                    return modifier
        if verb.pos == "ADJ" or self._rating(verb) or verb.lemma in self._vocabulary.cues:
            return verb
        if verb.pos == "VERB" and self._negator(verb, tokens):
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

    def _as_whole(
        self, noun: Token, tokens: Sequence[Token], children: Sequence[list[Token]]
    ) -> bool:
        if noun.dep in self._objects and tokens[noun.head].lemma in self._purchases:
            return True
        return any(child.norm in self._determiners for child in children[noun.i])

    def _sides(self, tokens: Sequence[Token]) -> list[tuple[int, float]]:
        """For each token, its side of a contrast and that side's rating. Empty if there is none."""
        turns = self._contrasts | self._concessions
        cuts = [token.i for token in tokens[2:-1] if token.norm in turns]
        if tokens and tokens[0].norm in self._concessions:
            cuts = sorted({*cuts, *[token.i for token in tokens if token.text in ",，"][:1]})
        sides: list[tuple[int, float]] = []
        for side, end in enumerate([*cuts, len(tokens)] if cuts else []):
            words = tokens[len(sides) : end]
            leaning = sum(
                -rating if self._negator(word, tokens) else rating
                for word in words
                if (rating := self._rating(word))
            )
            sides += [(side, leaning)] * len(words)
        return sides

    def _first_conjunct(self, token: Token, tokens: Sequence[Token]) -> Token:
        for _ in range(_MAX_CONJUNCTS):
            if token.dep in self._conjuncts and tokens[token.head].pos in _NOUNS:
                token = tokens[token.head]
        return token

    def _opinion_among(self, tokens: Sequence[Token], labels: frozenset[str]) -> Token | None:
        for token in tokens:
            if token.dep in labels and self._rating(token):
                return token
        return None

    def _rating(self, token: Token) -> float:
        return self._ratings.get(token.norm) or self._ratings.get(token.lemma, 0.0)

    def _negator(self, word: Token, tokens: Sequence[Token]) -> Token | None:
        for token in reversed(tokens[max(word.i - _NEGATION_REACH, 0) : word.i]):
            if token.norm in self._negators:
                return token
            if token.pos in ("PUNCT", "CCONJ"):
                break
        return None

    def _wording(self, word: Token, tokens: Sequence[Token]) -> str:
        negator = self._negator(word, tokens)
        form = word.lemma if word.pos == "VERB" else word.norm
        return f"{negator.norm} {form}" if negator else form
