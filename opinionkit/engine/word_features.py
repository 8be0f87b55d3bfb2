"""The features that come from a sentence's words, and from no expert."""

import re
from itertools import pairwise

from opinionkit.config.schema import BIGRAMS, JARGON, ModelConfig
from opinionkit.text.language import Language
from opinionkit.text.sentence import Sentence

_WORD_OR_PAUSE = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?|[,;:.!?]")
_NEGATION_REACH = 3


def word_sources(settings: ModelConfig) -> list[str]:
    return [name for name, on in ((BIGRAMS, settings.bigrams), (JARGON, settings.jargon)) if on]


def _bigrams(sentence: Sentence, language: Language) -> dict[str, float]:
    pairs = dict.fromkeys(map(" ".join, pairwise([token.norm for token in sentence.tokens])))
    # Beyond the length of an ordinary sentence, more words must not mean a stronger rating.
    return dict.fromkeys(pairs, min(1.0, 30 / max(len(pairs), 1)))


def _jargon(sentence: Sentence, language: Language) -> dict[str, float]:
    """Found without spaCy. A word counts the other way soon after a negator."""
    negators, features, reach = language.lists.get("negators", ()), {}, 0
    for word in _WORD_OR_PAUSE.findall(sentence.plain.lower()):
        if word in negators or word.endswith("n't"):
            reach = _NEGATION_REACH
        elif not word[0].isalpha():
            reach = 0
        else:
            features[word], reach = -1.0 if reach > 0 else 1.0, reach - 1
    return features


WORD_FEATURES = {BIGRAMS: _bigrams, JARGON: _jargon}
