"""The counts that the public data sets are known to have."""

import os
from collections import Counter
from pathlib import Path

import pytest

from opinionkit_corpora import read_documents, read_judgements, read_topics, write_documents

pytestmark = pytest.mark.skipif(
    not os.environ.get("OPINIONKIT_DATA"), reason="OPINIONKIT_DATA does not name the real data"
)
DATA = Path(os.environ.get("OPINIONKIT_DATA", ""))


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("formats/mcauley2014_books.jsonl", 276),
        ("formats/mcauley2018_digital_music.jsonl", 595),
        ("formats/amazon_us_sample.tsv", 49),
        ("formats/kaggle_amazon_alexa.tsv", 1274),
        ("formats/course_kindle_dataset.csv", 431),
        ("formats/google_play_scraper_export.csv", 300),
        ("formats/blitzer_dvd_negative.review", 121),
        ("chinese/asap_sample.csv", 100),
        ("reviews", 32_421),
    ],
)
def test_rated_reviews_open_with_no_options(name, count):
    documents = list(read_documents(DATA / name))
    assert len(documents) == count
    assert sum(not document.text for document in documents) <= count / 50
    assert all(1 <= document.rating <= 5 for document in documents)
    assert not name.startswith("formats") or all(document.date for document in documents)


def test_hotel_reviews_have_polarities():
    documents = list(read_documents(DATA / "chinese/ChnSentiCorp_htl_all.csv"))
    assert Counter(d.polarity for d in documents) == {"positive": 5322, "negative": 2444}
    assert sum(not document.text for document in documents) == 1


@pytest.mark.parametrize("name", ["adhoc.51-100", "adhoc.301-350", "robust05", "blog06"])
def test_topics(name):
    topics = list(read_topics(DATA / f"formats/topics.{name}.txt"))
    assert len({int(topic.id) for topic in topics}) == len(topics) == 50
    for topic in topics:
        for field in (topic.title, topic.description, topic.narrative):
            assert not field.startswith(("Topic:", "Description:", "Narrative:"))
            assert "<" not in field


@pytest.mark.parametrize(
    ("name", "grades"),
    [("robust05", [31_237, 3771, 2790]), ("blog06-subset", [10_145, 2329, 1781, 1633, 1528])],
)
def test_qrels(name, grades):
    judgements = read_judgements(DATA / f"formats/qrels.{name}.txt")
    assert Counter(judgement.grade for judgement in judgements) == dict(enumerate(grades))


@pytest.mark.parametrize(
    ("name", "count"), [("finegrained.txt", 3836), ("amazon-strength.tsv", 3708), ("hu-liu", 4250)]
)
def test_gold_sentences_are_counted_and_survive_conversion(tmp_path, name, count):
    documents = list(read_documents(DATA / "gold" / name))
    assert sum(len(document.sentences) for document in documents) == count
    write_documents(documents, tmp_path / "copy.jsonl")
    assert list(read_documents(tmp_path / "copy.jsonl")) == documents


def test_the_reviews_of_finegrained_and_the_marks_of_hu_and_liu():
    assert len(list(read_documents(DATA / "gold/finegrained.txt"))) == 294
    documents = list(read_documents(DATA / "gold/hu-liu"))
    assert len({document.product for document in documents}) == 9
    marks = (sentence.aspects for document in documents for sentence in document.sentences)
    graded = sum(any(mark.polarity and mark.strength for mark in found) for found in marks)
    assert graded == 2079 + 2  # Two more have a slip in their brackets.
