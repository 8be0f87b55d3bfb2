import json
import random
from dataclasses import replace

import pytest

from opinionkit import Document, Polarity, fit, load, tag
from opinionkit_corpora import (
    OpinionTag,
    SentenceSpan,
    read_documents,
    validate_tags,
    write_documents,
)

BRACKETS = {"OPINION_SEG": "[]", "OPINION_SRC": "<>", "OPINION_OPR": "{}"}


@pytest.fixture(scope="module")
def model(sample_run):
    return sample_run.model


@pytest.fixture(scope="module")
def classic():
    return load(preset="classic")


def drawn(text, spans, start, end):
    """The text with [segments], <holders> and {operators}."""
    drawing = ""
    for span in spans:
        opening, closing = BRACKETS.get(span.tag, ("", ""))
        inside = drawn(text, span.children, span.start, span.end)
        drawing += text[start : span.start] + opening + inside + closing
        start = span.end
    return drawing + text[start:end]


def spans_of(document, wanted):
    spans = (span for outer in document.opinions for span in outer.walk() if span.tag is wanted)
    return [(document.text[span.start : span.end], span.type) for span in spans]


@pytest.mark.parametrize(
    "drawing",
    [
        "[<A> {says} that [<B> {insists} event C] and [<D> {disproves} event C.]]",
        "[<Kim> {says} that [<the union> {insists} it is safe] and [<Lee> {denies} it].]",
        "[<Ann> {says} that [<Bob> {thinks} it is great]], but [<Carol> {disagrees}.]",
        "[<Mr. Lee and Ms. Wu> {argue} that it is wrong]; [<Dr. Park> {believes} it is useful.]",
        "[Even so, <Mei Li>, the head of the office, {points out} that it is safe.]",
        '["The dam is dangerous," {said} <the mayor>.]',
        "[{According to} <the ministry>, the plan is excellent.]",
        "[The plan was {criticized} by <local farmers>.]",
        "[<>[<The people> who {say} it is awful] are wrong.]",
        "[<>The handle feels flimsy.]",
        "[<>The lens is great], but [<Ann> {says} it is terrible.]",
        "[<Critics> {say} the dam will fail and {warn} that floods will worsen.]",
        "[<The board> {rejected} the offer and {praised} its staff.]",
        "[<The minister>, [<who> {denied} the charge on Monday], {said} critics were wrong.]",
        "[Fares will rise in spring, the operator <Marsh & Sons> {said}.]",
        "[<Islanders> {called} the rise unfair.]",
        "[{According to} <a study> published in May, the plan is excellent.]",
        "[<>I called them about the awful noise.]",
    ],
)
def test_segments_holders_and_operators(classic, drawing):
    text = drawing.translate(str.maketrans("", "", "[]<>{}"))
    (tagged,) = tag(text, classic)
    assert drawn(text, tagged.opinions, 0, len(text)) == drawing


@pytest.mark.parametrize(
    ("preset", "negated"), [("default", ("not good", "NEG")), ("classic", ("good", "POS"))]
)
def test_attitudes_follow_the_model_and_keywords_keep_their_polarity(preset, negated):
    text = "It came on Tuesday. The lid is not good. It is terrible."
    (tagged,) = tag(text, load(preset=preset))
    assert spans_of(tagged, OpinionTag.KEYWORD) == [negated, ("terrible", "NEG")]
    assert spans_of(tagged, OpinionTag.SENTENCE)[-2:] == [
        ("The lid is not good.", "NSP"),
        ("It is terrible.", "NSP"),
    ]
    assert spans_of(tagged, OpinionTag.DOCUMENT) == [(tagged.text, "NEG")]
    assert tagged.polarity is Polarity.NEGATIVE


def test_a_documents_attitude_does_not_depend_on_the_strength_readout(model, reviews):
    plain = fit(reviews, overrides={"readout.strength_floor": None}).model

    assert [it.polarity for it in tag(reviews, model)] == [
        it.polarity for it in tag(reviews, plain)
    ]


def test_old_labels_are_replaced_unseen(model):
    plain = Document("1", "It is fine.", sentences=(SentenceSpan(0, 11, id="7"),))
    gold = replace(
        plain,
        polarity=Polarity.NEGATIVE,
        sentences=(SentenceSpan(0, 11, Polarity.NEGATIVE, id="7"),),
    )
    from_plain, from_gold = tag([plain, gold], model)
    assert from_plain == from_gold
    assert from_gold.sentences[0].id == "7"


def test_any_text_gives_valid_tags_that_read_back(model, reviews, tmp_path):
    words = [
        *("Ann", "the mayor", "who", "says", "said", "that", "and", "but", ",", ";", '"', "-"),
        *("according to", "points out", "is", "was", "by", "not", "good", "waste of money"),
        *("criticized", "thinks", "calls", "<b>", "&amp;", "<OPINION_SEG>", ".", "\n", "hard to"),
    ]
    draw = random.Random(0)
    texts = [" ".join(draw.choices(words, k=draw.randint(1, 25))) for _ in range(400)]
    texts += ["", "<br>", "Ann says that " * 40 + "it is good.", *(it.text for it in reviews[:40])]
    tagged = list(tag(texts, model))
    write_documents(tagged, tmp_path / "tagged.xml", "ku")
    assert validate_tags([tmp_path / "tagged.xml"]) == []
    read = list(read_documents(tmp_path / "tagged.xml"))
    assert [(it.text, it.opinions) for it in read] == [(it.text, it.opinions) for it in tagged]


def test_the_output_can_be_compared_with_an_annotator(cli, run_folder, samples, tmp_path):
    annotated = min((samples / "annotators").iterdir())
    output = tmp_path / "model.xml"
    assert cli("corpus", "tag", annotated, "--model", run_folder, "-o", output).returncode == 0
    assert all(f"<{name}" in output.read_text("utf-8") for name in OpinionTag)
    assert cli("corpus", "info", "--validate", output).returncode == 0
    levels = json.loads(cli("corpus", "agree", annotated, output, "--json").stdout)
    assert set(levels) == {"word", "sentence", "document"}


def test_a_trec_document_keeps_its_fields(cli, run_folder, tmp_path):
    (path := tmp_path / "news.sgml").write_text(
        "<DOC><DOCNO>N-1</DOCNO><HEADLINE>Dam</HEADLINE><TEXT>Ann says it is bad.</TEXT></DOC>"
    )
    written = cli("corpus", "tag", path, "--model", run_folder).stdout
    assert "<DOCNO>N-1</DOCNO>\n<HEADLINE>Dam</HEADLINE>" in written
    assert '<OPINION_SRC TYPE="EXP">Ann</OPINION_SRC>' in written
    assert cli("corpus", "tag", path, "--model", run_folder, "-o", path).returncode != 0
    assert cli("corpus", "tag", path, "--model", run_folder, "--to", "csv").returncode != 0
