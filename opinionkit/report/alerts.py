"""The alerts, each with the sentences that a reader can open it to."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from opinionkit.answers.alerts.alert import Alert, alerts
from opinionkit.answers.themes.mentions import COMPLAINT
from opinionkit.engine.filing import Filer
from opinionkit.store.scope import Scope

_EXAMPLES = 30
"""For each alert. Their text is in the page even where the rest is a sample."""


class Alerted:
    """They are found once, since that takes the model, and the page only filters them."""

    def __init__(self, scope: Scope, filer: Filer) -> None:
        self._scope, found = scope, alerts(scope, filer, _EXAMPLES)
        self.latest, self._alerts = found.latest, found.alerts

    def quoted_reviews(self) -> list[int]:
        rows = [quote.row for alert in self._alerts for quote in alert.examples]
        sql = "SELECT review FROM sentences WHERE sentence IN $rows"
        return [review for (review,) in self._scope.rows(sql, rows=rows)] if rows else []

    def listed(self, sentences: NDArray[Any]) -> list[dict[str, Any]]:
        """`sentences` are the run's numbers for those of the page."""
        evidence = [self._evidence(alert) for alert in self._alerts]
        held = np.flatnonzero(np.isin(sentences, [row for own in evidence for row in own]))
        places = dict(zip(sentences[held].tolist(), held.tolist(), strict=True))
        return [
            {
                "name": alert.name,
                "kind": alert.kind,
                "since": alert.since and alert.since.isoformat(),
                "reviews": alert.reviews,
                "share": alert.share,
                "earlierShare": alert.earlier_share,
                "sentences": [places[row] for row in rows if row in places],
            }
            for alert, rows in zip(self._alerts, evidence, strict=True)
        ]

    def _evidence(self, alert: Alert) -> list[int]:
        """Its examples, and then its reviews' other sentences with its theme or its words."""
        saying = "contains(lower(text), $name)"
        if alert.name == alert.theme:
            saying = (
                f"sentence IN (SELECT sentence FROM opinions WHERE {COMPLAINT} AND theme = $name)"
            )
        others = self._scope.rows(
            f"""SELECT sentence FROM sentences SEMI JOIN (
                FROM documents WHERE id IN $ids AND coalesce(date >= $since::DATE, true)
            ) USING (review) WHERE {saying} ORDER BY sentence""",
            ids=alert.documents,
            since=alert.since,
            name=alert.name,
        )
        return [*dict.fromkeys([*(it.row for it in alert.examples), *(it for (it,) in others)])]
