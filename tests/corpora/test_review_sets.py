"""Research data sets with layouts of their own, and plain text."""

from datetime import date

import pytest

from opinionkit_corpora import Aspect, Assessment, Document, read_documents

ASSESSORS = {
    name: [f"{column}_{assessor}" for assessor in "abc"]
    for name, column in [("opinionated", "opinion"), ("polarity", "polarity"), ("holder", "holder")]
}


def sentences(document):
    return [(document.text[s.start : s.end], s.polarity) for s in document.sentences]


def test_blitzer(formats):
    first, _ = read_documents(formats / "kettle.review")
    assert first == Document(
        "K100:quick:one",
        'It boils a litre in <3 minutes, and the "keep warm" switch works.',
        rating=5,
        title="Quick & quiet",
        product="K100",
        date=date(2006, 10, 29),
        topic="kitchen",
    )


@pytest.mark.parametrize("inside", ["Good", "<text>Good</text>"])
def test_a_review_element_may_give_fields_as_attributes(read, inside):
    content = f'<reviews><review id="r1" rating="4">{inside}</review></reviews>'
    assert read("a.xml", content) == [Document("r1", "Good", 4)]


def test_hu_and_liu_with_a_malformed_mark(formats):
    first, second = read_documents(formats / "hu-liu.txt")
    assert (first.title, second.title) == ("Quick and quiet", "Leaks")
    assert sentences(first) == [
        ("It boils very fast and the handle is comfortable.", "positive"),
        ("I bought it in May.", None),
    ]
    assert [sentence.aspects for sentence in second.sentences] == [
        (Aspect("lid", "negative", 2, flags=("u",)),),
        (Aspect("look", "positive", 1), Aspect("spout", "negative", flags=("cc",))),
    ]


def test_hu_and_liu_without_titles_is_one_document(read):
    [document] = read("a.txt", "lid[-2]##It leaks.\n##I bought it.\n")
    assert sentences(document) == [("It leaks.", "negative"), ("I bought it.", None)]


def test_semeval_2016_offsets_index_the_whole_review(formats):
    [review] = read_documents(formats / "semeval.xml")
    assert [polarity for _, polarity in sentences(review)] == [None, "other", "positive"]
    aspects = review.sentences[1].aspects
    assert [(review.text[a.start : a.end], a.polarity, a.category) for a in aspects] == [
        ("soup", "positive", "FOOD#QUALITY"),
        ("waiter", "negative", "SERVICE#GENERAL"),
    ]


SEMEVAL_2014 = """<sentences><sentence id="9"><text>The soup is hot.</text>
<aspectTerms><aspectTerm term="soup" polarity="conflict" from="4" to="8"/></aspectTerms>
<aspectCategories><aspectCategory category="food" polarity="neutral"/></aspectCategories>
</sentence></sentences>"""


def test_semeval_2014(read):
    [document] = read("a.xml", SEMEVAL_2014)
    assert document.id == "9"
    assert document.sentences[0].aspects == (
        Aspect("soup", "other", start=4, end=8, flags=("conflict",)),
        Aspect(None, "other", category="food"),
    )


def test_semeval_that_declares_entities_is_refused(refusal):
    content = '<!DOCTYPE s [<!ENTITY e "hot">]>\n' + SEMEVAL_2014.replace("hot", "&e;")
    assert "declares entities" in refusal("a.xml", content)


def test_finegrained(formats):
    first, second = read_documents(formats / "finegrained.txt")
    assert (first.id, first.topic, first.rating) == ("kitchen_pos_1", "kitchen", 5)
    assert sentences(first) == [("It boils fast.", "positive"), ("I bought it in May.", "other")]
    assert [polarity for _, polarity in sentences(second)] == ["negative", "other"]


def test_strength_ratings_are_halved_and_survive_a_spreadsheet(formats, read):
    documents = list(read_documents(formats / "strength.tsv"))
    assert [[s.rating for s in d.sentences] for d in documents] == [[1.2, -0.05], [-1.5]]
    content = (formats / "strength.tsv").read_text().replace("\t", ";").replace("2.4", "2,4")
    assert read("a.csv", "Mean ratings\n" + content) == documents


def test_assessors_vote_on_each_sentence(formats):
    path = formats / "assessors.csv"
    first, second = read_documents(path, "assessors", reader_options=ASSESSORS)
    assert sentences(first) == [
        ("Fares will rise in spring.", "other"),
        ("Islanders called the rise unfair.", "negative"),
    ]
    assert first.sentences[0].assessments[1:] == (
        Assessment("polarity_b", opinionated=False),
        Assessment("polarity_c", opinionated=True, polarity="negative", holder="author"),
    )
    assert sentences(second) == [("Traders welcomed the plan.", "positive")]


@pytest.mark.parametrize(
    ("options", "message"),
    [({}, "name one column for each assessor"), ({"polarity": "p1,p3"}, "no column 'p3'")],
)
def test_assessors_need_a_sound_column_map(refusal, options, message):
    content = "text,p1,p2\nGood,POS,POS\n"
    assert message in refusal("a.csv", content, format="assessors", reader_options=options)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("kettle.review", "</title>", "", "line 1: <title> has no end tag"),
        ("semeval.xml", "&amp;", "&", "line 9: the XML is damaged"),
        ("semeval.xml", '"negative"', '"rude"', "the polarity 'rude'"),
        ("finegrained.txt", "mix\t", "odd\t", "line 9: the polarity 'odd'"),
        ("strength.tsv", "-3.0", "-5.0", "line 3: the rating '-5.0' is not within -4 to 4"),
        ("strength.tsv", "dreadful.", "dreadful.\nTotal\t-0.7\t", "line 4: expected three cells"),
    ],
)
def test_a_fault_is_refused_with_its_line(formats, refusal, name, old, new, message):
    assert message in refusal(name, (formats / name).read_text().replace(old, new))


@pytest.mark.parametrize(
    ("unit", "texts"),
    [
        ("line", ["Good, really.", "Review", "Bad."]),
        ("paragraph", ["Good, really. Review", "Bad."]),
        ("file", ["Good, really.\nReview\n\nBad."]),
    ],
)
def test_plain_text(read, unit, texts):
    documents = read("a.txt", "Good, really.\nReview\n\nBad.\n", reader_options={"unit": unit})
    assert [document.text for document in documents] == texts


def test_a_binary_file_is_not_plain_text(refusal):
    assert "not a text file" in refusal("a.txt", bytes(range(256)))
