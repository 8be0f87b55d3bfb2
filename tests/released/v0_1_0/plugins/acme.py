"""A third party's plugins, written against the public API of 0.1.0."""

from collections import defaultdict
from statistics import fmean

import numpy as np
from scipy import sparse

import opinionkit
from opinionkit import Expert, Label, Loss, Phrase, Polarity, Similarity


def refund(sentence):
    return -1.5 if any(token.lemma in ("refund", "return") for token in sentence) else None


def exclaims(sentence):
    return "positive" if sentence[-1:] and sentence[-1].text in ("!", ":)") else None


def adjectives_of(reviews):
    return [
        (token.lemma, review.rating, review.weight)
        for review in reviews
        if review.rating is not None
        for sentence in review.sentences
        for token in sentence
        if token.pos == "ADJ"
    ]


class Adjectives(Expert):
    """Rates an adjective by the stars of the reviews that use it."""

    class Options(opinionkit.Options):
        min_count: int = 2
        """Rarer adjectives are left out."""

    options: Options

    def fit(self, corpus):
        seen = defaultdict(list)
        for found in corpus.map(adjectives_of, "Counting adjectives"):
            for word, rating, weight in found:
                seen[word].append((rating, weight))
        self.ratings = {
            word: fmean(*zip(*uses, strict=True))
            for word, uses in sorted(seen.items())
            if len(uses) >= self.options.min_count
        }

    def batch(self, sentences):
        negators = self.language.words("negators")
        return [
            [
                self._phrase(sentence, token, negators)
                for token in sentence
                if token.pos == "ADJ" and token.lemma in self.ratings
            ]
            for sentence in sentences
        ]

    def _phrase(self, sentence, token, negators):
        prior = self.ratings[token.lemma]
        negated = [it for it in sentence[max(token.i - 2, 0) : token.i] if it.norm in negators]
        rating = -prior / 2 if negated else prior
        return Phrase(
            token,
            rating=rating,
            prior=opinionkit.polarity_of(prior),
            features={"rating": rating, "negated": float(bool(negated))},
            negators=negated,
            intensifiers=[it for it in sentence.children(token) if it.lemma == "very"],
            subjectivity=0.5,
        )

    def verdict(self, phrases):
        return max((phrase.rating for phrase in phrases), key=abs, default=None)

    def state(self):
        return {"words": list(self.ratings), "ratings": np.array(list(self.ratings.values()))}

    def restore(self, state):
        self.ratings = dict(zip(state["words"], state["ratings"].tolist(), strict=True))

    def learned(self):
        return self.ratings

    def word_ratings(self):
        return self.ratings


class Echo(Expert):
    """Takes the side that another expert finds in the sentence before."""

    name = "echo"

    class Options(opinionkit.Options):
        expert: str = "adjectives"

    def requires(self):
        return [self.options.expert]

    def phrases(self, sentence):
        if sentence.index == 0:
            return
        other = self.experts[self.options.expert]
        verdict = other.verdict(list(other.phrases(sentence.siblings[sentence.index - 1])))
        if verdict:
            yield Phrase(sentence, polarity=Polarity.POSITIVE if verdict > 0 else "negative")


class Cauchy(Label):
    def loss(self, ratings, observed, variance):
        error = ratings - observed
        spread = variance + error**2
        return Loss(
            value=np.log1p(error**2 / variance),
            gradient=2 * error / spread,
            curvature=2 * (variance - error**2) / spread**2,
        )


class Towards(Label):
    observes = "polarity"

    def loss(self, ratings, observed, variance):
        error = ratings - 1.5 * observed
        return Loss(error**2 / (2 * variance), error / variance, 1 / variance)


class SameSubject(Similarity):
    """Links each sentence to the last one that has its subject."""

    def graph(self, corpus):
        size = corpus.sentence_count
        graph, last = sparse.lil_array((size, size)), {}
        for row, sentence in enumerate(corpus.sentences()):
            subject = next((it.lemma for it in sentence if it.dep == "nsubj"), None)
            if subject and subject in last:
                graph[row, last[subject]] = graph[last[subject], row] = 1.0
            last[subject] = row
        return graph.tocsr()
