"""An expert for opinionkit."""

from collections.abc import Iterator

import opinionkit
from opinionkit import Phrase, Polarity, Sentence


class FactsExpert(opinionkit.Expert):
    """Takes a sentence with no adjective, adverb, negator or opinion word for a plain fact."""

    name = "facts"

    class Options(opinionkit.Options):
        expert: str = "socal"
        """The expert that knows the opinion words."""

    options: Options

    def requires(self) -> list[str]:
        return [self.options.expert]

    def phrases(self, sentence: Sentence) -> Iterator[Phrase]:
        signs = self.language.words("negators") | {"!"}
        if any(token.pos in ("ADJ", "ADV") or token.norm in signs for token in sentence):
            return
        if not list(self.experts[self.options.expert].phrases(sentence)):
            yield Phrase(sentence, polarity=Polarity.OTHER)
