"""Finding, unpacking and recognising files, and the readers that third parties add."""

import bz2
import gzip
import io
import lzma
import os
import subprocess
import sys
import tarfile
import tracemalloc
import zipfile

import ncompress
import pytest

from opinionkit_corpora import CorpusError, ReadReport, read_documents, read_records

FORMAT_OF_SAMPLE = {
    "blog06.sgml": "blog06",
    "export.json": "json",
    "finegrained.txt": "finegrained",
    "hu-liu.txt": "hu-liu",
    "kettle.review": "blitzer",
    "news.sgml": "trec",
    "novelty-relevant.txt": "novelty-qrels",
    "novelty.sgml": "novelty",
    "ntcir.sgml": "ku",
    "qrels.txt": "qrels",
    "reviews.csv": "csv",
    "semeval.xml": "semeval",
    "strength.tsv": "strength",
    "topics.txt": "trec-topics",
}


def doc(number):
    return f"<DOC><DOCNO>{number}</DOCNO><TEXT>Some news.</TEXT></DOC>\n"


def zipped(*contents):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for number, content in enumerate(contents):
            archive.writestr(f"part{number}", content)
    return buffer.getvalue()


def ids(sources, **options):
    return [document.id for document in read_documents(sources, **options)]


@pytest.mark.parametrize(("name", "format"), FORMAT_OF_SAMPLE.items())
def test_a_format_is_recognised_by_content_even_as_windows_saves_it(formats, read, name, format):
    content = (formats / name).read_bytes()
    report = ReadReport()
    saved = b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n")
    assert read("corpus", saved, report=report) == read("corpus", content, format=format)
    assert report.files[0].format == format


@pytest.mark.parametrize(
    ("suffix", "pack"),
    [
        (".gz", gzip.compress),
        (".bz2", bz2.compress),
        (".xz", lzma.compress),
        (".0Z", lambda content: ncompress.compress(content)),
        (".zip", zipped),
        ("", gzip.compress),
    ],
)
def test_compressed_files(formats, read, suffix, pack):
    content = (formats / "reviews.csv").read_bytes()
    assert read(f"a.csv{suffix}", pack(content)) == read("a.csv", content)


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zipped])
def test_a_compressed_file_that_is_cut_short_is_refused(refusal, pack):
    assert "cannot be unpacked" in refusal("news", pack(doc(1).encode())[:-10])


def test_an_archive_of_files_must_be_unpacked(refusal, save, tmp_path):
    assert "it holds 2 files" in refusal("a.zip", zipped(doc(1), doc(2)))
    with tarfile.open(tmp_path / "a.tgz", "w:gz") as archive:
        archive.add(save("news", doc(1)), "news")
    with pytest.raises(CorpusError, match="tar archive"):
        ids(tmp_path / "a.tgz")


def test_a_folder_gives_only_its_documents_each_once_and_in_order(save, tmp_path):
    save("disk/README.TXT", "A document looks like this:\n" + doc("example"))
    save("disk/DTDS/X.DTD", "<!ELEMENT DOC - - (DOCNO, TEXT)>")
    save("disk/.DS_Store", b"\0\0\0\1")
    save("disk/b/news", doc(2))
    save("disk/a", doc(1))
    (tmp_path / "disk/c").symlink_to(save("elsewhere/news", doc(3)).parent)
    (tmp_path / "disk/loop").symlink_to(tmp_path / "disk")
    assert ids(tmp_path / "disk") == ["1", "2", "3"]


def test_other_files_in_a_folder_are_listed_as_ignored(save, tmp_path):
    save("news", doc(1))
    others = [save("empty", ""), save("logo.png", b"\x89PNG\0\0"), save("qrels", "7 0 1 1\n")]
    report = ReadReport()
    assert ids(tmp_path, report=report) == ["1"]
    assert report.ignored == list(map(str, others))


