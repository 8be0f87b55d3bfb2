import pytest

from opinionkit_corpora import read_documents, write_documents


def read(tmp_path, name, cells, **options):
    path = tmp_path / "reviews.csv"
    rows = [f"The kettle boils fast,{cell}" for cell in cells]
    path.write_text("\n".join([f"text,{name}", *rows]), "utf-8")
    return list(read_documents(path, **options))


@pytest.mark.parametrize("name", ["language", "Lang", "Review Language", "Sprache", "言語"])
def test_a_language_is_read_however_it_is_spelt(tmp_path, name):
    codes = {"EN": "en", "pt_BR": "pt", "fra": "fr", "German": "de", "Español": "es"}
    codes |= {"zh-Hant": "zh", "nb": "no", "iw": "he", "unknown": None, "": None}
    documents = read(tmp_path, name, codes)
    assert [it.language for it in documents] == [*codes.values()]
    assert not documents[0].metadata


@pytest.mark.parametrize(
    ("name", "cells"), [("language", ["Python", "Rust"]), ("Reviewer Language", ["en", "de"])]
)
def test_what_is_not_the_language_of_the_text_stays_metadata(tmp_path, name, cells):
    documents = read(tmp_path, name, cells)
    assert [(it.language, it.metadata) for it in documents] == [(None, {name: it}) for it in cells]


@pytest.mark.parametrize("format", ["jsonl", "csv", "ku"])
def test_a_written_corpus_keeps_the_language(tmp_path, format):
    write_documents(read(tmp_path, "lang", ["fr", "ja"]), tmp_path / "copy", format)
    assert [it.language for it in read_documents(tmp_path / "copy", format=format)] == ["fr", "ja"]
