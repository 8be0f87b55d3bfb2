"""Each check fails on a plugin with its fault, and says what to change."""

import itertools
import json
import math
import os
import random
import threading
from pathlib import Path

import numpy as np
import pydantic
import pytest
from scipy import sparse

import opinionkit
from opinionkit import Document, Expert, Label, Loss, Phrase, PluginError, Similarity
from opinionkit.testing import check_plugin, consult, run_checks
from opinionkit_corpora import Reader


class SoundExpert(Expert):
    def phrases(self, sentence):
        return [Phrase(token, rating=1.0) for token in sentence if token.norm == "good"]


class Reserved(SoundExpert):
    name = "document"


class Spaced(SoundExpert):
    name = "my expert"


class PlainOptions(SoundExpert):
    class Options:
        size = 1


class BadDefault(SoundExpert):
    class Options(opinionkit.Options):
        size: pydantic.PositiveInt = 0


class TakenOption(SoundExpert):
    class Options(opinionkit.Options):
        enabled: bool = True


class DriftingOption(SoundExpert):
    class Options(opinionkit.Options):
        size: int = 1

        @pydantic.field_validator("size")
        @classmethod
        def double(cls, size):
            return 2 * size


def not_a_number(sentence):
    return math.nan


def infinite_feature(sentence):
    return Phrase(sentence, features={"size": math.inf})


class BadVerdict(SoundExpert):
    def verdict(self, phrases):
        return math.inf


class BadWords(SoundExpert):
    def learned(self):
        return {"good": "positive"}


class ShortBatch(Expert):
    def batch(self, sentences):
        return [[Phrase(sentence, rating=1)] for sentence in sentences if "good" in sentence.text]


def foreign_span(sentence):
    return Phrase(sentence.siblings[0], rating=1) if sentence.index else None


def empty_span(sentence):
    return Phrase(sentence[5:2], rating=1)


def dice(sentence):
    return random.random()


class Unseeded(Expert):
    def fit(self, corpus):
        self.rating = next(_DRAWS) % 3 / 2

    def phrases(self, sentence):
        return [Phrase(sentence, rating=self.rating)]


class Sharing(Expert):
    ratings = {}  # noqa: RUF012 (that is its fault)

    def fit(self, corpus):
        self.ratings.update((review.text, review.rating) for review in corpus)

    def phrases(self, sentence):
        return [Phrase(sentence, rating=self.ratings.get(sentence.review_text))]


class Normalising(Expert):
    def batch(self, sentences):
        return [[Phrase(sentence, rating=1 / len(sentences))] for sentence in sentences]


class TwoMinds(SoundExpert):
    def batch(self, sentences):
        return [[Phrase(sentence, rating=-1)] for sentence in sentences]


def first_word(sentence):
    return 1 if sentence[0].text.isupper() else None


class Modest(SoundExpert):
    needs = "sentences"


class ReadsTags(Expert):
    needs = "tokens"

    def phrases(self, sentence):
        return [Phrase(token, rating=1.0) for token in sentence if token.pos == "ADJ"]


class Vague(SoundExpert):
    needs = "words"


class NeedsStars(SoundExpert):
    def fit(self, corpus):
        1 / sum(review.rating is not None for review in corpus)


def vandal(sentence):
    sentence.siblings.sort(key=lambda it: it.text)


class Forgetful(Expert):
    rating = 0.0

    def fit(self, corpus):
        self.rating = 1.0

    def phrases(self, sentence):
        return [Phrase(sentence, rating=self.rating)]


class Unsavable(SoundExpert):
    def state(self):
        return {"words": {"good"}}


class Locked(SoundExpert):
    def fit(self, corpus):
        self.lock = threading.Lock()


class Homebound(Expert):
    def fit(self, corpus):
        self.home = os.getpid()

    def phrases(self, sentence):
        return [Phrase(sentence, rating=float(os.getpid() == self.home))]


class SoundLabel(Label):
    def loss(self, ratings, observed, variance):
        error = ratings - observed
        return Loss(error**2 / 2 / variance, error / variance, 1 / variance)


def label(change):
    """A sound label but for a change to its loss."""

    class Changed(SoundLabel):
        def loss(self, ratings, observed, variance):
            return change(super().loss(ratings, observed, variance), ratings)

    return Changed


class ObservesStars(SoundLabel):
    observes = "stars"


def similarity(change):
    """A chain of the sentences but for a change to its graph."""

    class Changed(Similarity):
        def graph(self, corpus):
            links = sparse.csr_array(np.eye(corpus.sentence_count, k=1))
            return change(links + links.T)

    return Changed


