"""Putting the data, the scripts and the styles into one page."""

import base64
import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from importlib.metadata import version
from itertools import groupby
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from opinionkit.answers.explanation.plain_parts import plain_parts
from opinionkit.answers.explanation.reasons import REASONS, reason_for
from opinionkit.answers.themes.scope import Index, Scope, missing
from opinionkit.base.scale import Floats
from opinionkit.config.schema import Config
from opinionkit.engine.findings import PhraseTable
from opinionkit.report.sampling import Sample, sample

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


def render(
    scope: Scope, get_phrases: Callable[[Sequence[int]], PhraseTable], config: Config
) -> str:
    room = MAX_BYTES - _FRAME_BYTES
    budget = 0.9 * room
    parts = plain_parts(scope.index.scores.contributions, config)
    for _ in range(_ATTEMPTS):
        chosen = sample(scope, budget, config.seed)
        phrases = get_phrases(chosen.sentences)
        page = _page(
            _data(scope, chosen, phrases, parts, config.readout.boundary),
            scope.product or scope.topic,
        )
        if (size := len(page.encode(errors="backslashreplace"))) <= MAX_BYTES:
            break
        budget = 0.9 * chosen.cost * room / max(size - _FRAME_BYTES, 1)
    return page


def _data(
    scope: Scope, chosen: Sample, phrases: PhraseTable, parts: dict[str, Floats], boundary: float
) -> dict[str, Any]:
    index = scope.index
    reviews = list(_reviews(index, chosen.sentences, phrases, parts, boundary))
    return {
        "views": [view.data for view in chosen.views],
        "omitted": chosen.omitted,
        "notes": [] if index.groups["product"] else [missing("product")],
        "parts": list(parts),
        "reasons": list(REASONS.values()),
        "reviews": reviews,
        "sampled": len(chosen.sentences) < len(scope.sentences),
    }


def _reviews(
    index: Index,
    sentences: Sequence[int],
    phrases: PhraseTable,
    parts: dict[str, Floats],
    boundary: float,
) -> Iterator[list[Any]]:
    """Lists and not objects, since names would be a third of the file. page.js unpacks them."""
    scores, mentions = index.scores, index.mentions
    rows = np.array(sentences, np.intp)
    sums = np.cumsum([part[rows] for part in parts.values()], axis=0).T
    # Rounding the running sums keeps the parts, in hundredths, adding up to the rating.
    hundredths = np.diff(np.rint(100 * sums), axis=1, prepend=0).astype(int)
    percents = np.rint(100 * scores.probabilities[rows]).astype(int)
    firsts, lasts = (np.searchsorted(index.mentioned, rows + k) for k in (0, 1))
    places = mentions.rows[["start", "end", "sign", "aspect"]]
    signs, keys = index.signs[rows], list(REASONS)
    pairs = zip(signs.tolist(), scores.hidden_ratings[rows].tolist(), strict=True)
    reasons = np.array([keys.index(reason_for(*pair, boundary)) for pair in pairs])
    requests = scores.opinions.requests[rows].astype(int)
    columns = (rows, signs, reasons, percents, hundredths, requests, firsts, lasts)
    packed = zip(*(column.tolist() for column in columns), strict=True)
    for number, own in groupby(packed, key=lambda sentence: int(index.document_of[sentence[0]])):
        document = scores.documents[number]
        yield [
            document.id,
            document.title and document.title[:_MAX_TITLE_LENGTH],
            document.product,
            document.topic,
            document.date and document.date.isoformat(),
            document.rating and float(document.rating),
            int(index.sentence_starts[number]),
            int(scores.sentence_counts[number]),
            [
                [
                    row,
                    index.text(row),
                    *figures,
                    [(*at, mentions.name(aspect)) for *at, aspect in places[first:last].tolist()],
                    json.loads(phrases[row]),
                ]
                for row, *figures, first, last in own
            ],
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
