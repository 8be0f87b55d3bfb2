"""The places where sentences speak of a theme, as tables that the answers count and quote."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from opinionkit.config.themes import Theme
from opinionkit.engine.opinions import NO_THEME
from opinionkit.store.scope import Scope

PART = "theme_number >= 0 AND NOT whole"
"""An opinion that has a theme, and is no verdict on the whole."""
COMPLAINT = f"{PART} AND sign = -1"
_MANY_REVIEWS = 100
"""Among so many, what a single review says is more often a misreading than a finding."""

_CONTEXT = """s.review, sentence, request, opinions, s.rating AS sentence_rating, p_negative,
    p_positive, s."end" - s.start AS length, date, d.sign AS review_sign"""
_MENTIONS = f"""SELECT opinion, theme_number, whole, again, o.sign, o.rating, turned,
    (fit + clarity) / 2 AS fit, named, named_key, said, said_key,
    coalesce(coalesce(o.start, phrase_start) - s.start, 0) AS start,
    coalesce(coalesce(o."end", phrase_end) - s.start, 0) AS "end",
    coalesce(phrase_start - s.start, 0) AS phrase_start,
    coalesce(phrase_end - s.start, 0) AS phrase_end, {_CONTEXT}
FROM (FROM run.opinions WHERE {{condition}}) o
JOIN counted d ON d.review = o.review JOIN sentences s USING (sentence)"""
"""Offsets are in the sentence: the term's, or failing that the phrase's. `fit` is high for an
opinion that clearly means its theme, and 0 where that is unknown."""


def mentions_in(scope: Scope, condition: str = "true", /, **parameters: object) -> str:
    """Keep a table of the opinions that meet a condition."""
    return scope.keep(_MENTIONS.format(condition=condition), **parameters)


def as_one_theme(scope: Scope, condition: str, /, **parameters: object) -> str:
    """As `mentions_in`, with all of them under `NO_THEME`."""
    return scope.keep(
        f"""SELECT * REPLACE (
            {NO_THEME} AS theme_number,
            opinion > min(opinion) OVER (PARTITION BY sentence, sign) AS again
        ) FROM ({_MENTIONS.format(condition=condition)})""",
        **parameters,
    )


def mentions_at(scope: Scope, spans: Mapping[int, tuple[int, int]]) -> str:
    """Keep a table of a stretch in each of some sentences, with its sentence's own verdict."""
    return scope.keep(
        f"""SELECT sentence AS opinion, {NO_THEME} AS theme_number, false AS whole, false AS again,
            s.sign, s.rating::FLOAT AS rating, false AS turned, 0::FLOAT AS fit,
            NULL::VARCHAR AS named, named AS named_key, named AS said, named AS said_key,
            span[1] AS start, span[2] AS "end", 0 AS phrase_start, 0 AS phrase_end, {_CONTEXT}
        FROM (SELECT unnest($these::INTEGER[]) AS sentence, unnest($spans::INTEGER[][]) AS span)
        JOIN run.sentences s USING (sentence) JOIN counted d ON d.review = s.review""",
        these=list(spans),
        spans=list(map(list, spans.values())),
    )


def forms_of(theme: Theme) -> list[str]:
    """Its name, and then its other names."""
    return list(dict.fromkeys([theme.name, *theme.examples]))


def fewest_reviews(scope: Scope) -> int:
    """That a theme or a term needs to be listed."""
    return 1 + (scope.reviews >= _MANY_REVIEWS)


def commonest_themes(scope: Scope, mentions: str) -> list[int]:
    """By the number of reviews."""
    found = scope.rows(
        f"""SELECT theme_number FROM {mentions} GROUP BY theme_number
        HAVING count(DISTINCT review) >= $least ORDER BY count(DISTINCT review) DESC, 1""",
        least=fewest_reviews(scope),
    )
    return [theme for (theme,) in found]


def commonest_words(
    scope: Scope, mentions: str, column: str, group: str, top: int
) -> defaultdict[Any, list[str]]:
    """For each `group`, a column's `top` values, each in its commonest spelling."""
    found = scope.rows(
        f"""SELECT owner, arg_max(word, (uses, -earliest)),
            row_number() OVER (PARTITION BY owner ORDER BY sum(uses) DESC, min(earliest)) AS place
        FROM (
            SELECT {group} AS owner, {column}_key AS key, {column} AS word, count(*) AS uses,
                min(opinion) AS earliest
            FROM {mentions} WHERE word IS NOT NULL GROUP BY ALL
        ) GROUP BY owner, key QUALIFY place <= $top ORDER BY place""",
        top=top,
    )
    words = defaultdict(list)
    for owner, word, _ in found:
        words[owner].append(word)
    return words