class SoundReader(Reader):
    suffixes = (".bars",)

    def read(self, source):
        for number, line in source.lines():
            stars, bar, text = line.partition("|")
            if not (bar and stars.isdecimal()):
                raise source.error(number, "no stars.")
            yield self.document(f"{source.stem}-{number}", text, int(stars))

    def document(self, name, text, stars):
        return Document(name, text, stars)


class BareSuffix(SoundReader):
    suffixes = ".bars"


class Greedy(SoundReader):
    @classmethod
    def recognises(cls, source):
        return True


class Careless(SoundReader):
    def read(self, source):
        return (Document(str(n), line[2:], int(line[0])) for n, line in source.lines())


class Percentages(SoundReader):
    def document(self, name, text, stars):
        return Document(name, text, stars * 20)


class Counting(SoundReader):
    def document(self, name, text, stars):
        return Document(str(next(_DRAWS)), text, stars)


class ByPath(SoundReader):
    def read(self, source):
        return (Document(source.name, it.text, it.rating) for it in super().read(source))


_DRAWS = itertools.count()
FAULTS = [
    (Reserved, "name", "Choose another `name`"),
    (Spaced, "name", "letters, digits"),
    (PlainOptions, "options", "class Options(opinionkit.Options)"),
    (BadDefault, "options", "Make the default satisfy"),
    (TakenOption, "options", "Rename the option"),
    (DriftingOption, "options", "once saved and read back"),
    (not_a_number, "results", "Give a finite number"),
    (infinite_feature, "results", "the feature 'size' is inf"),
    (BadVerdict, "results", "the verdict is inf"),
    (BadWords, "results", "in learned"),
    (ShortBatch, "results", "an empty list where the expert abstains"),
    (foreign_span, "spans", "Use that sentence's own"),
    (empty_span, "spans", "has an empty span"),
    (dice, "deterministic", "when asked again"),
    (Unseeded, "deterministic", "after a second fit"),
    (Sharing, "deterministic", "Copies share what is on the class"),
    (Normalising, "batch", "no other sentence of the batch"),
    (TwoMinds, "batch", "Make batch and phrases agree"),
    (Modest, "needs", "Raise its `needs`"),
    (ReadsTags, "needs", "with only the tokens"),
    (Vague, "needs", "sentences, tokens, tags, parse"),
    (first_word, "odd_text", "Abstain on text"),
    (NeedsStars, "odd_text", "reviews that have no stars"),
    (vandal, "shared_parse", "Work on a copy"),
    (Forgetful, "saving", "Return all that fit learns from state"),
    (Unsavable, "saving", "'words' cannot be saved"),
    (Locked, "workers", "cannot be sent to worker processes"),
    (Homebound, "workers", "in another process"),
    (ObservesStars, "results", "Set 'rating' or 'polarity'"),
    (label(lambda it, _: it.value), "results", "must return Loss"),
    (label(lambda it, _: it._replace(value=it.value.sum())), "results", "do not sum them"),
    (label(lambda it, r: it._replace(value=np.log(r))), "results", "the value is nan at rating="),
    (label(lambda it, _: it._replace(gradient=-it.gradient)), "derivatives", "the gradient is"),
    (label(lambda it, _: it._replace(curvature=1.0)), "derivatives", "the curvature is"),
    (label(lambda it, _: Loss(*-np.array(it))), "direction", "negative log likelihood"),
    (label(lambda it, _: Loss(*np.array(it) * random.random())), "deterministic", "no random"),
    (label(lambda it, r: Loss(*np.array(it) / len(r))), "batch", "from its own rating"),
    (label(lambda it, r: Loss(*np.array(it) * (r / r))), "extremes", "is nan at rating=0"),
    (label(lambda it, _: Loss(*np.array(it) * os.getpid())), "workers", "in another process"),
    (similarity(lambda graph: graph.toarray().tolist()), "results", "Return a SciPy sparse"),
    (similarity(lambda graph: graph[1:, 1:]), "results", "shape=(n, n)"),
    (similarity(sparse.triu), "results", "Return graph.maximum(graph.T)"),
    (similarity(lambda graph: -graph), "results", "No weight may be negative"),
    (similarity(lambda graph: graph * math.inf), "results", "must be finite"),
    (similarity(lambda graph: graph * random.random()), "deterministic", "corpus.seed"),
    (similarity(lambda graph: graph * graph[0, 1]), "odd_text", "On a corpus of one sentence"),
    (BareSuffix, "suffixes", "Give a tuple"),
    (Greedy, "odd_files", "would take other readers' files"),
    (Careless, "odd_files", "source.reject"),
    (Percentages, "results", "not a number from 1 to 5"),
    (Counting, "deterministic", "Make ids from source.stem"),
    (ByPath, "compressed", "when that is compressed"),
]
SOUND = [SoundExpert, SoundLabel, similarity(lambda graph: graph), SoundReader]


