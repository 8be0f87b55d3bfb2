"""A run of more reviews than `model.sample` learns from a sample, and streams the rest."""

import logging
from collections import Counter
from dataclasses import replace

import pytest

import opinionkit
from opinionkit import Document
from opinionkit.api import streaming
from opinionkit.engine.sampling import strata, stratified
from opinionkit_corpora import read_documents


@pytest.fixture(autouse=True)
def _small_parts(monkeypatch):
    monkeypatch.setattr("opinionkit.text.corpus._PART_LENGTH", 1500)
    monkeypatch.setattr("opinionkit.store.writer.PART_ROWS", 50)
    monkeypatch.setattr("opinionkit.api.run.render", lambda *_: "")


def fit(documents, **options):
    overrides = {"model.sample": 20, "compute.workers": 1}
    return opinionkit.fit(iter(documents), "fast", overrides=overrides, **options)


def lines(sentences):
    return [it.to_json() for it in sentences]


def test_the_sample_keeps_the_shares_of_products_and_has_enough_of_rare_stars():
    documents = [
        Document("", "", 1 if n % 100 == 0 else 5, product="abcc"[n % 4]) for n in range(20_000)
    ]

    numbers = stratified(strata(documents), 1000, seed=0)

    counts = Counter((documents[n].rating, documents[n].product) for n in set(numbers))
    assert counts.pop((1, "a")) == 50
    assert counts == pytest.approx({(5, "a"): 240, (5, "b"): 250, (5, "c"): 500}, abs=1)
    assert Counter(numbers // 10_000) == pytest.approx({0: 520, 1: 520}, abs=4)


def test_all_reviews_are_rated_in_order_by_the_samples_model(reviews, sample_run):
    run = fit(reviews)

    assert 20 <= run.record["sampled_documents"] < 30
    assert run.record["input_sha256"] == sample_run.record["input_sha256"]
    assert run.documents == reviews
    assert lines(run.sentences()) == lines(run.model.predict(reviews))
    counts = Counter(it.polarity for it in run.sentences())
    summary = run.summarize()
    assert (summary.reviews, summary.negative) == (90, counts["negative"])
    quote = summary.criticised[0].examples[0]
    assert list(run.sentences())[quote.row][:2] == (quote.document, quote.index)


def test_reviews_that_are_not_read_are_counted_among_all_and_not_in_the_sample(reviews, caplog):
    foreign = [Document(f"d{n}", "Sehr gut.", 5, language="de") for n in range(30)]

    run = fit([*reviews[:30], *foreign])

    assert caplog.text.count("in a language") == caplog.text.count("30 of 60 reviews are") == 1
    assert run.summarize().reviews == 30


def test_labels_hold_outside_the_sample(reviews, samples, tmp_path):
    gold = list(read_documents(samples / "gold.jsonl"))
    documents = [*reviews, *gold, *(Document(f"x{n}", "I love it.", 5) for n in range(50))]
    (tmp_path / "sheet.csv").write_text("document,index,text,polarity\nx33,0,I love it.,negative")

    found = list(fit(documents, labels=tmp_path / "sheet.csv").sentences())

    assert found[-17].polarity == "negative"
    truth = [span.polarity for document in gold for span in document.sentences]
    rated = found[-50 - len(truth) : -50]
    assert sum(it.polarity != polarity for it, polarity in zip(rated, truth, strict=True)) <= 3


@pytest.mark.parametrize("changed", [False, True])
def test_an_interrupted_run_goes_on_unless_its_input_changed(
    reviews, tmp_path, monkeypatch, caplog, changed
):
    rate, met, folder = streaming._rate, [], tmp_path / "run"

    def counted(model, task):
        met.extend(task.documents)
        if len(met) > patience:
            raise KeyboardInterrupt
        return rate(model, task)

    monkeypatch.setattr(streaming, "_rate", counted)
    patience = 70
    with pytest.raises(KeyboardInterrupt):
        fit(reviews, out=folder)
    assert [it.name for it in folder.iterdir()] == [".opinionkit-unfinished"]
    patience, documents = (
        1000,
        [replace(reviews[0], topic="new" if changed else reviews[0].topic), *reviews[1:]],
    )
    met.clear()

    with caplog.at_level(logging.INFO, "opinionkit"):
        run = fit(documents, out=folder)

    assert (len(met) < 50) == ("Going on from review" in caplog.text) == (not changed)
    assert run.documents == documents
    assert (folder / "sentences.jsonl").read_text().splitlines() == lines(
        run.model.predict(documents)
    )
    assert not (folder / ".opinionkit-unfinished").exists()
