"""An expert may be slow, so a run asks it once about each sentence."""

from collections import Counter

import pytest

import opinionkit
from opinionkit import Expert, Phrase


@pytest.mark.parametrize("method", ["phrases", "batch"])
def test_once_through_fit_save_and_report_even_if_others_build_on_it(fit, tmp_path, method):
    asked = Counter()

    def answer(sentence):
        asked[sentence.header.id, sentence.index] += 1
        return [Phrase(sentence, rating=1.0)]

    ways = {"phrases": lambda _, one: answer(one), "batch": lambda _, many: map(answer, many)}
    slow = type("Slow", (Expert,), {method: ways[method]})

    class Echo(Expert):
        def requires(self):
            return ["slow"]

        def phrases(self, sentence):
            return self.experts["slow"].phrases(sentence)

    class Chorus(Expert):
        def requires(self):
            return ["echo", "slow"]

        def batch(self, sentences):
            echoes, own = (expert.batch(sentences) for expert in self.experts.values())
            return [[*first, *second] for first, second in zip(echoes, own, strict=True)]

    plugins = [Chorus, Echo, slow]
    run = fit(plugins=plugins)
    run.save(tmp_path / "run")
    opinionkit.load_run(tmp_path / "run", plugins=plugins).report(
        tmp_path / "one.html", product=run.documents[0].product
    )

    assert asked == {(it.document, it.index): 1 for it in run.sentences()}
