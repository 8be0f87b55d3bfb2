import csv
import json
import math
import subprocess
import sys

import pytest

import opinionkit
from opinionkit import Document, Expert, Phrase


class Counting(Expert):
    """Rates whole sentences. One that says "reportedly" is no opinion."""

    name = "counting"

    def phrases(self, sentence):
        words = [token.norm for token in sentence]
        rating = 1.5 * words.count("yay") - 0.5 * words.count("meh")
        yield Phrase(sentence, rating=rating, subjectivity=-3 if "reportedly" in words else 3)

    def learned(self):
        return {"yay": 1.5, "=1+1": -0.5}


@pytest.fixture(scope="module")
def counting():
    config = {
        "extends": "none",
        "experts": {"counting": {}},
        "labels": {"counting": {"plugin": "rating", "source": "counting", "variance": 0.01}},
        "model": {"bigrams": False},
        "readout": {"subjectivity": 0.0},
    }
    documents = [Document("a", "Well yay.", 5), Document("b", "Well meh.", 1)]
    return opinionkit.fit(documents, config, plugins=[Counting]).model


def test_the_parts_add_up_to_the_rating_that_the_run_gave(sample_run, reviews):
    given = {(s.document, s.index): s for s in sample_run.sentences()}
    for review in reviews[::9]:
        for index, explanation in enumerate(sample_run.explain(review.id)):
            assert explanation.sentence == given[review.id, index]
            total = sum(explanation.contributions.values())
            assert total == pytest.approx(explanation.sentence.rating, abs=1e-3)


def test_features_labels_and_neighbours_each_have_a_part(reviews):
    run = opinionkit.fit(reviews, "paper")
    explanations = [each for review in reviews[:6] for each in run.explain(review.id)]
    for name in ("features:boo", "label:document", "label:socal", "neighbours"):
        assert any(each.contributions[name] for each in explanations)
    for each in explanations:
        assert sum(each.contributions.values()) == pytest.approx(each.sentence.rating, abs=1e-3)


def test_new_text_is_explained_as_it_is_predicted(sample_run):
    document = Document("new", "The lid is not very good. I love the handle.", 2)
    first, _ = explanations = sample_run.model.explain(document)
    assert [each.sentence for each in explanations] == sample_run.model.predict(document)
    assert first.contributions["label:document"] < 0
    assert [it.text for it in first.deciding] == ["not very good"]


def test_a_lexicons_phrase_has_its_negators_and_intensifiers():
    [first] = opinionkit.load(preset="classic").explain("The lid is not very good.")
    [phrase] = next(f.phrases for f in first.findings if f.expert == "socal")
    assert (phrase.text, phrase.negators, phrase.intensifiers) == ("good", ["not"], ["very"])
    assert [first.sentence.text[slice(*span)] for span in phrase.spans] == ["good"]
    assert not any(word.expert == "socal" for word in first.words)


def test_a_whole_sentence_verdict_is_traced_to_its_words(counting):
    [explanation] = counting.explain("A meh start and then yay.")
    [phrase] = explanation.findings[0].phrases
    assert phrase.whole
    assert phrase.subjectivity == 3
    assert explanation.p_opinion == pytest.approx(1 / (1 + math.exp(-3)))
    assert [word[1:] for word in explanation.words] == [
        ("yay", (21, 24), 1.5),
        ("meh", (2, 5), -0.5),
    ]


@pytest.mark.parametrize(
    ("text", "polarity", "reason"),
    [
        ("It is yay.", "positive", "takes a clear side"),
        ("It is blue.", "other", "too faint"),
        ("It is reportedly yay.", "other", "too mixed or too factual to count"),
    ],
)
def test_the_polarity_has_a_reason(counting, text, polarity, reason):
    [explanation] = counting.explain(text)
    assert explanation.sentence.polarity == polarity
    assert reason in explanation.reason


def test_the_command_explains_a_sentence_of_a_run(cli, run_folder):
    shown = cli("explain", run_folder, "--document", "r27", "--index", 0, "--details").stdout
    assert "The charger is not working." in shown
    assert "“not working”" in shown
    assert "= rating" in shown
    assert "another one" not in shown
    explanations = json.loads(cli("explain", run_folder, "--document", "r27", "--json").stdout)
    assert [each["sentence"]["index"] for each in explanations] == [0, 1, 2]


def test_learned_words_are_listed_and_exported_safely(cli, counting, tmp_path):
    assert counting.learned() == [("yay", 1.5, "counting"), ("=1+1", -0.5, "counting")]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("opinionkit.api.model.load", lambda *_, **__: counting)
        assert "yay" in cli("explain", "--learned").stdout
        cli("explain", "--learned", "--output", tmp_path / "words.csv")
    assert list(csv.reader((tmp_path / "words.csv").read_text().splitlines())) == [
        ["text", "rating", "source"],
        ["yay", "1.5", "counting"],
        ["'=1+1", "-0.5", "counting"],
    ]


def test_classic_learns_the_words_of_its_domain():
    endings = {1: "went all zorpy", 5: "stayed quite blim"}
    reviews = (
        Document(f"{stars}-{n}", f"The {thing} {ending}.", stars)
        for stars, ending in endings.items()
        for n, thing in enumerate(["lid", "case", "box", "cable", "plug"] * 12)
    )
    learned = opinionkit.fit(reviews, "classic").model.learned()
    assert sum(phrase.rating for phrase in learned if "zorpy" in phrase.text) < 0
    assert sum(phrase.rating for phrase in learned if "blim" in phrase.text) > 0


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "Give one of"),
        (["--text", " "], "is empty"),
        (["--document", "r00"], "no document 'r00'"),
        (["--document", "r01", "--index", 3], "It has 3, counted from 0"),
        (["--text", "Good.", "--index", 0], "--index goes with --document"),
    ],
)
def test_a_mistake_is_one_message(cli, run_folder, flags, message):
    done = cli("explain", run_folder, *flags)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr


def test_predicting_imports_nothing_of_summaries_or_reports(run_folder):
    code = f"import opinionkit, sys; opinionkit.load({str(run_folder)!r}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "opinionkit.engine.model" in loaded
    assert not {f"opinionkit.{name}" for name in ("aspects", "report", "summary")} & set(loaded)
