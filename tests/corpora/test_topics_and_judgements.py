import pytest

from opinionkit_corpora import CorpusError, Judgement, Topic, read_documents, read_topics


def test_trec_topics_with_and_without_end_tags(formats):
    assert list(read_topics(formats / "topics.txt")) == [
        Topic(
            "007",
            "Harbour dredging and fish stocks",
            "Find reports on dredging in harbours.",
            "A relevant report names the harbour.",
        ),
        Topic("8", "Ferry fares rise", fields={"toptype": "opinion"}),
    ]


NTCIR_TOPICS = {
    "CIRB010": "<xml>\r\n<topic><number>001</number><title>渡輪</title><question>查詢</question>"
    "<narrative>背景 相關</narrative><concepts>票價、島民。</concepts></topic></xml>",
    "CLIR": "<TOPIC><NUM>001</NUM><TITLE>渡輪</TITLE><DESC>查詢</DESC>"
    "<NARR><BACK>背景</BACK><REL>相關</REL></NARR><CONC>票價，島民</CONC></TOPIC>",
    "NTCIR-1": "<TOPIC q=001><TITLE>渡輪</TITLE><DESCRIPTION>查詢</DESCRIPTION>"
    "<NARRATIVE>背景 相關</NARRATIVE><CONCEPT>票價, 島民</CONCEPT></TOPIC>",
}


@pytest.mark.parametrize("content", NTCIR_TOPICS.values(), ids=NTCIR_TOPICS)
def test_ntcir_topics(read, content):
    [topic] = read("topics", content.encode("big5"))
    assert (topic.id, topic.title, topic.description) == ("001", "渡輪", "查詢")
    assert (topic.narrative, topic.concepts) == ("背景 相關", ("票價", "島民"))


def test_a_topic_needs_a_number(refusal):
    assert "line 2: the topic has no number" in refusal("topics", "\n<top><title>Ferry</top>")


@pytest.mark.parametrize(
    "content",
    [
        "7 0 D1 2\n7 0 D2 0\n",
        "# made in May\r\n7\tQ0\tD1\t2\r\n\r\n7   Q0  D2  0",
        "topic,iteration,docno,grade\n7,0,D1,2\n7,0,D2,0\n",
        "7 A D1 1\n7 C D2 0\n",
        "7 D1 L2\n7 D2 L0\n",
    ],
)
def test_qrels(read, content):
    assert read("qrels.txt", content) == [Judgement("7", "D1", 2), Judgement("7", "D2", 0)]


def test_a_faulty_judgement_is_refused(refusal):
    message = refusal("qrels.txt", "7 0 D1 2\n7 0 D2\n7 0 D3 -1\n")
    assert "line 2: expected 'topic 0 docno grade'" in message


def test_a_document_comes_once_for_each_topic_that_judges_it(formats, caplog):
    documents = read_documents(
        formats / "news.sgml", topics=formats / "topics.txt", judgements=formats / "qrels.txt"
    )
    assert [(d.id, d.topic, d.query, d.grade, d.polarity) for d in documents] == [
        ("AP890102-0007", "8", "Ferry fares rise", 1, None),
        ("FT911-12", "7", "Harbour dredging and fish stocks", 2, None),
        ("FT911-12", "8", "Ferry fares rise", 0, None),
        ("FBIS3-21", "7", "Harbour dredging and fish stocks", 0, None),
    ]
    assert "no judgement: 1" in caplog.text


def test_blog06_grades_are_polarities_unless_the_user_says_otherwise(formats, save):
    lines = (f"{850 + grade} 0 BLOG06-20051206-000-0000000001 {grade}\n" for grade in range(-1, 5))
    page, qrels = formats / "blog06.sgml", save("qrels", "".join(lines))
    polarities = [document.polarity for document in read_documents(page, judgements=qrels)]
    assert polarities == [None, None, "other", "negative", "other", "positive"]
    assert not any(d.polarity for d in read_documents(page, judgements=qrels, grades="relevance"))


def test_novelty_judgements_mark_sentences(formats, save):
    [document] = read_documents(
        formats / "novelty.sgml",
        judgements=formats / "novelty-relevant.txt",
        novel=save("new", "8 APW19980609.0012:6\n"),
    )
    marks = [(sentence.relevant, sentence.novel) for sentence in document.sentences]
    assert marks == [(False, False), (True, False), (True, True)]


@pytest.mark.parametrize(
    ("qrels", "message"),
    [
        ("7 0 ELSEWHERE-1 1\n", "None of the 4 documents is judged"),
        ("7 0 FT911-12 1\n7 0 FT911-12 2\n", "has the grades 1 and 2"),
        ("7 FT911-12:3\n", "Sentence 3 of document 'FT911-12' is judged but not there"),
    ],
)
def test_judgements_that_do_not_fit_are_refused(formats, save, qrels, message):
    with pytest.raises(CorpusError, match=message):
        list(read_documents(formats / "news.sgml", judgements=save("qrels", qrels)))
