import pytest

from opinionkit_corpora import CorpusError, read_documents, validate_tags


def doc(text):
    return f"<DOC><DOCNO>D1</DOCNO><TEXT>\n{text}\n</TEXT></DOC>"


def tree(text, spans):
    return [(s.tag, s.type, text[s.start : s.end], *tree(text, s.children)) for s in spans]


def sentences(document):
    return [(document.text[s.start : s.end], s.polarity) for s in document.sentences]


NESTED = """<SEN_ATTITUDE TYPE="POS">
<OPINION_SEG>
  <OPINION_SRC TYPE="EXP">Marsh &amp; Sons</OPINION_SRC>
  , the operator,
  <OPINION_OPR>says</OPINION_OPR>
  <OPINION_SEG TYPE=PSV><OPINION_SRC TYPE="IMP"></OPINION_SRC>nobody need
    <sentiment_kw type='neg'> worry </sentiment_kw>
  </OPINION_SEG>
  .
</OPINION_SEG>
</SEN_ATTITUDE>"""


@pytest.mark.parametrize("content", [NESTED, doc(NESTED)], ids=["bare", "in a document"])
def test_nested_segments_have_exact_offsets_whatever_the_layout(read, content):
    [document] = read("file", content)
    whole = "Marsh & Sons, the operator, says nobody need worry."
    assert document.text == whole
    inner = [("OPINION_SRC", "IMP", ""), ("SENTIMENT_KW", "NEG", "worry")]
    outer = [
        ("OPINION_SRC", "EXP", "Marsh & Sons"),
        ("OPINION_OPR", None, "says"),
        ("OPINION_SEG", "PSV", "nobody need worry", *inner),
    ]
    assert tree(whole, document.opinions) == [
        ("SEN_ATTITUDE", "POS", whole, ("OPINION_SEG", None, whole, *outer))
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "big5"])
def test_tags_in_a_chinese_document(formats, read, encoding):
    content = (formats / "ntcir.sgml").read_text("utf-8").partition("\n")[2]
    [document] = read("file", content.encode(encoding))
    assert sentences(document) == [
        ("渡輪票價將於春季調漲。", None),
        ("島民認為新票價昂貴。", "negative"),
    ]
    assert tree(document.text, document.opinions[0].children[0].children) == [
        ("OPINION_SRC", "EXP", "島民"),
        ("OPINION_OPR", None, "認為"),
        ("SENTIMENT_KW", "NEG", "昂貴"),
    ]


def test_tags_do_not_change_the_encoding_of_a_trec_document(read):
    content = doc('<SEN_ATTITUDE TYPE="SUP">A fine café.</SEN_ATTITUDE>').encode("latin-1")
    assert sentences(read("file", content)[0]) == [("A fine café.", "positive")]


def test_tags_far_down_a_file_are_read(read):
    content = doc("Plain news.") * 2000 + doc('<SEN_ATTITUDE TYPE="NSP">Bad.</SEN_ATTITUDE>')
    assert sentences(read("file", content)[-1]) == [("Bad.", "negative")]


def test_an_attitude_is_one_sentence_and_untagged_ones_have_no_polarity(read):
    content = 'Mr. Lee left. It rained. <SEN_ATTITUDE TYPE="NEU">Who knows? Not I.</SEN_ATTITUDE>'
    assert sentences(read("file", doc(content))[0]) == [
        ("Mr. Lee left.", None),
        ("It rained.", None),
        ("Who knows? Not I.", "other"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        doc('<DOC_ATTITUDE TYPE="NEG">Bad.</DOC_ATTITUDE>'),
        doc('<DOC_ATTITUDE TYPE="NEG"/>Bad.'),
        '<DOC><DOCNO>1</DOCNO><DOC_ATTITUDE TYPE="NEG"><TEXT>Bad.</TEXT></DOC_ATTITUDE></DOC>',
        f'<DOC_ATTITUDE TYPE="NEG">\n{doc("Bad.")}\n</DOC_ATTITUDE>',
    ],
    ids=["inside the text", "empty", "around the text", "around the document"],
)
def test_the_documents_attitude_may_stand_anywhere(read, content):
    [document] = read("file", content)
    assert (document.text, document.polarity) == ("Bad.", "negative")


FATAL = {
    "needs a TYPE": "<SEN_ATTITUDE>A</SEN_ATTITUDE>",
    "TYPE 'GOOD'": '<SENTIMENT_KW TYPE="GOOD">A</SENTIMENT_KW>',
    "Did you mean 'OPINION_SRC'": "<OPINION_SCR>A</OPINION_SCR>",
    "never closed": "<OPINION_SEG>A",
    "no start tag": "A</OPINION_SEG>",
    "not closed before": "<OPINION_SEG><OPINION_OPR>A</OPINION_SEG></OPINION_OPR>",
    "inside another": "<SEN_ATTITUDE TYPE=SUP>A" * 2 + "</SEN_ATTITUDE>" * 2,
    "a second": "<DOC_ATTITUDE TYPE=POS>A</DOC_ATTITUDE>" * 2,
    "malformed": '<OPINION_SEG TYPE="PSV>A</OPINION_SEG>',
    "limit of 100": "<OPINION_SEG>" * 101 + "A" + "</OPINION_SEG>" * 101,
}
HARMLESS = {
    "outside any": "<OPINION_OPR>A</OPINION_OPR>",
    "holds no text": "A<OPINION_SEG></OPINION_SEG>",
    "no attribute ID": '<OPINION_SEG ID="1">A</OPINION_SEG>',
    "may not stand": "<SENTIMENT_KW TYPE=POS><OPINION_SEG>A</OPINION_SEG></SENTIMENT_KW>",
}


@pytest.mark.parametrize(("fault", "markup"), FATAL.items(), ids=FATAL)
def test_a_breach_that_leaves_the_meaning_in_doubt_is_refused(refusal, fault, markup):
    message = refusal("file", doc(markup))
    assert "file, line 2: " in message
    assert fault in message


@pytest.mark.parametrize("markup", HARMLESS.values(), ids=HARMLESS)
def test_a_harmless_breach_is_read(read, markup):
    assert read("file", doc(markup))[0].text == "A"


def test_validation_names_every_breach_with_its_line(save):
    breaches = FATAL | HARMLESS
    problems = validate_tags(save("file", "\n".join(map(doc, breaches.values()))))
    assert [problem.line for problem in problems] == list(range(2, 3 * len(breaches), 3))
    for problem, fault in zip(problems, breaches, strict=True):
        assert fault in problem.message


def test_the_samples_follow_the_scheme(samples, formats):
    assert validate_tags([samples / "annotators", formats / "ntcir.sgml"]) == []
    assert all(document.opinions for document in read_documents(samples / "annotators"))


def test_validating_another_format_is_an_error(formats):
    with pytest.raises(CorpusError, match="no <DOC> or opinion tag"):
        validate_tags(formats / "reviews.csv")
