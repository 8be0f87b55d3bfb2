"""The Semantic Orientation Calculator of Taboada et al. (2011), as used in section 3.4."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Literal

from pydantic import Field

from opinionkit import Phrase, Sentence, Token
from opinionkit_plugins.experts.clauses import Intensifier
from opinionkit_plugins.experts.lexical import LexicalExpert, LexiconOptions, on_scale
from opinionkit_plugins.experts.opinions import OpinionWord

_COMPARATIVE_SHARE = -0.5
_SUPERLATIVE_SHARE = 1.0
_BLOCKING_STRENGTH = 1.2
_CLOSING_MARKS = "\"')] "
_OPINION_LOG_ODDS = 12
"""The evidence that a sentence with an opinion word gives an opinion. It is shared among the
tokens, since such a word is the point of a short sentence and may be an aside in a long one."""
_SMOOTHING = 3
_WORD_LISTS = (
    "comparative_tags",
    "concessions",
    "contrasts",
    "definites",
    "excess",
    "irrealis_exceptions",
    "superlative_tags",
)


class SoCal(LexicalExpert):
    """Rates the words of a lexicon by rules for intensifiers, negation, irrealis and emphasis."""

    name = "socal"
    judges_by = "its words"

    class Options(LexiconOptions):
        negation_shift: float = Field(1.6, ge=0, le=4)
        """How far a negator moves a rating towards the other side. SO-CAL's 4 on its own scale."""
        negated_negative: Literal["zero", "shift", "flip"] = "zero"
        """What a negator does to a negative word, as in "not bad"."""
        negative_weight: float = Field(1.5, gt=0)
        """Multiplies negative ratings, since people use positive words more freely."""
        emphasis: float = Field(2.0, ge=1)
        """Multiplies a rating in capitals, in an exclamation or after "but"."""
        irrealis: bool = True
        """Whether to rate as 0 what is wished, supposed, asked or quoted."""

    def phrases(self, sentence: Sentence) -> Iterator[Phrase]:
        tokens = sentence.tokens
        opinions = self._finder.find(tokens)
        if not opinions:
            return
        ending = sentence.text.rstrip(_CLOSING_MARKS)[-2:]
        asked = "?" in ending or "？" in ending
        exclaimed = "!" in ending or "！" in ending
        capitals_stand_out = not sentence.text.isupper()
        quoted = _quoted(tokens) if any(mark in sentence.text for mark in '"“&') else ()
        previous = None
        for opinion in opinions:
            match, intensifiers, _, clause = opinion
            negator = clause.negator
            outer = self._finder.grammar.intensifiers_before(tokens, negator.i) if negator else []
            unreal = self.options.irrealis and (
                match.first in quoted or self._is_unreal(tokens, opinion, asked)
            )
            if unreal or (previous and _blocks(previous, opinion)):
                rating = 0.0
            else:
                rating = self._rating(opinion, outer, capitals_stand_out, exclaimed)
            previous = opinion
            intensifiers = intensifiers + outer
            yield Phrase(
                opinion.span(tokens),
                rating=rating,
                prior=opinion.prior,
                features=_features(opinion, intensifiers),
                negators=(negator,) if negator else (),
                intensifiers=sorted([token for it in intensifiers for token in it.tokens]),
                subjectivity=_OPINION_LOG_ODDS / (len(tokens) + _SMOOTHING) if rating else None,
            )

    def verdict(self, phrases: Sequence[Phrase]) -> float | None:
        """The mean rating of the phrases that still count after the rules."""
        ratings = [phrase.rating for phrase in phrases if phrase.rating]
        return sum(ratings) / max(len(ratings), 1) if phrases else None

    def word_ratings(self) -> Mapping[str, float]:
        return self._finder.ratings()

    @cached_property
    def _words(self) -> dict[str, frozenset[str]]:
        return {name: self.language.words(name) for name in _WORD_LISTS}

    def _is_unreal(self, tokens: Sequence[Token], opinion: OpinionWord, asked: bool) -> bool:
        # "Could not enjoy it" reports a fact, and "this awful film" takes one for granted.
        supposed = (
            opinion.clause.irrealis
            and opinion.clause.negator is None
            and tokens[opinion.match.first].norm not in self._finder.grammar.negators
            and opinion.match.root.lemma not in self._words["irrealis_exceptions"]
        )
        if not (supposed or asked):
            return False
        return not opinion.start or tokens[opinion.start - 1].norm not in self._words["definites"]

    def _rating(
        self,
        opinion: OpinionWord,
        outer: list[Intensifier],
        capitals_stand_out: bool,
        exclaimed: bool,
    ) -> float:
        options, words = self.options, self._words
        root, clause = opinion.match.root, opinion.clause
        rating = opinion.match.rating * (1 + self._share(opinion, capitals_stand_out))
        if clause.negator:
            rating = self._negated(rating) * (1 + sum(it.share for it in outer))
        elif opinion.intensifiers and opinion.intensifiers[0].name in words["excess"]:
            rating = -abs(rating)
        if capitals_stand_out and root.text.isupper() and root.text.isalpha():
            rating *= options.emphasis
        if exclaimed:
            rating *= options.emphasis
        if clause.opener in words["contrasts"]:
            rating *= options.emphasis
        elif clause.opener in words["concessions"]:
            rating /= options.emphasis
        return on_scale(rating * options.negative_weight if rating < 0 else rating)

    def _share(self, opinion: OpinionWord, capitals_stand_out: bool) -> float:
        """By what share its intensifiers and its degree strengthen a word."""
        share = 0.0
        for it in opinion.intensifiers:
            stressed = capitals_stand_out and it.share > 0 and it.tokens[-1].text.isupper()
            share += it.share * (2 if stressed else 1)
        root = opinion.match.root
        if opinion.match.term == root.lemma != root.norm:
            if root.tag in self._words["comparative_tags"]:
                share += _COMPARATIVE_SHARE
            elif root.tag in self._words["superlative_tags"]:
                share += _SUPERLATIVE_SHARE
        return share

    def _negated(self, rating: float) -> float:
        shift: float = self.options.negation_shift
        if rating > 0:
            # A shift alone would leave "not excellent" as praise.
            return min(rating - shift, 0.0)
        rule = self.options.negated_negative
        return 0.0 if rule == "zero" else -rating if rule == "flip" else rating + shift


