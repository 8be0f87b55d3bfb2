"""TREC and NTCIR documents."""

import re
from datetime import date

import pytest

from opinionkit_corpora import Document, ReadReport, read_documents


def doc(text, number="D1"):
    return f"<DOC>\n<DOCNO>{number}</DOCNO>\n<TEXT>{text}</TEXT>\n</DOC>\n"


def test_ap_ft_la_times_and_fbis(formats):
    assert list(read_documents(formats / "news.sgml")) == [
        Document(
            "AP890102-0007",
            "Fares on the island ferry will rise in spring, the operator Marsh & Sons said."
            "\n\nIslanders called the rise unfair.",
            title="Ferry Fares Rise Islanders Object",
            date=date(1989, 1, 2),
        ),
        Document(
            "FT911-12",
            "Traders welcomed the long-delayed plan for dredging & repairs.",
            title="Harbour plan wins backing",
            date=date(1991, 4, 16),
        ),
        Document(
            "LA010189-0003",
            "",
            title="PIER REOPENS",
            date=date(1989, 1, 1),
            metadata={"docid": "3"},
        ),
        Document(
            "FBIS3-21",
            "The mayor praised the new dam at Belval today.",
            title="Mayor Praises Dam",
            date=date(1994, 3, 4),
        ),
    ]


DIALECTS = {
    "AQUAINT": "<DOC><DOCNO> N1 </DOCNO><DATE_TIME> 1998-06-09 00:02 </DATE_TIME><BODY>"
    "<SLUG>BC-FERRY</SLUG><HEADLINE>Ferry</HEADLINE><TEXT><P>One.</P>"
    "<ANNOTATION>(STORY CAN END HERE)</ANNOTATION><P>Two.</TEXT></BODY><TRAILER>X</TRAILER></DOC>",
    "AQUAINT-2": '<DOCSTREAM><DOC id="AFP_ENG_19980609.0001" type="story"><HEADLINE>Ferry'
    "</HEADLINE><TEXT><P>One.</P><P>Two.</P></TEXT></DOC></DOCSTREAM>",
    "WSJ": "<DOC><DOCNO>W1</DOCNO><HL>Ferry</HL><DD>06/09/98</DD><SO>PAPER</SO>"
    "<LP>One.</LP><TEXT>Two.</TEXT></DOC>",
    "CIRB010": "<doc><id>c1</id><date>1998-06-09</date><title>Ferry</title>"
    "<text><p>One.</p><p>Two.</p></text></doc>",
    "several texts": "<DOC><DOCNO>AP980609-1</DOCNO><HEAD>Ferry</HEAD><TEXT>One.</TEXT>"
    "<NOTE>Eds</NOTE><TEXT></TEXT><TEXT>Two.</TEXT></DOC>",
    "bare text": "<DOC><DOCNO>AP980609-1</DOCNO><TITLE>Ferry</TITLE><SECTION>A</SECTION>\n"
    "One.\n\n<B>Two</B>.\n</DOC>",
    "body": "<DOC><DOCNO>AP980609-1</DOCNO><TITLE>Ferry</TITLE><BODY>One.<P>Two.</BODY></DOC>",
}


@pytest.mark.parametrize("content", DIALECTS.values(), ids=DIALECTS)
def test_other_dialects(read, content):
    [document] = read("file", content)
    assert (document.title, document.text) == ("Ferry", "One.\n\nTwo.")
    assert document.date == date(1998, 6, 9)


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("", ""),
        ("AT&T &amp; B&AMP;Q &notes", "AT&T & B&Q &notes"),
        ("&UR;long&hyph;term&blank;plan&QL;&Cx1f;", "long-term plan"),
        ("&amp;lt; caf&eacute; &#233; &#x4e2d; &unknown;", "&lt; café é 中 &unknown;"),
        ("x < y, a<b then c>d <ann@mail.example>", "x < y, a<b then c>d <ann@mail.example>"),
        ("In <F P=105> French </F> today<!-- PJG 0012 -->", "In French today"),
        ("<![CDATA[a <b> & c]]>", "a <b> & c"),
        ("[Text] is kept outside FBIS", "[Text] is kept outside FBIS"),
        ("Due on <DATE>Monday</DATE> at noon", "Due on Monday at noon"),
    ],
)
def test_markup_becomes_clean_text(read, written, text):
    assert read("file", doc(written)) == [Document("D1", text)]


def test_line_ends_and_the_case_of_tags_do_not_matter(read, formats):
    content = (formats / "news.sgml").read_text()
    lowered = re.sub("<[^>]+>", lambda tag: tag[0].lower(), content)
    assert read("a", lowered.replace("\n", "\r\n")) == read("b", content)


def test_documents_across_the_blocks_of_a_large_file(read, refusal):
    texts = ["word " * (number % 37) + "end" for number in range(6000)]
    content = "".join(map(doc, texts))
    assert [document.text for document in read("file", content)] == texts
    assert "line 24001: the file is cut short" in refusal("file", content + "<DOC>")


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8", "utf-16"])
def test_a_stray_accent(read, encoding):
    assert read("file", doc("café").encode(encoding))[0].text == "café"


