"""Exports of review sites and survey tools. All are look-alikes, with model-written text."""

import json
import logging
from datetime import date

import pytest

from opinionkit_corpora import ReadReport, TextSection, read_documents

GOOD, BAD = "The porch gets the morning sun.", "Our tap dripped all night long."
MORE = "We came by train in the spring."


@pytest.fixture
def roles(save):
    """Return the column of each role in a table with this header and these rows."""

    def roles(*lines, **options):
        report = ReadReport()
        list(read_documents(save("a.csv", "\n".join(lines) + "\n"), report=report, **options))
        return report.files[0].columns

    return roles


def sides(document):
    return [(document.text[it.start : it.end], it.polarity) for it in document.sections]


@pytest.mark.parametrize(
    "header",
    [
        *("Pros;Cons", "liked;disliked", "likes;dislikes", "Positive review;Negative review"),
        *("review_pros;review_cons", "Vorteile;Nachteile", "Points forts;Points faibles"),
        *("优点;缺点", "Достоинства;Недостатки", "Went well;Could be better", "the_good;the_bad"),
        *("What do you like best?;What do you dislike?", "Strengths;Weaknesses"),
        "What did you like most?;What did you like least?",
        "What did you enjoy about the stay?;What could we improve?",
    ],
)
def test_the_sides_of_a_review_are_its_sections(read, header):
    [review] = read("a.csv", f"{header};stars\n{GOOD};{BAD};3\n")
    assert review.text == f"{GOOD}\n\n{BAD}"
    assert sides(review) == [(GOOD, "positive"), (BAD, "negative")]
    assert (review.rating, review.polarity, review.metadata) == (3, None, {})


@pytest.mark.parametrize("name", ["Comment", "Is there anything else you would like to add?"])
def test_a_comment_joins_the_sides_but_a_title_and_a_reply_do_not(read, name):
    header = f"Review title;{name};Pros;Cons;Reply to the review"
    [review] = read(
        "a.csv", f"{header}\nA fair deal for once;{MORE};{GOOD};{BAD};We are so sorry.\n"
    )
    assert sides(review) == [(MORE, None), (GOOD, "positive"), (BAD, "negative")]


@pytest.mark.parametrize(
    "filler", ["", "No Negative", "none", "Nothing!", "N/A", "-", "nothing really", "Keine", "无"]
)
def test_a_filler_is_no_text(read, filler):
    first, second = read("a.csv", f"pros;cons\n{GOOD};{filler}\n{filler};Nothing worked\n")
    assert (first.text, first.sections) == (GOOD, (TextSection("pros", 0, len(GOOD), "positive"),))
    assert sides(second) == [("Nothing worked", "negative")]


def test_counts_and_choices_are_no_sides(read):
    rows = f"{GOOD};3;1;yes;Very Good Value\n{BAD};0;2;no;Fairly Good Value\n"
    first, _ = read("a.csv", f"review;likes;dislikes;liked;good value class\n{rows}")
    assert (first.text, first.sections, first.polarity) == (GOOD, (), "positive")


def test_sides_may_be_lists_or_inner_fields(read):
    record = {"rating": 4, "content": {"pros": ["Light", "Cheap"], "cons": ["Loud"]}}
    [review] = read("a.json", json.dumps([record]))
    assert sides(review) == [("Light\nCheap", "positive"), ("Loud", "negative")]


def test_named_columns_of_text_are_read_in_the_order_given(read, refusal):
    content = f"first;second;cons\n{GOOD};{MORE};{BAD}\n"
    [review] = read("a.csv", content, columns={"text": ["second", 1]})
    assert (sides(review), review.metadata) == ([(MORE, None), (GOOD, None)], {"cons": BAD})
    assert "no column 'third'" in refusal("a.csv", content, columns={"text": ["first", "third"]})
    assert "only the text" in refusal("a.csv", content, columns={"date": ["first", "second"]})


