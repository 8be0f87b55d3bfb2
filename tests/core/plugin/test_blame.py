"""An exception inside a plugin names the plugin, the sentence and the remedy."""

import os
import re
import sys

import pytest

from opinionkit import Expert, Label, Phrase, PluginError, Similarity
from opinionkit.testing import consult, run_checks

CULPRIT = "Pairing took ten seconds."


def fussy(sentence):
    return 1 / (sentence.text != CULPRIT)


class FussyBatch(Expert):
    def batch(self, sentences):
        texts = [sentence.text for sentence in sentences]
        1 / (CULPRIT not in texts)
        return [[] for _ in texts]


class FussyFit(Expert):
    def fit(self, corpus):
        for sentence in corpus.sentences():
            fussy(sentence)


class FussyMap(Expert):
    def fit(self, corpus):
        list(corpus.map(lambda reviews: [fussy(s) for it in reviews for s in it.sentences]))


class FussyGraph(Similarity):
    def graph(self, corpus):
        return [fussy(sentence) for sentence in corpus.sentences()]


@pytest.mark.parametrize(
    ("plugin", "title", "occasion"),
    [
        (fussy, "expert 'fussy'", f"on the sentence '{CULPRIT}'"),
        (FussyBatch, "expert 'fussy_batch'", f"on the sentence '{CULPRIT}'"),
        (FussyFit, "expert 'fussy_fit'", "in fit"),
        (FussyMap, "expert 'fussy_map'", "in fit"),
        (FussyGraph, "similarity 'fussy_graph'", "in graph"),
    ],
)
def test_an_exception_names_the_plugin_the_occasion_and_the_line(fit, plugin, title, occasion):
    with pytest.raises(PluginError) as raised:
        fit(plugins=[plugin])

    message = str(raised.value)
    assert f"The {title} failed {occasion}: ZeroDivisionError" in message
    assert re.search(r"test_blame\.py:\d+: .*1 / ", message)
    assert isinstance(raised.value.__cause__, ZeroDivisionError)


def test_an_exception_in_a_worker_says_the_same(write):
    file = write("idea.py", f"import os\ndef idea(s): return 1 / (os.getpid() == {os.getpid()})")

    (failure,) = (it.message for it in run_checks("idea.py:idea") if it.status == "failed")

    assert "The expert 'idea' failed on the sentence 'I love this kettle!'" in failure
    assert f"{file}:2: def idea(s)" in failure


def test_a_label_may_not_change_what_it_is_given(fit):
    class InPlace(Label):
        def loss(self, ratings, observed, variance):
            ratings -= observed

    with pytest.raises(PluginError, match=r"(?s)label 'stars' failed in loss.*read-only"):
        fit(plugins=[InPlace], overrides={"labels.stars.plugin": "in_place"})


def test_a_plugins_own_message_is_shown_as_it_is():
    def polite(sentence):
        raise PluginError("Set the option `key` first.")

    with pytest.raises(PluginError, match=r"^Set the option `key` first\.$"):
        consult(polite, "Yes.")


def test_the_command_shows_no_traceback_and_leaves_no_run(cli, write, samples, tmp_path):
    write("idea.py", "def idea(sentence): return sentence[99]")
    setting = "experts.idea.plugin=idea.py:idea"

    done = cli("run", samples / "gold.jsonl", "--preset", "paper", "--set", setting, "--out", "run")

    assert done.returncode == 1
    assert "The expert 'idea' failed on the sentence 'I ordered this speaker" in done.stderr
    assert "Traceback" not in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["idea.py"]


class Misspelt(Expert):
    def phrase(self, sentence):
        return []


class ListedRequirement(Expert):
    requires = ("socal",)


@pytest.mark.parametrize(
    ("plugin", "advice"),
    [
        (lambda s: 1 if "!" in s else None, "sentence.text"),
        (lambda s: True, "Give a number, or None to abstain"),
        (lambda s: "neutral", "Give 'positive', 'negative' or 'other'"),
        (lambda s: [1.0], "where a Phrase belongs"),
        (lambda s: Phrase(s.text, rating=1), "a slice like sentence[2:4]"),
        (lambda s: sys.exit(2), "SystemExit"),
        (Misspelt, "needs a phrases(self, sentence) method"),
        (ListedRequirement, "def requires(self): return ('socal',)"),
    ],
)
def test_a_wrong_result_or_declaration_gets_advice(plugin, advice):
    with pytest.raises(PluginError, match=re.escape(advice)):
        consult(plugin, "It works well.")
