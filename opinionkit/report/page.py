"""Putting the data, the script and the styles into one page."""

import base64
import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2

from opinionkit.answers.explanation.reasons import REASONS
from opinionkit.answers.summary.impact import ENOUGH_REVIEWS, MOST_REVIEWS, overall_effects
from opinionkit.answers.themes.mentions import PART
from opinionkit.engine.filing import Filer
from opinionkit.report.alerts import Alerted
from opinionkit.report.facts import Facts
from opinionkit.report.linking import linked
from opinionkit.report.packing import Block, packed
from opinionkit.report.texts import Texts
from opinionkit.store.scope import Scope

MAX_BYTES = 14_900_000
_ELEMENT_BYTES = 100
"""Ample for the tags around a block."""
_ASSETS = Path(__file__).parent / "assets"
_STYLES = ("base", "text", "chart", "views", "print")
_DECIMALS = 6
_POLARITY = "['negative', 'other', 'positive'][sign + 2]"


def render(scope: Scope, filer: Filer) -> str:
    alerted = Alerted(scope, filer)
    facts = Facts(scope, alerted.quoted_reviews())
    texts, counted = Texts(facts), packed(facts.block())
    is_sample = len(facts.reviews["repeats"]) < _readable(scope)
    header = {
        "subject": scope.filter.title,
        "themes": facts.themes,
        "nouns": scope.tables.nouns,
        "columns": facts.filters,
        "withheld": facts.withheld,
        "parts": texts.parts,
        "reasons": ["" if key == "clear" else text for key, text in REASONS.items()],
        "unread": scope.left_out["language"],
        "effects": _effects(scope),
        "totals": _totals(scope) if is_sample else None,
        "latest": alerted.latest,
        "alerts": alerted.listed(facts.sentences["sentence"]),
    }
    draw = _drawing(scope.filter.title)
    room = MAX_BYTES - len(draw(header, [counted]).encode())
    return draw(header, [counted, *_as_many_as_fit(texts.blocks(), room)])


def _drawing(subject: str) -> Callable[[dict[str, Any], list[str]], str]:
    """What makes the page of a header and some blocks."""
    script = linked(_ASSETS / "main.js")
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(_ASSETS), autoescape=True)
    return lambda header, blocks: environment.get_template("report.html").render(
        subject=subject,
        version=version("opinionkit"),
        styles=[f"styles/{name}.css" for name in _STYLES],
        header=_json(header | {"digest": _digest("".join(blocks))}),
        blocks=blocks,
        script=script,
        script_hash=_digest(script),
    )


def _as_many_as_fit(blocks: Iterable[Block], room: int) -> Iterator[str]:
    """And the first in any case."""
    for number, text in enumerate(map(packed, blocks)):
        room -= len(text) + _ELEMENT_BYTES
        if number and room < 0:
            return
        yield text


def _effects(scope: Scope) -> dict[str, Any] | None:
    """What the page leans on, when it works out the costs for its filters."""
    if scope.tables.nouns or not (effects := overall_effects(scope)):
        return None
    return {
        **{
            it: getattr(effects, it).round(_DECIMALS).tolist()
            for it in ("means", "variances", "shares")
        },
        "reviews": effects.reviews,
        "enough": ENOUGH_REVIEWS,
        "most": MOST_REVIEWS,
        "wholeRun": scope.members == scope.tables.reviews,
    }


def _totals(scope: Scope) -> dict[str, Any]:
    """The counts that a sample cannot give exactly."""
    counts = scope.rows(
        f"""WITH wanted AS (
            SELECT review, sentence, theme FROM opinions
            SEMI JOIN (FROM run.sentences WHERE request) USING (sentence)
            QUALIFY sign = min(sign) OVER (PARTITION BY sentence) AND theme IS NOT NULL
        )
        SELECT '', '', count(*), sum(sentences) FROM documents
        UNION ALL SELECT '', {_POLARITY}, count(DISTINCT review), count(*)
            FROM sentences GROUP BY sign
        UNION ALL SELECT '', 'request', count(DISTINCT review), count(*)
            FROM sentences WHERE request
        UNION ALL SELECT theme, {_POLARITY}, count(DISTINCT review), count(*)
            FROM opinions WHERE {PART} AND sign != 0 AND NOT again GROUP BY theme, sign
        UNION ALL SELECT theme, 'request', count(DISTINCT review), count(DISTINCT sentence)
            FROM wanted GROUP BY theme
        ORDER BY 1, 2"""
    )
    keys = ("theme", "polarity", "reviews", "sentences")
    return {
        "members": _readable(scope),
        "stars": scope.rows(f"SELECT round(avg(rating), {_DECIMALS}) FROM counted")[0][0],
        "counts": [dict(zip(keys, it, strict=True)) for it in counts],
    }


def _readable(scope: Scope) -> int:
    return scope.members - scope.left_out["language"]


def _json(value: object) -> str:
    """With no "<" left, no text can close the element that holds it."""
    return json.dumps(value, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")


def _digest(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
