"""The report of some reviews."""

from collections.abc import Callable, Sequence

from opinionkit.engine.findings import packed_findings, phrase_lists
from opinionkit.engine.model import FittedModel
from opinionkit.report.page import render
from opinionkit.store.scope import Scope


def page(scope: Scope, model: Callable[[], FittedModel]) -> str:
    def phrases(reviews: Sequence[int]) -> list[str]:
        """The experts are asked only about what a run of version 0.1.0 did not keep."""
        kept = scope.tables.phrases(reviews)
        if None not in kept:
            return [*filter(None, kept)]
        reading = model().read(scope.tables.documents(reviews))
        return phrase_lists(map(packed_findings, reading.replies.values()), len(kept))

    return render(scope, phrases)
