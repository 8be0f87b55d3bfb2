"""The shipped networks and their wiring, on model-written sentences that none has learned from."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import opinionkit
from opinionkit import Document
from opinionkit.testing import consult
from opinionkit_corpora import SentenceSpan
from opinionkit_plugins.experts.encoder import Encoder, decoding, layout
from opinionkit_plugins.experts.encoder.expert import FOLDER

SENTENCES = {
    "positive": [
        "The mattress gave me my first full night of sleep in months.",
        "Our guide knew the answer to everything the children asked.",
        "Three winters on, these boots still keep the water out.",
        "I could not put the last hundred pages down.",
        "The receptionist could not have been more patient with us.",
        "It has never once dropped a call.",
        "Worth every penny, and then some.",
        "The dumplings alone justify the trip.",
        "Support replaced it the next day without any fuss.",
        "Nothing to complain about, it simply works 👍",
    ],
    "negative": [
        "The handle came off in my hand on the second day.",
        "We waited fifty minutes for two bowls of soup.",
        "Since the update it logs me out every time I open it.",
        "I gave up on the story halfway through.",
        "There was somebody else's hair in the shower.",
        "Save your money and buy something else.",
        "It would have been a nice stay if the heating had worked.",
        "The seams started to unravel after one wash.",
        "Nobody at the desk seemed to care.",
        "I will not be flying with them again.",
        "The lectures just repeat what is on the slides.",
        "It costs twice what it is worth.",
    ],
    "other": [
        "I ordered the grey one for my brother.",
        "We checked in on a Thursday afternoon.",
        "The murderer flees to Lisbon, where his sister is dying.",
        "The box contains the unit and two cables.",
        "Does anybody know whether it fits the older model?",
        "My wife had the fish and I had the risotto.",
        "This is the third book in the series.",
        "I have worked there since March.",
        "We flew from Leeds to Malaga in June.",
        "The second disc has the interviews.",
        "I mostly use it on the train.",
        "My previous phone was five years old.",
    ],
}


@pytest.mark.parametrize(("preset", "mistakes"), [("default", 1), ("fast", 5), ("neural", 1)])
@pytest.mark.parametrize("polarity", SENTENCES)
def test_the_shipped_weights_read_well(preset, mistakes, polarity):
    results = opinionkit.load(preset=preset).predict(SENTENCES[polarity])

    wrong = [it.text for it in results if it.polarity != polarity]
    assert len(wrong) <= mistakes, wrong


@pytest.mark.xfail(strict=True, reason="The shipped network misreads it.")
@pytest.mark.parametrize(
    ("text", "stars", "polarity"),
    [
        ("Setting it up took two minutes and no manual.", None, "positive"),
        ("We have already booked again for the spring.", None, "positive"),
        ("My only complaint is the lid.", None, "negative"),
        ("I love this kettle. The lid is flimsy and cheap.", 5, "negative"),
        (
            "I love this kettle. My only complaint is that the lid is flimsy and cheap.",
            5,
            "negative",
        ),
    ],
)
def test_known_misreadings(text, stars, polarity):
    assert opinionkit.load().predict(Document("1", text, stars))[-1].polarity == polarity


def test_none_of_those_sentences_was_learned_from():
    folder = Path(__file__).parents[2] / "plugins" / "training" / "written"
    written = {
        line.split("\t")[1]
        for it in folder.rglob("*.tsv")
        for line in it.read_text("utf-8").splitlines()
    }

    assert len(written) > 5000
    assert written.isdisjoint(text for texts in SENTENCES.values() for text in texts)


@pytest.mark.parametrize("network", ["tiny", "small"])
def test_a_reading_does_not_depend_on_the_other_sentences(network):
    encoder, texts = Encoder(network=network), SENTENCES["positive"] + SENTENCES["negative"]

    together = encoder.read(texts)

    for text, reading in zip(texts, together, strict=True):
        np.testing.assert_allclose(encoder.read([text])[0], reading, atol=1)


def test_words_are_found_at_their_place_in_text_with_markup():
    (finding,) = consult(
        "encoder", "The <b>lens</b> &amp; flash are excellent, but the strap is terrible."
    )

    rated = {it.text: it.rating > 0 for it in finding.phrases if not it.whole}
    assert rated == {"excellent": True, "terrible": False}


def test_the_line_around_other_is_an_option():
    def p_other(share):
        model = opinionkit.fit(
            [Document("1", "A little slow to start.")],
            overrides={"experts.encoder.mild_share": share},
        )
        return next(model.sentences()).p_other

    assert p_other(1.0) < 0.5 < p_other(0.0)


def test_a_very_long_sentence_is_read_by_its_beginning():
    text = "This kettle is wonderful " + "and so on " * 9000

    (result,) = opinionkit.load().predict(
        Document("1", text, sentences=(SentenceSpan(0, len(text)),))
    )

    assert result.end == len(text)


@pytest.mark.parametrize("seed", range(20))
def test_spans_are_those_that_a_slow_reading_of_the_tags_finds(seed):
    random = np.random.default_rng(seed)
    tokens = (3 * random.normal(size=(3, 9, 5))).astype(np.float32)
    continues = random.random((3, 9)) < 0.3
    continues[:, 0] = False
    expected = []
    for row, shares in enumerate(decoding.softmax(tokens[..., layout.TERM])):
        inside = False
        for place, (outside, begins, goes_on) in enumerate(shares):
            was_inside = inside
            inside = inside if continues[row, place] else outside < 0.5
            if inside and was_inside and (continues[row, place] or goes_on >= begins):
                expected[-1][2] = place
            elif inside:
                expected.append([row, place, place])

    spans = decoding._spans(tokens, layout.TERM, continues, 0.5, at_least_one=False)

    assert np.column_stack(spans[:3]).tolist() == expected
    for mean, (row, first, last) in zip(spans.means, expected, strict=False):
        np.testing.assert_allclose(mean, tokens[row, first : last + 1].mean(axis=0), atol=1e-5)


def test_the_default_needs_no_parse_no_pytorch_and_no_download(samples, tmp_path):
    script = (
        "import sys, opinionkit; opinionkit.fit(sys.argv[1]).save(sys.argv[2]); "
        "assert not {'spacy', 'torch', 'huggingface_hub'} & sys.modules.keys()"
    )

    subprocess.run(
        [sys.executable, "-c", script, samples / "gold.jsonl", tmp_path / "run"], check=True
    )

    assert opinionkit.load_run(tmp_path / "run").summarize().criticised


def test_the_weights_stay_small():
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) < 40e6