@pytest.mark.parametrize(
    "header",
    [
        "Item Title;Stars Awarded;Submitted At;Customer Feedback",
        "restaurant_name;overall_score;date_of_visit;guest_comment",
        "courseTitle;ratingValue;datePublished;reviewBody",
        "Produktname;Sternebewertung;Bewertungsdatum;Bewertungstext",
        "Artikel;Sterne;Erstellt am;Bewertung",
        "Nom du produit;Note;Date de l'avis;Avis",
        "Producto;Puntuación;Fecha de publicación;Comentario",
        "Nome do produto;Nota;Data;Avaliação",
        "Prodotto;Voto;Data recensione;Testo",
        "Productnaam;Beoordeling;Datum;Opmerking",
        "Produkt;Ocena;Data dodania;Treść opinii",
        "Товар;Оценка;Дата;Отзыв",
        "商品名称;评分;评论时间;评价内容",
        "商品名;評価;投稿日;レビュー本文",
        "상품명;별점;작성일;리뷰 내용",
        "Which product did you buy?;How would you rate it?;Timestamp;Why did you give that rating?",
        "SKU;Rating;When;What they said",
    ],
)
def test_roles_are_found_under_other_names_and_in_other_languages(roles, header):
    found = roles(header, f"Lamp;5;2024-03-01;{GOOD}", f"Rug;2;2024-03-09;{BAD}")
    names = dict(zip(("product", "rating", "date", "text"), header.split(";"), strict=True))
    assert found == names


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Average Rating", ("4.5", "4")),
        ("rating_count", ("3", "5")),
        ("Helpful votes", ("1", "4")),
        ("Reply date", ("2024-03-01", "2024-03-02")),
        ("Date of birth", ("1980-03-01", "1990-03-02")),
        ("App version", ("1.2.24", "1.3.24")),
        ("Customer ID", ("c1", "c2")),
        ("Product description", (MORE, GOOD)),
        ("Job title", ("Clerk", "Cook")),
        ("Note", ("call back", "refunded")),
    ],
)
def test_a_look_alike_takes_no_role(read, name, cells):
    first, _ = read("a.csv", f"review;{name}\n{GOOD};{cells[0]}\n{BAD};{cells[1]}\n")
    assert (first.id, first.rating, first.date, first.product, first.title) == ("a:1", *[None] * 4)
    assert first.metadata == {name: cells[0]}


def test_values_alone_can_tell_a_date_and_a_rating(roles):
    found = roles("review;x;y", f"{GOOD};5/5;3 March 2024", f"{BAD};1/5;9 March 2024")
    assert found == {"text": "review", "rating": "x", "date": "y"}


def test_a_first_review_is_never_taken_for_the_header(refusal):
    for first in (GOOD, "Good review", "Would I go again?", "Best hotel on the coast by far"):
        assert "--column text=" in refusal("a.csv", f"5;{first}\n1;{BAD}\n3;{MORE}\n")


@pytest.mark.parametrize("means", [("4.3", "3.8"), ("4.5", "4")])
def test_a_products_average_gives_way_to_the_reviewers_stars(read, caplog, means):
    rows = [f"{p};{m};{s};{GOOD}" for p, m in zip("AB", means, strict=True) for s in (1, 5)]
    reviews = read("a.csv", "\n".join(["product;rating;user score;text", *rows]))
    assert [review.rating for review in reviews] == [1, 5, 1, 5]
    assert "'rating' looks like the product's average" in caplog.text


def test_an_average_alone_is_no_rating_unless_the_user_or_our_own_format_says_so(read):
    rows = [{"id": str(n), "text": GOOD, "rating": 4.3, "product": "Lamp"} for n in range(3)]
    table = "product,rating,text\n" + f"Lamp,4.3,{GOOD}\n" * 3
    assert read("a.csv", table)[0].rating is None
    assert read("a.csv", table, columns={"rating": "rating"})[0].rating == 4.3
    assert read("a.jsonl", "\n".join(map(json.dumps, rows)))[0].rating == 4.3


@pytest.mark.parametrize(
    ("columns", "cells", "advice"),
    [
        ("Q7", ("1", "3", "5"), "--column rating="),
        ("Room rating;Staff rating", ("1;2", "3;3", "5;4"), "--column rating="),
        ("Guest score", ("2.5", "8", "9"), "--scale"),
        ("Posted on", ("01/02/2024", "03/02/2024", "04/02/2024"), "--date-order"),
        ("Posted on", ("2024-01-02", "2024-01-03", "soon"), "--column date="),
        ("a;b", ("2024-01-02;2024-01-05",) * 3, "--column date="),
        ("Name", ("Lamp", "Lamp", "Rug"), "--column product="),
        ("Comment", (GOOD, BAD, MORE), "--column text="),
    ],
)
def test_what_looks_like_a_missing_role_is_kept_and_warned_of(read, caplog, columns, cells, advice):
    first, *_ = read("a.csv", "\n".join([f"text;{columns}", *(f"Fine;{cell}" for cell in cells)]))
    assert first.metadata == dict(zip(columns.split(";"), cells[0].split(";"), strict=True))
    assert advice in caplog.text


