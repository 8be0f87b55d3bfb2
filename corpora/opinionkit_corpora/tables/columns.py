"""Finding the column for each field of a document."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from opinionkit_corpora.errors import BadRecordError, excerpt

# For each field, its usual names in order of preference, without case or punctuation.
_USUAL_NAMES = {
    "id": "id reviewid uniqueid documentid docid docno commentid",
    "text": """text reviewtext reviewbody reviewstext reviewcontent review content body
        verifiedreviews customerreview userreview fulltext reviews comment comments commenttext
        reviewcomment reviewcommentmessage reviewdescription feedbacktext sentence tweet message
        feedback 评论 评论内容 評論 内容""",
    "rating": """rating stars starrating overall star reviewrating reviewsrating overallrating
        userrating customerrating reviewscore reviewstars score ratings rate 评分 評分 星级""",
    "polarity": "polarity sentiment label sentimentlabel liked votedup recommended",
    "title": """reviewtitle reviewheadline reviewstitle reviewsummary summary title headline
        subject 标题""",
    "product": """product productid asin parentasin itemid businessid appid listingid
        clothingid productname producttitle item 商品""",
    "date": """date reviewdate unixreviewtime reviewsdate at createdat timestamp time reviewtime
        datetime created createddate publisheddate publishedat dateposted postedat 日期 时间""",
    "topic": "topic domain category productcategory producttype",
}
USUAL_NAMES = {field: names.split() for field, names in _USUAL_NAMES.items()}
FIELDS = tuple(USUAL_NAMES)
Suits = Callable[[str, str], bool]
"""Given a field and a column, says whether the column's cells could be that field."""


@lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    """Reduce `Review Text`, `review_text`, `reviewText` and `Rating (1-5)` to bare words."""
    return re.sub(r"\([^()]*\)|\[[^][]*\]|[\W_]", "", name).casefold()


def usual_columns(field: str, names: Iterable[str]) -> list[str]:
    """Return the columns that have one of the field's usual names, the likeliest first."""
    usual = USUAL_NAMES[field]
    matches = (name for name in names if plain_name(name) in usual)
    return sorted(matches, key=lambda name: (name != field, usual.index(plain_name(name))))


def found_columns(
    names: Iterable[str], given: Mapping[str, str], suits: Suits = lambda field, name: True
) -> dict[str, str]:
    """Match what can be matched: first the user's columns, then the usual names."""
    names = list(names)
    by_plain = {plain_name(name): name for name in reversed(names)}
    chosen = {}
    for field, wanted in given.items():
        if wanted in names and wanted:
            chosen[field] = wanted
        elif wanted.isdecimal() and 1 <= int(wanted) <= len(names):
            chosen[field] = names[int(wanted) - 1]
        elif plain_name(wanted) and plain_name(wanted) in by_plain:
            chosen[field] = by_plain[plain_name(wanted)]
    for field in FIELDS:
        if field in given:
            continue
        free = [name for name in usual_columns(field, names) if name not in chosen.values()]
        # Beside stars, a `label` or `sentiment` is nearly always some other program's output.
        if field == "polarity" and "rating" in chosen and suits("rating", chosen["rating"]):
            free = [name for name in free if plain_name(name) == field]
        if free:
            chosen[field] = next((name for name in free if suits(field, name)), free[0])
    return {field: chosen[field] for field in FIELDS if field in chosen}


def chosen_columns(
    names: Iterable[str], given: Mapping[str, str], suits: Suits = lambda field, name: True
) -> dict[str, str]:
    """Match the columns, and insist on a text and on every column that the user named."""
    names = list(names)
    chosen = found_columns(names, given, suits)
    listed = ", ".join(excerpt(name, 30) for name in names[:40]) or "no columns at all"
    for field, wanted in given.items():
        if wanted and field not in chosen:
            raise BadRecordError(f"no column {wanted!r} for the {field}. The columns are {listed}.")
    if "text" not in chosen and "sentences" not in names:
        raise BadRecordError(
            f"no column of text among {listed}. Name it with --column text=NAME, "
            "or by its number, as in --column text=2."
        )
    return chosen
