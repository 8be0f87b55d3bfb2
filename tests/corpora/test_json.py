import json

import pandas as pd
import pytest

from opinionkit_corpora import Document, ReadReport, SentenceSpan

ROWS = [{"id": "r1", "text": "The café", "rating": 5}, {"id": "r2", "text": "Broke", "rating": 1}]
DOCUMENTS = [Document(**row) for row in ROWS]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS)
LAYOUTS = {
    "lines": LINES,
    "blank lines": "\ufeff\n" + LINES.replace("\n", "\r\n\r\n"),
    "utf-16": LINES.encode("utf-16"),
    "array": json.dumps(ROWS, indent=2),
    "indented objects": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "wrapped": json.dumps({"result": {"tags": ["a"], "reviews": ROWS}}),
    "inner objects": json.dumps([{"review": row} for row in ROWS]),
    "lists by column": json.dumps(pd.DataFrame(ROWS).to_dict("list")),
    **{
        f"pandas {orient}": pd.DataFrame(ROWS).to_json(orient=orient)
        for orient in ("records", "columns", "index", "split", "table")
    },
}


@pytest.mark.parametrize("content", LAYOUTS.values(), ids=LAYOUTS)
def test_every_usual_layout_gives_the_same_documents(read, content):
    assert read("a.json", content) == DOCUMENTS


def test_an_array_larger_than_a_block_is_read_whole_and_its_lines_are_known(read, refusal):
    rows = [{"text": f"Review {number} " + "x" * 500} for number in range(1500)]
    assert [d.text for d in read("a.json", json.dumps(rows))] == [row["text"] for row in rows]
    rows[-1]["rating"] = "lots"
    assert "line 4499: 'lots'" in refusal("a.json", json.dumps(rows, indent=1))


def test_given_sentences_are_joined_or_found_in_the_text(read):
    sentences = ["Dr. No. Yes.", {"text": "Bad.", "polarity": "negative"}]
    [joined] = read("a.jsonl", json.dumps({"sentences": sentences}))
    assert joined.text == "Dr. No. Yes. Bad."
    assert joined.sentences == (SentenceSpan(0, 12), SentenceSpan(13, 17, "negative"))
    [found] = read("a.jsonl", json.dumps({"text": " Dr. No. Yes.\n\nBad.", "sentences": sentences}))
    assert found.sentences == (SentenceSpan(1, 13), SentenceSpan(15, 19, "negative"))


def test_an_export_may_leave_out_an_empty_review(read):
    content = '{"reviewText": "Good", "overall": 5}\n{"overall": 1}\n'
    assert [(d.text, d.rating) for d in read("a.json", content)] == [("Good", 5), ("", 1)]


def test_records_may_use_other_usual_keys(read):
    other = {"reviewId": "r2", "content": "Broke", "Stars": 1}
    assert read("a.json", json.dumps([ROWS[0], other])) == DOCUMENTS


def test_fields_with_no_role_are_metadata_and_our_own_metadata_takes_no_role(read):
    record = {"text": "Good", "votes": [1, None], "user": {"town": "Ely"}, "none": None}
    own = {"rating": 4.3, "date": "2024-01-02", "box": {"size": 2}}
    [document] = read("a.jsonl", json.dumps({**record, "metadata": own}))
    assert document == Document(
        "a:1", "Good", metadata={"votes": [1, None], "user.town": "Ely", **own}
    )


def test_a_text_past_the_limit_is_refused_in_an_array_too(refusal):
    content = json.dumps([{"text": "x" * (2**26 + 1)}])
    assert "line 1: a record is longer than the limit" in refusal("a.json", content)


def test_half_an_emoji_is_replaced(read):
    assert read("a.jsonl", r'{"text": "Nice \ud83d"}')[0].text == "Nice \ufffd"


FAULTS = {
    '{"text": "cut sh': "is not a whole JSON object",
    "5": "expected an object",
    '{"txet": "Good"}': 'neither "text" nor "sentences"',
    '{"text": ["Good"]}': "not text",
    '{"text": "Good", "sentences": ["Bad"]}': "is not in",
    '{"text": "Good", "sentences": [{"start": 2, "end": 9}]}': "must be in order",
    '{"sentences": [{"text": "Good", "polarity": "nice"}]}': "the polarity 'nice'",
    '{"text": "Good", "opinions": [{"tag": "KW", "start": 0, "end": 4}]}': "Ku's six tags",
    '{"text": ' + "[" * 100_000: "nested too deeply",
}


@pytest.mark.parametrize(("line", "fault"), FAULTS.items(), ids=FAULTS.values())
def test_a_faulty_line_is_refused_or_skipped(read, refusal, line, fault):
    content = f"{LINES}{line}\n{LINES}"
    message = refusal("a.jsonl", content)
    assert "a.jsonl, line 3: " in message
    assert fault in message
    report = ReadReport()
    assert read("a.jsonl", content, skip_bad=True, report=report) == DOCUMENTS * 2
    assert [problem.line for problem in report.skipped] == [3]


def test_a_line_that_is_not_utf8_is_refused_or_skipped(read, refusal):
    content = LINES.encode() + '{"text": "café"}\n'.encode("latin-1")
    assert "line 3: the text is not utf-8" in refusal("a.jsonl", content)
    assert read("a.jsonl", content, skip_bad=True) == DOCUMENTS