def test_a_read_says_what_became_of_the_columns_once_for_files_alike(save, tmp_path, caplog):
    caplog.set_level(logging.INFO)
    save("1.csv", "Review,rating,Town\nGood,5,Ely\n")
    save("2.csv", "Review,rating,Town\nBad,1,Rye\n")
    save("3.csv", "Review\nFine\n")
    list(read_documents(tmp_path))
    assert [message.replace(f"{tmp_path}/", "") for message in caplog.messages] == [
        "1.csv: text from 'Review', rating; metadata: 'Town'",
        "3.csv: text from 'Review'",
        "3.csv has no rating, though 2.csv has.",
    ]


def test_neither_stars_nor_their_copies_become_metadata(read):
    content = "text;stars;Rating text;x;Town\nGood;5;5 stars;★★★★★;Ely\nBad;1;1 star;★;Rye\n"
    assert read("a.csv", content)[0].metadata == {"Town": "Ely"}
    assert read("a.csv", "text;stars\nGood;5\n", columns={"rating": ""})[0].metadata == {}


ANSWERS = f"R1;2024-05-02 10:00;9;{GOOD}\nR2;2024-05-03 11:00;3;{BAD}\n"
ASKED = "How likely are you to recommend us?;What is the main reason for your score?"
CODES = ";".join(f'"{{""ImportId"":""f{number}""}}"' for number in range(4))
SURVEYS = {
    "questions": f"Respondent ID;Start Date;{ASKED}",
    "codes and questions": f"ResponseId;RecordedDate;Q1;Q2\nResponse ID;Recorded Date;{ASKED}",
    "bare codes": f"V1;V2;V3;V4\nResponse ID;Date;{ASKED}",
    "three rows": f"ResponseId;RecordedDate;Q1;Q2\nResponse ID;Recorded Date;{ASKED}\n{CODES}",
    "kinds of answer": f"Respondent ID;Start Date;{ASKED}\n;;Response;Open-Ended Response",
    "groups above": f"About you;;Your visit;\nRespondent ID;Start Date;{ASKED}",
}


@pytest.mark.parametrize("header", SURVEYS.values(), ids=SURVEYS)
def test_a_survey_is_read_by_its_questions(read, header):
    answers = read("a.csv", f"{header}\n{ANSWERS}")
    assert [(it.id, it.text, it.rating, it.recommendation, it.date.day) for it in answers] == [
        ("R1", GOOD, 4.6, 9, 2),
        ("R2", BAD, 2.2, 3, 3),
    ]


@pytest.mark.parametrize("first", ["Why so slow?;;", "Response;;", "Fine;Not rated;a week ago"])
def test_a_first_review_with_no_numbers_is_no_header(read, first):
    assert len(read("a.csv", f"text;stars;date\n{first}\nGood;5;2024-01-02\nBad;1;2024-01-03")) == 3


def test_the_open_answers_of_a_survey_make_one_review(read):
    asked = "Tell us about your visit;Any other comments?;Which room was it?;comment"
    rows = "".join(f"{text};{text[4:9]};Garden Room;checked\n" for text in (GOOD, BAD, MORE))
    assert read("a.csv", f"{asked}\n{rows}")[0].text == f"{GOOD}\n\nporch"
    rows = "".join(f"{text};checked\n" for text in (GOOD, BAD, MORE))
    assert read("a.csv", f"Why so?;comment\n{rows}")[0].text == GOOD
    [answer] = read("a.csv", f"Q1;Q2\nWhat did you like?;What did you dislike?\n{GOOD};{BAD}\n")
    assert sides(answer) == [(GOOD, "positive"), (BAD, "negative")]