def _blocks(left: OpinionWord, opinion: OpinionWord) -> bool:
    """Whether a strong word of the other sign overrules this one: "terribly written gem"."""
    return (
        left.match.last + 1 == opinion.match.first
        and left.match.root.pos != "NOUN"
        and left.match.rating * opinion.match.rating < 0
        and abs(left.match.rating) >= _BLOCKING_STRENGTH
    )


def _quoted(tokens: Sequence[Token]) -> set[int]:
    """The positions between quotation marks, unless those enclose the whole sentence."""
    quoted: set[int] = set()
    opening = None
    for mark in [token.i for token in tokens if token.text == '"']:
        if opening is None:
            # After a number it stands for inches.
            opening = None if mark and tokens[mark - 1].text[-1].isdigit() else mark
        else:
            if opening or mark < len(tokens) - 2:
                quoted.update(range(opening, mark))
            opening = None
    return quoted


def _features(opinion: OpinionWord, intensifiers: list[Intensifier]) -> dict[str, float]:
    clause = opinion.clause
    features = {"weight": opinion.match.rating}
    if clause.negator:
        features[f"negator={clause.negator.norm}"] = 1.0
    for marker in clause.irrealis:
        features[f"irrealis={marker.norm}"] = 1.0
    for intensifier in intensifiers:
        features[f"intensifier={intensifier.name}"] = 1.0
    for word in clause.context:
        features[f"context={word}"] = 1.0
    return features