@pytest.fixture
def check(tmp_path):
    (tmp_path / "one.bars").write_text("5|Works.\n1|Broke.\n")

    def results_by_check(plugin, **arguments):
        is_reader = isinstance(plugin, type) and issubclass(plugin, Reader)
        examples = [tmp_path / "one.bars"] if is_reader else []
        return {it.check: it for it in run_checks(plugin, examples=examples, **arguments)}

    return results_by_check


@pytest.mark.parametrize(
    ("plugin", "name", "advice"), FAULTS, ids=[f"{name}: {advice}" for _, name, advice in FAULTS]
)
def test_a_fault_fails_its_check(check, plugin, name, advice):
    result = check(plugin)[name]

    assert result.status == "failed"
    assert advice in result.message


@pytest.mark.parametrize("plugin", SOUND)
def test_a_sound_plugin_passes_checks_that_are_all_shown_to_fail(check, plugin):
    results = check(plugin)

    assert {(it.status, it.message) for it in results.values()} == {("passed", "")}
    assert results.keys() <= {name for _, name, _ in FAULTS}


def test_one_fault_is_reported_once(check):
    statuses = [result.status for result in check(not_a_number).values()]

    assert statuses == ["passed", "passed", "failed"] + ["skipped"] * 8


@pytest.mark.parametrize(
    ("plugin", "note"),
    [
        (lambda sentence: None, "abstained on every sentence"),
        (lambda sentence: 5, "The scale is -2 to +2"),
        (similarity(lambda graph: graph * 0), "linked no sentences"),
        (similarity(lambda graph: np.ones(graph.shape)), "linked every pair"),
    ],
)
def test_what_is_legal_but_suspect_gets_a_note(check, plugin, note):
    result = check(plugin)["results"]

    assert result.status == "passed"
    assert note in result.message


def test_an_option_that_must_be_given_is_asked_for(check):
    class Listed(SoundExpert):
        class Options(opinionkit.Options):
            words: Path

    assert "--set KEY=VALUE" in check(Listed)["options"].message
    assert check(Listed, options={"words": "a.txt"})["workers"].status == "passed"
    assert "Did you mean 'words'?" in check(Listed, options={"word": "a"})["options"].message


def test_check_plugin_raises_with_the_failures():
    with pytest.raises(AssertionError, match="forgetful fails 'saving'"):
        check_plugin(Forgetful)


def test_the_command_reports_and_sets_its_status(cli, write):
    write("ideas.py", "def third(s): return 1 if s[2] else None\ndef loud(s): return 1")

    failing = cli("plugins", "check", "ideas.py:third")
    passing = cli("plugins", "check", "ideas.py:loud", "--json")

    assert failing.returncode == 1
    assert "failed  results" in failing.stdout
    assert "ideas.py:1" in failing.stdout
    assert passing.returncode == 0
    assert {result["status"] for result in json.loads(passing.stdout)} == {"passed"}


def test_the_command_checks_on_the_users_text(cli, write):
    write("ideas.py", "def zebra(s): return 1 / 0 if 'zebra' in s.text else None")
    write("zoo.csv", "text,rating\nA second zebra.,5")

    assert "'A zebra.'" in cli("plugins", "check", "ideas.py:zebra", "--text", "A zebra.").stdout
    assert "second zebra" in cli("plugins", "check", "ideas.py:zebra", "--data", "zoo.csv").stdout


def test_an_unknown_name_lists_the_known():
    with pytest.raises(PluginError, match="Did you mean 'socal'"):
        run_checks("socall")


def test_consult_fits_to_the_given_text_alone_and_supplies_required_experts():
    class Stars(Expert):
        def fit(self, corpus):
            self.total = sum(review.rating for review in corpus)

        def phrases(self, sentence):
            return [Phrase(sentence[1:3], rating=self.total)]

    class Echo(Expert):
        def requires(self):
            return ["stars"]

        def phrases(self, sentence):
            return self.experts["stars"].phrases(sentence)

    (finding,) = consult(Echo, Document("1", "It boils water fast.", 4), plugins=[Stars])

    assert (finding.verdict, finding.phrases[0].text) == (1.0, "boils water")


def test_consult_takes_only_an_expert():
    with pytest.raises(PluginError, match="0 experts"):
        consult("ordinal", "Good.")
