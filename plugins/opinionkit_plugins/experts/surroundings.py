"""What another expert says of the rest of a sentence's review."""

from collections.abc import Iterator, Sequence

from pydantic import PositiveFloat

import opinionkit
from opinionkit import Expert, Phrase, Polarity, Sentence


class Surroundings(Expert):
    """Gives the ratings around a sentence as features, and how opinionated those sentences are.

    It gives no verdict: how far a sentence follows them is for weights to say.
    """

    name = "surroundings"
    needs = "sentences"
    judges_by = "the sentences around it"

    class Options(opinionkit.Options):
        expert: str = "encoder"
        """The expert that rates the sentences."""
        plain_rating: PositiveFloat = 1.3
        """The nearer a sentence's own rating comes to this, the less those around it count."""
        usual_odds: float = 3.0
        """The subjectivity of ordinary surroundings, which counts as that of none."""

    options: Options

    def requires(self) -> Sequence[str]:
        return [self.options.expert]

    def batch(self, sentences: Sequence[Sentence]) -> Iterator[list[Phrase]]:
        reviews = list({id(it.siblings): it.siblings for it in sentences}.values())
        found = iter(self.experts[self.options.expert].batch([s for it in reviews for s in it]))
        phrases = {id(it): self._review(it, [[*next(found)] for _ in it]) for it in reviews}
        return (phrases[id(sentence.siblings)][sentence.index] for sentence in sentences)

    def _review(
        self, sentences: Sequence[Sentence], found: Sequence[Sequence[Phrase]]
    ) -> list[list[Phrase]]:
        if (count := len(sentences)) == 1:
            return [[]]
        verdicts = map(self.experts[self.options.expert].verdict, found)
        ratings = [it if isinstance(it, float) else 0.0 for it in verdicts]
        odds = [sum(phrase.subjectivity or 0.0 for phrase in phrases) for phrases in found]
        all_ratings, all_odds = sum(ratings), sum(odds)
        before, after = [0.0, *ratings], [*ratings[1:], 0.0]
        odds_before, odds_after = [0.0, *odds], [*odds[1:], 0.0]

        def phrase(i: int) -> Phrase:
            doubt = max(1 - abs(ratings[i]) / self.options.plain_rating, 0.0)
            # Its own place counts as zero, since a short review says less than a long one.
            features = {
                "adjacent": doubt * (before[i] + after[i]) / 2,
                "review": doubt * (all_ratings - ratings[i]) / count,
            }
            around = (odds_before[i] + odds_after[i]) / 2 + (all_odds - odds[i]) / count
            subjectivity = around - self.options.usual_odds
            return Phrase(
                sentences[i], prior=Polarity.OTHER, features=features, subjectivity=subjectivity
            )

        return [[phrase(i)] for i in range(count)]
