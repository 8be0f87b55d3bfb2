import csv
import io
from xml.etree import ElementTree

import pytest

from opinionkit_corpora import (
    CorpusError,
    Document,
    OpinionSpan,
    OpinionTag,
    SentenceSpan,
    read_documents,
    write_documents,
)

SENTENCES = (SentenceSpan(0, 10), SentenceSpan(11, 15, "negative"))


@pytest.mark.parametrize(
    ("name", "format"),
    [
        *[(name, "jsonl") for name in ("semeval.xml", "hu-liu.txt", "ntcir.sgml", "strength.tsv")],
        *[(name, "ku") for name in ("ntcir.sgml", "news.sgml", "novelty.sgml", "reviews.csv")],
        ("news.sgml", "csv"),
        ("reviews.csv", "tsv"),
    ],
)
def test_the_samples_read_back_the_same(formats, tmp_path, name, format):
    documents = list(read_documents(formats / name))
    assert write_documents(documents, tmp_path / "copy.gz", format) == len(documents)
    assert list(read_documents(tmp_path / "copy.gz")) == documents


def test_polarities_are_written_as_tags_in_well_formed_xml():
    document = Document("d", "A <b> & c. Bad.", None, "negative", sentences=SENTENCES)
    stream = io.StringIO()
    write_documents([document], stream, "ku")
    attitude = ElementTree.fromstring(stream.getvalue()).find("DOC/TEXT/DOC_ATTITUDE")
    assert (attitude.get("TYPE"), "".join(attitude.itertext())) == ("NEG", document.text)
    assert [(tag.get("TYPE"), tag.text) for tag in attitude] == [("NSP", "Bad.")]


def test_spans_that_cross_cannot_be_written_as_tags():
    crossing = (OpinionSpan(OpinionTag.SEGMENT, 5, 13),)
    document = Document("d", "A <b> & c. Bad.", sentences=SENTENCES, opinions=crossing)
    with pytest.raises(CorpusError, match="its spans cross"):
        write_documents([document], io.StringIO(), "ku")


@pytest.mark.parametrize(
    "text", ["=1+1", "+1 for this", "- light", "@shop", "'=quoted", "'\tindented"]
)
def test_a_cell_cannot_run_as_a_formula_yet_reads_back(tmp_path, text):
    document = Document(text, text, title=text, product=text)
    write_documents([document], tmp_path / "a.csv", "csv")
    _, row = csv.reader((tmp_path / "a.csv").read_text().splitlines())
    assert set(row) == {f"'{text}", ""}
    assert list(read_documents(tmp_path / "a.csv")) == [document]


@pytest.mark.parametrize(("format", "lost"), [("csv", "sentences"), ("ku", "aspects")])
def test_a_writer_says_what_it_leaves_out(formats, caplog, format, lost):
    write_documents(read_documents(formats / "semeval.xml"), io.StringIO(), format)
    assert f"no room for {lost}" in caplog.text


@pytest.mark.parametrize("format", ["jsonl", "csv", "tsv", "ku"])
def test_metadata_and_a_recommendation_read_back_the_same(tmp_path, format):
    metadata = {"=zip": "00501", "Rating": "4.3", "Reply": "=1+1 <b>", "seen": "2024-01-02"}
    documents = [
        Document("a", "Good", 1.8, recommendation=2),
        Document("b", "Bad", metadata=metadata),
    ]
    write_documents(documents, tmp_path / "copy", format)
    assert list(read_documents(tmp_path / "copy")) == documents


def test_sections_survive_the_native_format(read, tmp_path):
    documents = read("a.csv", "pros,cons\nLight,Loud\n")
    write_documents(documents, tmp_path / "copy.jsonl")
    assert list(read_documents(tmp_path / "copy.jsonl")) == documents
    assert len(documents[0].sections) == 2


def test_a_failure_leaves_the_earlier_output_and_no_draft(save, tmp_path):
    source, output = save("in.jsonl", '{"text": "Good"}\n{"te'), save("out.jsonl", "earlier")
    with pytest.raises(CorpusError):
        write_documents(read_documents(source), output)
    assert output.read_text() == "earlier"
    assert sorted(tmp_path.iterdir()) == [source, output]
