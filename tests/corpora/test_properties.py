"""What is written reads back the same, and damaged input is read or refused but never crashes."""

from dataclasses import replace
from datetime import date
from itertools import pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from opinionkit_corpora import (
    CorpusError,
    Document,
    OpinionSpan,
    OpinionTag,
    Polarity,
    ReadReport,
    SentenceSpan,
    read_documents,
    read_records,
    write_documents,
)

quick = settings(
    max_examples=50,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)

AWKWARD = [
    *("good", "Bad.", "café", "票價", "。", "😀", " ", "  ", "\n", "\n\n", "\t", "\xa0", "\u3000"),
    *(",", ";", '"', '" ', "'", "=", "-", "\\", "&", "&amp;", "<", ">", "</DOC>", "<!--", "[Text]"),
    *("```", "FT 1 APR 91 /", "7"),
]
table_texts = st.lists(st.sampled_from(AWKWARD), max_size=8).map("".join).map(str.strip)
texts = st.lists(st.sampled_from(AWKWARD) | st.characters(codec="utf-8"), max_size=8).map("".join)
polarities = st.none() | st.sampled_from(Polarity)


def documents(texts, **fields):
    names = texts.filter(bool)
    return st.builds(
        Document,
        id=texts.map("r{}".format),
        text=texts,
        rating=st.none() | st.floats(1, 5),
        title=st.none() | names,
        product=st.sampled_from([None, "kettle", "Café & Co"]),
        date=st.none() | st.dates(date(1900, 1, 1), date(2100, 1, 1)),
        **fields,
    )


def stretches(draw, start, end):
    """Draw some stretches that follow one another between `start` and `end`."""
    cuts = sorted(draw(st.sets(st.integers(start, end), max_size=4)))
    return [pair for pair in pairwise(cuts) if draw(st.booleans())]


@st.composite
def with_sentences(draw):
    document = draw(documents(texts, polarity=polarities))
    spans = stretches(draw, 0, len(document.text))
    return replace(document, sentences=tuple(SentenceSpan(*s, draw(polarities)) for s in spans))


TYPES = {
    OpinionTag.SENTENCE: ["SUP", "NSP", "NEU", "POS"],
    OpinionTag.SEGMENT: [None, "PSV"],
    OpinionTag.HOLDER: [None, "EXP", "IMP"],
    OpinionTag.OPERATOR: [None, "PSV"],
    OpinionTag.KEYWORD: ["POS", "NEG", "NEU"],
}


@st.composite
def with_tags(draw):
    def spans(start, end, depth):
        for stretch in stretches(draw, start, end):
            tag = draw(st.sampled_from(list(TYPES)[bool(depth) :]))
            nests = depth < 3 and tag in (OpinionTag.SENTENCE, OpinionTag.SEGMENT)
            children = tuple(spans(*stretch, depth + 1)) if nests else ()
            yield OpinionSpan(tag, *stretch, draw(st.sampled_from(TYPES[tag])), children)

    document = draw(documents(texts))
    return replace(document, opinions=tuple(spans(0, len(document.text), 0)))


def read_back(written, folder, format):
    write_documents(written, folder / f"copy.{format}", format)
    return list(read_documents(folder / f"copy.{format}"))


@quick
@given(st.lists(with_sentences() | with_tags(), min_size=1, max_size=3))
def test_json_lines_read_back_the_same(tmp_path, written):
    assert read_back(written, tmp_path, "jsonl") == written


@pytest.mark.parametrize("format", ["csv", "tsv"])
@quick
@given(written=st.lists(documents(table_texts, polarity=polarities), min_size=1, max_size=3))
def test_tables_read_back_the_same(tmp_path, format, written):
    assert read_back(written, tmp_path, format) == written


@quick
@given(with_tags())
def test_tags_read_back_the_same(tmp_path, document):
    [copy] = read_back([document], tmp_path, "ku")
    assert replace(copy, sentences=None) == document  # The reader makes sentences of the tags.
    assert read_back([copy], tmp_path, "ku") == [copy]


@quick
@given(with_sentences())
def test_sentences_survive_being_written_as_tags(tmp_path, document):
    [copy] = read_back([document], tmp_path, "ku")
    assert replace(copy, opinions=(), sentences=copy.sentences or ()) == document


SAMPLES = [
    *("blog06.sgml", "export.json", "finegrained.txt", "hu-liu.txt", "kettle.review", "news.sgml"),
    *("novelty.sgml", "ntcir.sgml", "qrels.txt", "reviews.csv", "semeval.xml", "strength.tsv"),
    *("topics.txt", "../annotators/a.sgml", "../gold.jsonl"),
]
debris = st.sampled_from(AWKWARD).map(str.encode) | st.binary(max_size=3)
edits = st.lists(
    st.tuples(st.integers(0, 1000), st.integers(0, 30), debris), min_size=1, max_size=3
)


@pytest.mark.parametrize("name", SAMPLES)
@quick
@given(edits=edits, skip_bad=st.booleans())
def test_damage_gives_sound_records_or_a_clear_error(formats, save, name, edits, skip_bad):
    content = (formats / name).read_bytes()
    for thousandths, length, inserted in edits:
        start = len(content) * thousandths // 1000
        content = content[:start] + inserted + content[start + length :]
    path = save(f"damaged{(formats / name).suffix}", content)
    records, message = outcome(path, skip_bad=skip_bad)
    assert records or message.startswith(str(path))
    assert "reader failed" not in message
    for document in (record for record in records if isinstance(record, Document)):
        tags = (span for outer in document.opinions for span in outer.walk())
        for span in (*(document.sentences or ()), *tags):
            assert 0 <= span.start <= span.end <= len(document.text)


@pytest.mark.parametrize(
    "name", ["news.sgml", "kettle.review", "topics.txt", "export.json", "semeval.xml"]
)
def test_a_file_cut_anywhere_never_gives_part_of_a_record(formats, save, name):
    content, report = (formats / name).read_bytes(), ReadReport()
    whole = list(read_records(formats / name, report=report))
    for size in range(1, len(content), 3):
        records, message = outcome(save(name, content[:size]), format=report.files[0].format)
        assert records == whole[: len(records)]
        assert (
            message
            or content[:size].rstrip().endswith((b"</DOC>", b"</review>", b"</top>"))
            or records == whole
        )


def outcome(path, **options):
    try:
        return list(read_records(path, **options)), ""
    except CorpusError as error:
        return [], str(error)
