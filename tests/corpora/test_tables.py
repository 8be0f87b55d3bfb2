"""CSV and TSV as people save them, and the choice of columns that every table shares."""

import json
from datetime import date

import pytest

from opinionkit_corpora import Document, ReadReport, read_documents

CLEAN = "id,text,rating\nr1,The café is lovely,5\nr2,It broke,1\n"
DOCUMENTS = [Document("r1", "The café is lovely", 5), Document("r2", "It broke", 1)]


def test_columns_are_found_by_their_usual_names_and_reported(formats):
    report = ReadReport()
    documents = list(read_documents(formats / "reviews.csv", report=report))
    assert documents[1] == Document(
        "r2",
        'The lid cracked in a week. So much for "built to last".',
        rating=1,
        title="Leaks",
        product="kettle",
        date=date(2024, 2, 14),
    )
    assert report.files[0].columns == {
        "id": "Review ID",
        "text": "Review Text",
        "rating": "Stars",
        "title": "Headline",
        "product": "Product",
        "date": "Date",
    }


SAVED = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "padded": CLEAN.replace(",", " , "),
    "quoted": '"id", "text", "rating"\n"r1", "The café is lovely" ,"5"\n"r2","It broke","1"',
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "capitals": CLEAN.replace("id,text,rating", "ID,Review_Text,RATING (1-5)"),
    "title": "Reviews\nExported on Monday,,\n\n" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,\n\n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "index column": ",id,text,rating\n0,r1,The café is lovely,5.0\n1,r2,It broke,1.0\n",
    "joined files": "\ufeff" + CLEAN.replace("r2", "\ufeffid,text,rating\nr2"),
    "fenced": f"```csv\n{CLEAN}```\n",
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize("name", ["reviews.csv", "reviews.txt"])
def test_a_table_reads_the_same_however_it_was_saved(read, name, content):
    assert read(name, content) == DOCUMENTS


@pytest.mark.parametrize(
    ("text", "encoding"), [("房间很干净，服务也很好", "gbk"), ("房間很乾淨，服務也很好", "big5")]
)
def test_chinese_tables_are_decoded(read, text, encoding):
    assert read("a.csv", f"label,review\n1,{text}\n".encode(encoding))[0].text == text


def test_a_named_encoding_is_used_and_checked(read, refusal):
    content = "text\nfine\nПрекрасно\n".encode("koi8-r")
    assert read("a.csv", content, encoding="koi8-r")[1].text == "Прекрасно"
    assert "line 3: the text is not utf-8" in refusal("a.csv", content, encoding="utf-8")


def test_a_cell_may_hold_line_breaks_and_later_lines_keep_their_numbers(read, refusal):
    content = 'text,rating\n"Pros: light\n\nCons: loud",3\n'
    assert read("a.csv", content)[0].text == "Pros: light\n\nCons: loud"
    assert "a.csv, line 5: 'lots'" in refusal("a.csv", content + "Fine,lots\n")


def test_quotes_in_a_tsv_are_text_unless_they_wrap_cells(read):
    bare = read("a.tsv", 'text\trating\n"Wow" is all I say\t5\n"Never again\t1\n12" wide\t3\n')
    assert [d.text for d in bare] == ['"Wow" is all I say', '"Never again', '12" wide']
    assert read("a.tsv", 'text\trating\n"Say ""wow""\tnow"\t5\n')[0].text == 'Say "wow"\tnow'


def test_review_text_is_kept_as_it_is_written(read):
    texts = ["works.Then it broke", "Good<br />&#34;value&#34;", "AWFUL 😡", "", "N/A", "N/A"]
    documents = read("a.csv", "id,text,rating\n" + "".join(f"1,{text},3\n" for text in texts))
    assert documents == [Document("1", text, 3) for text in texts]


def test_a_review_may_be_longer_than_the_csv_modules_default_limit(read):
    text = " ".join(["word"] * 50_000)
    assert read("a.csv", f"text,rating\n{text},4\n")[0].text == text


def test_columns_can_be_named_numbered_or_dropped(read):
    content = "Score,What did you think?,Date\n5,Lovely,soon\n"
    for text in ("What did you think?", "what did you think", 2):
        columns = {"text": text, "date": ""}
        assert read("a.csv", content, columns=columns) == [Document("a:1", "Lovely", 5)]


def test_words_in_a_review_do_not_choose_the_separator(read):
    content = "5\tWell, the product, it works\n1\tNo\n2\tPoor\n"
    assert read("a.tsv", content, columns={"text": 2})[0].text == "Well, the product, it works"


