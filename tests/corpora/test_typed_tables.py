"""Excel, Parquet and pandas."""

import json
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pandas as pd
import pytest

from opinionkit_corpora import CorpusError, Document, read_documents

FRAME = pd.DataFrame(
    {
        "Review ID": [7, 8],
        "Review": ["Lovely", None],
        "Stars": [None, 1],
        "Date": [datetime(2024, 1, 2, 23, 30), None],
    }
)
DOCUMENTS = [Document("7", "Lovely", date=date(2024, 1, 2)), Document("8", "", 1)]


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


@pytest.mark.parametrize("frame", [FRAME, FRAME.set_index("Review ID"), FRAME.convert_dtypes()])
def test_a_frame(frame):
    assert list(read_documents(frame)) == DOCUMENTS


@pytest.mark.parametrize(("method", "name"), [("to_excel", "a.xlsx"), ("to_parquet", "a.parquet")])
def test_a_saved_frame_is_recognised_and_its_damage_reported(tmp_path, read, refusal, method, name):
    getattr(FRAME, method)(tmp_path / name)
    content = (tmp_path / name).read_bytes()
    assert read("no-suffix", content) == DOCUMENTS
    assert "Copy it again" in refusal(name, content[:-200])


def test_the_sheet_with_reviews_is_found_below_its_title(workbook):
    reviews = [["Kettle survey"], [], [None, "Comment", "Rating"], [None, "Lovely", 5]]
    path = workbook(Notes=[["Exported on Monday"]], Data=reviews)
    assert list(read_documents(path)) == [Document("book:1", "Lovely", 5)]


def test_of_two_sheets_with_reviews_one_must_be_chosen(workbook):
    path = workbook(May=[["text", "stars"], ["Good", 5]], June=[["text", "stars"], ["Bad", 1]])
    with pytest.raises(CorpusError, match=r"'May', 'June' all hold reviews.*--sheet"):
        list(read_documents(path))
    with pytest.raises(CorpusError, match="Did you mean 'June'"):
        list(read_documents(path, sheet="Jun"))
    assert [document.text for document in read_documents(path, sheet="June")] == ["Bad"]


def test_a_fault_has_the_number_of_its_row_in_the_sheet(workbook):
    path = workbook(Data=[["text", "stars"], [], ["Good", 5], ["Odd", "lots"]])
    with pytest.raises(CorpusError, match="line 4: 'lots'"):
        list(read_documents(path))


def test_excels_escapes_are_the_characters_that_they_stand_for(workbook):
    text = "One_x000D__x000A_two_x000B_three_x0009_four _xD83D__xDE00_ part_x1234_"
    [document] = read_documents(workbook(Data=[["text"], [text]]))
    assert document.text == "One\ntwo\nthree\tfour 😀 part_x1234_"


def test_typed_cells_become_json_values():
    frame = FRAME.assign(Paid=[Decimal("1.5"), None], Born=date(1990, 1, 2), Tags=[("a",), ()], N=3)
    first, _ = read_documents(frame.convert_dtypes(), columns={"date": "Date"})
    assert (
        json.dumps(first.metadata) == '{"Paid": 1.5, "Born": "1990-01-02", "Tags": ["a"], "N": 3}'
    )
