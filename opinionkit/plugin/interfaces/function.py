"""A plain function as an expert."""

from collections.abc import Callable, Iterable
from typing import Any

from opinionkit.plugin.interfaces.phrase import Phrase
from opinionkit.plugin.interfaces.plugin import Expert
from opinionkit.text.sentence import Sentence


class FunctionExpert(Expert):
    """Takes the function's rating or polarity as one phrase that spans the sentence."""

    def __init__(self, function: Callable[[Sentence], Any]) -> None:
        super().__init__()
        self._function = function
        self.needs = getattr(function, "needs", self.needs)

    def phrases(self, sentence: Sentence) -> Iterable[Phrase]:
        answer = self._function(sentence)
        if answer is None:
            return ()
        if isinstance(answer, str):
            return (Phrase(sentence, polarity=answer),)  # type: ignore[arg-type]
        if isinstance(answer, Phrase):
            return (answer,)
        if isinstance(answer, Iterable):
            return answer
        return (Phrase(sentence, rating=answer),)