def test_a_table_without_a_header_is_read_by_numbers(read):
    documents = read("a.csv", "5,Lovely\n1,Awful\n", columns={"text": 2, "rating": 1})
    assert [(d.text, d.rating) for d in documents] == [("Lovely", 5), ("Awful", 1)]


@pytest.mark.parametrize(
    "content",
    [
        "review,comment,stars\n1,Lovely,5\n2,Awful,1\n",
        "text,rating,content,score\n,,Lovely,5\n,,Awful,1\n",
        "text,rating,label\nLovely,5,0\nAwful,1,1\n",
    ],
    ids=["numbered reviews", "empty namesakes", "another program's label"],
)
def test_of_several_usual_names_the_one_that_holds_the_field_is_chosen(read, content):
    found = [(it.text, it.rating, it.polarity) for it in read("a.csv", content)]
    assert found == [("Lovely", 5, None), ("Awful", 1, None)]


def test_columns_that_take_turns_are_one_field(read, refusal, caplog):
    content = "id,content,score,comments,stars\nr1,The café is lovely,5,,\nr2,,,It broke,1\n"
    assert read("a.csv", content) == DOCUMENTS
    assert "where 'content' is empty, the text is read from 'comments'" in caplog.text
    assert read("a.csv", content, columns={"text": "content"})[1].text == ""
    assert "--scale" in refusal("a.csv", content.replace(",5,", ",9,"))


def test_a_column_that_is_filled_beside_the_text_never_stands_in_for_it(read):
    documents = read("a.csv", "review,comment\nGood,Thanks from the shop\n,Thanks again\n")
    assert [document.text for document in documents] == ["Good", ""]


@pytest.mark.parametrize(
    "content",
    ["product,text\nTotal,Minty", "text,stars\nAverage,3", "title,stars,text\nAverage,3,"],
)
def test_a_review_that_looks_like_a_total_is_kept(read, content):
    assert len(read("a.csv", content)) == 1


def test_a_product_is_one_product_however_its_accent_is_stored(read):
    documents = read("a.csv", "product,text\nCaf\u00e9,Good\nCafe\u0301,Bad\n")
    assert [document.product for document in documents] == ["Café", "Café"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("who,stars\nAnn,5\n", "a.csv: no column of text among 'who', 'stars'"),
        ("rating,feedback\n5,1\n1,0\n", "'feedback' holds only numbers"),
        ("text,rating,text\na,5,b\n", "line 1: two columns are called 'text'"),
        ("text,rating\nGood, really,5\n", "line 2: the header has 2 cells and this row has 3"),
        ("id,rating,text\n1,5,Good\n2,1", "line 3: the header has 3 cells and this row has 2"),
        ('text,rating\nFine,3\n"Good,5\nBad,1\n', "line 3: a quote is never closed"),
        ('text,rating\n"Wow" I say,5\n', "line 2: a quote is not closed, or not doubled"),
        ("id,text,rating\n1,Good,4\nTotal,,4\n", "line 3: the row is a total"),
        ("text,rating\n", "no documents"),
    ],
)
def test_a_faulty_table_is_refused_with_its_line(refusal, content, message):
    assert message in refusal("a.csv", content)


def test_a_named_column_must_exist(refusal):
    message = refusal("a.csv", CLEAN, columns={"rating": "stars"})
    assert "no column 'stars' for the rating. The columns are 'id', 'text', 'rating'" in message


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("text,rating\n,5\n,1\n", "every text is empty"),
        ("text,time\nA,2 min\nB,5 min\nC,1 h\n", "'time' holds no date"),
        ("text,rating\nGood,5\nBad\n", "line 3: a row is shorter than the header"),
    ],
)
def test_what_is_odd_but_readable_is_warned_of(read, caplog, content, warning):
    assert len(read("a.csv", content)) == content.count("\n") - 1
    assert warning in caplog.text


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_too_many_columns_are_refused_at_the_first_line(refusal, name):
    names = ["text", *(f"c{number}" for number in range(20_000))]
    content = ",".join(names) if name == "a.csv" else json.dumps(dict.fromkeys(names, "x"))
    assert "line 1: more than 20,000 columns" in refusal(name, f"{content}\n{content}\n")


def test_skipped_rows_are_counted_and_listed_once(read):
    report = ReadReport()
    content = "text,rating\nGood,5\nOdd,lots\nToo,many,cells\nBad,1\n"
    documents = read("a.csv", content, skip_bad=True, report=report)
    assert [document.text for document in documents] == ["Good", "Bad"]
    assert sorted(problem.line for problem in report.skipped) == [3, 4]


def test_skipping_every_row_is_an_error(refusal):
    assert "1 were skipped" in refusal("a.csv", "text,rating\nOdd,lots\n", skip_bad=True)