def test_globs_and_lists(save, tmp_path):
    first, second = save("x/a.sgml", doc(1)), save("y/b[1].sgml", doc(2))
    assert ids(f"{tmp_path}/**/*.sgml") == ["1", "2"]
    assert ids([second, str(first)]) == ["2", "1"]


def test_finding_no_documents_is_an_error(save, tmp_path, formats):
    save("folder/empty", "")
    for source, message in [
        (tmp_path / "folder", "no documents found"),
        (tmp_path / "folder/empty", "it is empty"),
        (tmp_path / "missing.csv", "no such file"),
        (tmp_path / "*.csv", "no such file"),
        (formats / "topics.txt", "it holds topics, not documents"),
        (save("page.html", "<html></html>"), "not recognised. Give --format"),
        ([], "No input"),
    ]:
        with pytest.raises(CorpusError, match=message):
            ids(source)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"format": "tre"}, "Did you mean 'trec'"),
        ({"skipbad": True}, "Did you mean 'skip_bad'"),
        ({"columns": {"txt": "a"}}, "Did you mean 'text'"),
        ({"encoding": "utf-9"}, "not an encoding"),
        ({"scale": "10"}, "the worst and the best"),
        ({"scale": (3, 3)}, "two different numbers"),
    ],
)
def test_a_bad_option_is_refused_before_anything_is_read(options, message):
    with pytest.raises(CorpusError, match=message):
        read_documents("missing.csv", **options)


@pytest.mark.parametrize(
    ("opening", "record", "closing"),
    [
        ("", "<DOC><DOCNO>1</DOCNO><TEXT>%s</TEXT></DOC>\n", ""),
        ("", '{"text": "%s"}\n', ""),
        ("[", '{"text": "%s"},\n', "]"),
    ],
    ids=["trec", "jsonl", "json"],
)
def test_records_are_streamed(save, opening, record, closing):
    list(read_records(save("warm-up", opening + record * 2 + closing)))
    path = save("large", opening + record % ("x" * 10_000) * 2000 + closing)
    tracemalloc.start()
    try:
        assert sum(1 for _ in read_records(path)) == 2000
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < path.stat().st_size / 4


def python(code, folder):
    environment = {**os.environ, "PYTHONPATH": str(folder)}
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_reading_loads_neither_the_core_nor_spacy(formats, tmp_path):
    code = f"""
import sys, opinionkit_corpora
print(*{{"lxml", "pydantic"}} & sys.modules.keys())
list(opinionkit_corpora.read_records({str(formats)!r}))
print(*{{"opinionkit", "spacy", "numpy", "nltk"}} & sys.modules.keys())
"""
    assert python(code, tmp_path).split() == []


PLUGIN = """
from opinionkit_corpora import Document, Reader

class Arrows(Reader):
    name = "arrows"
    suffixes = (".arrows",)

    def read(self, source):
        for number, line in source.lines():
            text, stars = line.split(" -> ")
            yield Document(str(number), text, float(stars))
"""


def test_an_installed_reader_is_found_and_blamed_for_its_own_faults(save, tmp_path):
    save("arrows.py", PLUGIN)
    save("arrows-1.dist-info/METADATA", "Name: arrows\nVersion: 1\n")
    save("arrows-1.dist-info/entry_points.txt", "[opinionkit]\narrows = arrows:Arrows\nlost = no:X")
    save("good.arrows.gz", gzip.compress(b"Lovely -> 5\n"))
    save("bad.arrows", "Lovely\n")
    code = """
from opinionkit_corpora import CorpusError, read_documents
for name, format in [("good.arrows.gz", None), ("bad.arrows", None), ("bad.arrows", "lost")]:
    try:
        print([(document.text, document.rating) for document in read_documents(name, format)])
    except CorpusError as error:
        print(error)
"""
    good, bad, lost = python(code, tmp_path).splitlines()
    assert good == "[('Lovely', 5.0)]"
    assert bad.startswith("bad.arrows: the arrows reader failed (ValueError")
    assert lost.startswith("The plugin 'lost' of arrows is broken")
