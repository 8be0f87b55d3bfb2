"""A program that passes plugins of its own to 0.1.0. It runs in a copy of the folder above."""

import runpy

import opinionkit
from opinionkit.testing import CheckResult, check_plugin, consult, run_checks

FEW = "inputs/few.jsonl"


def refund(sentence):
    return -1.5 if any(token.lemma == "refund" for token in sentence) else None


def smiles(sentence):
    yield from (opinionkit.Phrase(token, rating=1.5) for token in sentence if token.text == ":)")


class Louder(opinionkit.Expert):
    """Builds on an expert that the default preset has."""

    class Options(opinionkit.Options):
        expert: str = "socal"

    def requires(self):
        return [self.options.expert]

    def phrases(self, sentence):
        for phrase in self.experts[self.options.expert].phrases(sentence):
            if phrase.rating:
                yield opinionkit.Phrase(phrase.span, rating=max(-2, min(2, 2 * phrase.rating)))


class Shapeless(opinionkit.Label):
    def loss(self, ratings, observed, variance):
        return opinionkit.Loss((ratings - observed) ** 2, 0 * ratings, 0 * ratings)


def verdicts(model, text):
    (why,) = model.explain(text)
    return {finding.expert: finding.verdict for finding in why.findings}


texts = ["I want a refund.", "It is blue."]
found, silent = consult(expert=refund, texts=texts, options={}, language="en", plugins=[])
assert (found.verdict, silent.verdict) == (-1.5, None)
assert [(it.text, it.rating) for it in found.phrases] == [(texts[0], -1.5)]
assert consult("socal", "It is sturdy.", options={"emphasis": 1.0})[0].verdict > 0

acme = runpy.run_path("plugins/acme.py")
check_plugin(plugin=acme["Cauchy"], options={}, examples=[], language="en", plugins=[])
results = run_checks(plugin=Shapeless, options=None, examples=(), language="en", plugins=())
failed = next(it for it in results if it.check == "derivatives")
assert failed == CheckResult("shapeless", "label", "derivatives", "failed", failed.message)

# Functions, classes and instances join the default preset, and come back with a saved model.
plugins = [refund, smiles, Louder, acme["Adjectives"](min_count=1)]
opinionkit.fit(FEW, plugins=plugins).save("with-plugins")
seen = verdicts(opinionkit.load("with-plugins", plugins=plugins), "Awful, so I want a refund :)")
assert (seen["refund"], seen["smiles"]) == (-1.5, 1.5)
assert seen["louder"] < 0

# A config names a file, and swaps the likelihood of the stars.
tables = {
    "experts": {"mine": {"plugin": "plugins/acme.py:refund"}},
    "labels": {
        "document": {"plugin": "plugins/acme.py:Cauchy"},
        "mine": {"plugin": "rating", "source": "mine", "variance": 0.01},
    },
    "similarities": {"subjects": {"plugin": "plugins/acme.py:SameSubject", "weight": 0.1}},
}
opinionkit.fit(FEW, tables).save("with-files")
model = opinionkit.load("with-files", plugins=["plugins/acme.py"])
assert model.predict("I asked about a refund.")[0].polarity == "negative"
