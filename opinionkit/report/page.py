"""Putting the data, the scripts and the styles into one page."""

import base64
import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from opinionkit.answers.explanation.plain_parts import plain_parts
from opinionkit.answers.explanation.reasons import REASONS, reason_for
from opinionkit.base.scale import Floats
from opinionkit.engine.results import Scores
from opinionkit.report.sampling import Sample, sample
from opinionkit.store.filters import missing
from opinionkit.store.scope import Scope

MAX_BYTES = 9_500_000
_FRAME_BYTES = 260_000
"""Ample for the scripts and styles."""
_ASSETS = Path(__file__).parent / "assets"
_LIBRARY = "vendor/chart.umd.min.js"
_SCRIPTS = (
    "page.js",
    "charts.js",
    "explanation.js",
    "aspects.js",
    "reviews.js",
    "groups.js",
    "main.js",
)
_ATTEMPTS = 4
_MAX_TITLE_LENGTH = 300


def render(scope: Scope, get_phrases: Callable[[Sequence[int]], list[str]]) -> str:
    room = MAX_BYTES - _FRAME_BYTES
    budget = 0.9 * room
    for _ in range(_ATTEMPTS):
        chosen = sample(scope, budget, scope.tables.config.seed)
        page = _page(_data(scope, chosen, get_phrases(chosen.reviews)), scope.filter.title)
        if (size := len(page.encode(errors="backslashreplace"))) <= MAX_BYTES:
            break
        budget = 0.9 * chosen.cost * room / max(size - _FRAME_BYTES, 1)
    return page


def _data(scope: Scope, chosen: Sample, phrases: list[str]) -> dict[str, Any]:
    scores = scope.tables.scores(chosen.reviews)
    parts = plain_parts(scores.contributions, scope.tables.config)
    return {
        "views": [view.data for view in chosen.views],
        "omitted": chosen.omitted,
        "notes": [] if scope.groups("product") else [missing("product")],
        "parts": list(parts),
        "reasons": list(REASONS.values()),
        "reviews": list(_reviews(scope, chosen.reviews, scores, phrases, parts)) if parts else [],
        "sampled": chosen.partial,
    }


def _reviews(
    scope: Scope, reviews: list[int], scores: Scores, phrases: list[str], parts: dict[str, Floats]
) -> Iterator[list[Any]]:
    """Lists and not objects, since names would be a third of the file. page.js unpacks them."""
    sums = np.cumsum(list(parts.values()), axis=0).T
    # Rounding the running sums keeps the parts, in hundredths, adding up to the rating.
    hundredths = np.diff(np.rint(100 * sums), axis=1, prepend=0).astype(int)
    percents = np.rint(100 * scores.probabilities).astype(int)
    keys, boundary = list(REASONS), scope.tables.config.readout.boundary
    pairs = zip(scores.signs.tolist(), scores.hidden_ratings.tolist(), strict=True)
    reasons = np.array([keys.index(reason_for(*pair, boundary)) for pair in pairs])
    found = scope.rows(
        """SELECT sentence, any_value(text), list((
            coalesce(o.start, phrase_start) - s.start, coalesce(o."end", phrase_end) - s.start,
            o.sign, coalesce(theme, '')
        ) ORDER BY opinion) FILTER (coalesce(o.start, phrase_start) IS NOT NULL)
        FROM (FROM run.sentences WHERE review IN $these) s LEFT JOIN run.opinions o USING (sentence)
        GROUP BY sentence ORDER BY sentence""",
        these=reviews,
    )
    columns = (scores.signs, reasons, percents, hundredths, scores.opinions.requests.astype(int))
    sentences = (
        [row, text, *figures, places or [], json.loads(said)]
        for (row, text, places), said, *figures in zip(
            found, phrases, *(it.tolist() for it in columns), strict=True
        )
    )
    for document, count in zip(scores.documents, scores.sentence_counts.tolist(), strict=True):
        own = list(islice(sentences, count))
        yield [
            document.id,
            document.title and document.title[:_MAX_TITLE_LENGTH],
            document.product,
            document.topic,
            document.date and document.date.isoformat(),
            document.rating,
            own[0][0],
            count,
            own,
        ]


def _page(data: dict[str, Any], subject: str | None) -> str:
    library, *own = ((_ASSETS / name).read_text("utf-8") for name in (_LIBRARY, *_SCRIPTS))
    scripts = [library, "\n".join(['"use strict";', *own])]
    packed = json.dumps(
        data, default=vars, separators=(",", ":"), ensure_ascii=False, allow_nan=False
    )
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(_ASSETS), autoescape=True)
    return environment.get_template("report.html").render(
        subject=subject,
        version=version("opinionkit"),
        # With no "<" left, no text can close the element that holds the data.
        data=packed.replace("<", "\\u003c"),
        scripts=scripts,
        hashes=[base64.b64encode(hashlib.sha256(s.encode()).digest()).decode() for s in scripts],
    )