def test_a_recommendation_beside_stars_has_a_field_of_its_own(read):
    reviews = read("a.csv", "text;stars;NPS\nGood;5;10\nBad;1;0\nFine;3;-1\n")
    assert [(it.rating, it.recommendation, it.metadata) for it in reviews] == [
        (5, 10, {}),
        (1, 0, {}),
        (3, None, {}),
    ]


REVIEWS = [{"text": GOOD, "stars": 5}, {"text": BAD, "stars": 1}]
LAMP = {"name": "Lamp", "description": MORE, "rating": 3.5, "date": "2020-01-01"}
NESTED = {
    "one product": {**LAMP, "reviews": REVIEWS},
    "a product beside": {"product": LAMP, "data": {"items": REVIEWS}},
    "products": [{"name": "Rug", "text": MORE}, {**LAMP, "text": MORE, "reviews": REVIEWS}],
    "products by id": {"p1": {**LAMP, "reviews": REVIEWS}, "p2": {"name": "Rug", "reviews": []}},
    "lists by product": {"Lamp": REVIEWS, "Rug": []},
    "shops": [{"shop": "Ely", "products": [{**LAMP, "feedback": REVIEWS}]}],
    "reviews by id": [{"asin": "Lamp", "reviews": {"r1": REVIEWS[0], "r2": REVIEWS[1]}}],
    "a graph": {"data": {**LAMP, "reviews": {"edges": [{"node": it} for it in REVIEWS]}}},
    "texts with a language": {
        "displayName": {"text": "Lamp"},
        "reviews": [{**it, "text": {"text": it["text"], "language": "en"}} for it in REVIEWS],
    },
    "linked data": {
        **LAMP,
        "aggregateRating": {"ratingValue": 3.5},
        "review": [
            {
                "reviewBody": it["text"],
                "reviewRating": {"ratingValue": it["stars"], "bestRating": 5},
            }
            for it in REVIEWS
        ],
    },
}


@pytest.mark.parametrize("value", NESTED.values(), ids=NESTED)
def test_reviews_under_a_product_take_its_name_and_nothing_else(read, value):
    expected = [(GOOD, 5, "Lamp", None), (BAD, 1, "Lamp", None)]
    files = {"a.json": json.dumps(value, indent=1)}
    if isinstance(value, list):
        files["a.jsonl"] = "\n".join(map(json.dumps, value))
    for name, content in files.items():
        assert [(it.text, it.rating, it.product, it.date) for it in read(name, content)] == expected


def test_a_key_is_the_id_of_its_review(read):
    content = json.dumps({"summary": {"total": 2}, "reviews": {"a7": REVIEWS[0], "b9": REVIEWS[1]}})
    assert [(it.id, it.text) for it in read("a.json", content)] == [("a7", GOOD), ("b9", BAD)]


@pytest.mark.parametrize("key", ["replies", "comments", "translations"])
def test_what_is_listed_under_a_review_is_its_metadata(read, key):
    listed = [{"text": MORE}]
    reviews = read("a.json", json.dumps([{**review, key: listed} for review in REVIEWS]))
    assert [(it.text, it.metadata) for it in reviews] == [
        (GOOD, {key: listed}),
        (BAD, {key: listed}),
    ]


def test_a_feed_wraps_each_value_in_an_object(read):
    fields = {"id": "71", "updated": "2024-05-02T03:04:05-07:00", "im:rating": "2", "content": BAD}
    entry = {name: {"label": value} for name, value in fields.items()}
    [review] = read("a.json", json.dumps({"feed": {"entry": [entry]}}))
    assert (review.id, review.text, review.rating, review.date) == ("71", BAD, 2, date(2024, 5, 2))


@pytest.mark.parametrize(
    "rows",
    [
        [("2", '"Huge, they said', "a"), ("5", "Bright", "b"), ("4", 'A fine 24"', "c")],
        [("2", '"Huge, they said', "a"), ("4", "Fine", '24"')],
    ],
)
def test_stray_quotes_in_a_tsv_merge_no_rows(read, rows):
    content = "\n".join(map("\t".join, [("stars", "text", "size"), *rows]))
    assert [review.text for review in read("a.tsv", content)] == [text for _, text, _ in rows]


def test_a_quoted_cell_of_a_tsv_may_still_span_lines(read):
    assert read("a.tsv", 'stars\ttext\n2\t"One\nTwo"\n5\tGood\n')[0].text == "One\nTwo"