CLIR = "<DOC><DOCNO>c1</DOCNO><LANG>CH</LANG><TEXT><P>票價\n調漲。</P></TEXT></DOC>"


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (CLIR.encode("big5"), {}),
        (f'<?xml version="1.0" encoding="EUC-JP"?>{CLIR}'.encode("euc-jp"), {}),
        (CLIR.encode("gb18030"), {"encoding": "gb18030"}),
    ],
)
def test_ntcir_is_big5_unless_the_file_or_the_user_says_otherwise(read, content, options):
    assert read("file", content, **options) == [
        Document("c1", "票價調漲。", metadata={"lang": "CH"})
    ]


def test_each_ntcir_document_is_decoded_as_its_language_says(read, refusal):
    texts = {
        "JA": ("運賃が上がる。", "euc-jp"),
        "KR": ("요금이 오른다.", "euc-kr"),
        "CH": ("漲", "big5"),
    }
    content = b"".join(
        f"<DOC><DOCNO>1</DOCNO><LANG>{language}</LANG><TEXT>{text}</TEXT></DOC>\n".encode(encoding)
        for language, (text, encoding) in texts.items()
    )
    assert [document.text for document in read("file", content)] == [t for t, _ in texts.values()]
    assert "line 2: the language 'XX'" in refusal("file", content.replace(b">KR<", b">XX<"))


@pytest.mark.parametrize(
    "markup",
    [
        "<doc><id>1</id><text>{}</text></doc>",
        "<DOC><DOCNO>1</DOCNO><TEXT>{}</TEXT></DOC>",
        "<TOPIC q=001><TITLE>{}</TITLE></TOPIC>",
    ],
)
def test_an_encoding_that_nothing_declares_is_asked_for(refusal, markup):
    assert "Give --encoding" in refusal("file", markup.format("船の運賃が上がる").encode("euc-jp"))


def test_tags_with_no_role_are_metadata(read):
    markup = '<DOC type="story"><DOCNO>1</DOCNO><BYLINE><P>By\nAnn</P></BYLINE><TEXT></DOC>'
    assert read("file", markup)[0].metadata == {"type": "story", "byline": "By Ann"}


def test_chinese_read_as_latin_1_is_warned_of(read, caplog):
    read("file", doc("票價調漲").encode("big5"))
    assert "may not be Latin-1" in caplog.text


def test_novelty_sentences_keep_their_numbers_with_or_without_the_wrapper(read, formats):
    content = (formats / "novelty.sgml").read_text()
    unwrapped = "\n".join(line for line in content.split("\n") if line.startswith(("<s", "</")))
    for [document] in (read("a", content), read("b", unwrapped)):
        assert document.id == "APW19980609.0012"
        assert {s.id: document.text[s.start : s.end] for s in document.sentences} == {
            "4": "Ferry fares rise",
            "5": "Fares will rise in spring.",
            "6": "Islanders called the rise unfair.",
        }


def test_a_blog_page_is_reduced_to_its_visible_text_in_its_own_encoding(read, formats):
    content = (formats / "blog06.sgml").read_text("utf-8")
    page = Document(
        "BLOG06-20051206-000-0000000001",
        "I love the new ferry café.\n\nFares & queues are another matter.",
        title="On the ferry",
        date=date(2005, 12, 5),
        metadata={"permalink": "http://blog.example/ferry"},
    )
    latin = content.replace("UTF-8", "ISO-8859-1").encode("latin-1")
    assert read("permalinks", content.encode() + latin) == [page, page]


def test_a_blog_page_of_over_ten_megabytes(read, formats):
    content = (formats / "blog06.sgml").read_text("utf-8").replace("love", "o" * 11_000_000)
    assert read("permalinks", content)[0].text.endswith("another matter.")


FAULTS = {
    "cut short": "<DOC>\n<DOCNO>D2</DOCNO>\n<TEXT>Half",
    "in the middle of a tag": "<DO",
    "no end tag before the next": "<DOC><DOCNO>D2</DOCNO>\n" + doc("Good"),
    "no start tag": "<DOCNO>D2</DOCNO></DOC>",
    "no <DOCNO>": "<DOC><TEXT>Nameless</TEXT></DOC>",
    "limit of 5000": doc("<X>" * 6000),
}


@pytest.mark.parametrize(("fault", "rest"), FAULTS.items(), ids=FAULTS)
def test_a_faulty_document_is_refused_or_skipped(read, refusal, fault, rest):
    content = doc("Good") + rest
    assert re.search(f"file, line 5: .*{fault}", refusal("file", content))
    report = ReadReport()
    assert {d.text for d in read("file", content, skip_bad=True, report=report)} == {"Good"}
    assert len(report.skipped) == 1


def test_declared_entities_are_never_resolved(read, save):
    other = save("other.txt", "Not part of the corpus")
    doctype = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{other.as_uri()}"><!ENTITY a "&e;&e;">]>\n'
    assert read("file", doctype + doc("&e; &a;"))[0].text == "&e; &a;"


def test_a_record_past_the_limit_of_size_is_refused(refusal):
    assert "line 1: a record is longer than the limit" in refusal("file", doc("x" * 65 * 2**20))
