"""An evaluation as tables for people to read, in percent."""

from collections.abc import Iterator
from dataclasses import astuple
from typing import NamedTuple

from opinionkit.evaluation.bootstrap import Difference, Estimate
from opinionkit.evaluation.figures import HEADLINE, Figures

METRIC_NAMES = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro-F1",
    "contrary_f1": "Contrary F1",
    "strength": "Strength",
}
_MISSING = "-"
_MAX_DOMAINS = 10
"""More would not fit a page. JSON and CSV have them all."""


class Table(NamedTuple):
    title: str
    columns: list[str]
    rows: list[list[str]]


def tables(evaluation: Figures) -> Iterator[Table]:
    """Those that the gold and the options gave something to show in."""
    counts = evaluation.counts
    labelled = f"sentences: {counts['sentences']:,}; reviews: {counts['reviews']:,}"
    titles = {
        "accuracy": f"Table 1. Accuracy of polarity ({labelled})",
        "accuracy_with_opinion_words": "Table 2a. Accuracy on sentences with opinion words",
        "accuracy_without_opinion_words": "Table 2b. Accuracy on sentences without opinion words",
        "strength": f"Table 3. Accuracy of strength (pairs: {counts['pairs']:,})",
        "macro_f1": "Macro-F1",
    }
    candidates = (
        *(_by_domain(evaluation, metric, title) for metric, title in titles.items()),
        _contrary(evaluation),
        _comparisons(evaluation),
        _confusion(evaluation),
        _experts(evaluation),
        _ablation(evaluation),
    )
    return (table for table in candidates if table.rows)


def _by_domain(evaluation: Figures, metric: str, title: str) -> Table:
    scores = _having(evaluation, metric)
    domains = list(dict.fromkeys(name for score in scores.values() for name in score.domains))
    shown = domains if 1 < len(domains) <= _MAX_DOMAINS else []
    rows = [
        [system, *(_value(score.domains.get(name)) for name in shown), _value(score), _range(score)]
        for system, score in scores.items()
    ]
    overall = "Mean" if shown else f"Mean of {len(domains):,} domains" if domains[1:] else "All"
    return Table(title, ["System", *shown, overall, "95%"], rows)


def _contrary(evaluation: Figures) -> Table:
    everywhere = _having(evaluation, "contrary_f1_all_domains")
    rows = [
        [system, _value(score), _range(score), *[_value(everywhere.get(system))] * bool(everywhere)]
        for system, score in _having(evaluation, "contrary_f1").items()
    ]
    count = evaluation.counts["contrary_sentences"]
    columns = ["System", "F1", "95%", *["F1 over all domains"] * bool(everywhere)]
    return Table(f"Finding the sentences that go against their review ({count:,})", columns, rows)


def _comparisons(evaluation: Figures) -> Table:
    rows = [
        [
            test.system,
            test.baseline,
            METRIC_NAMES[test.metric],
            _change(test.difference),
            f"{test.difference.p_value:.3f}",
        ]
        for test in evaluation.comparisons
    ]
    columns = ["System", "Best baseline", "Metric", "Gain [95%]", "p"]
    return Table("Paired tests", columns, rows)


def _confusion(evaluation: Figures) -> Table:
    matrix = evaluation.confusion if evaluation.counts["sentences"] else {}
    rows = [[true, *(f"{n:,}" for n in counts.values())] for true, counts in matrix.items()]
    return Table(
        f"What {evaluation.system} predicts for each gold polarity", ["Gold", *matrix], rows
    )


def _experts(evaluation: Figures) -> Table:
    rows = [[name, *map(percent, astuple(found))] for name, found in evaluation.experts.items()]
    columns = ["Expert", "Coverage", "Agrees with stars", "Conflict", "Accuracy"]
    return Table("Experts, each on the sentences that it covers", columns, rows)


def _ablation(evaluation: Figures) -> Table:
    metrics = [name for name in HEADLINE if name in evaluation.systems[evaluation.system]]
    rows = [
        [part, *(_change(changes[name]) for name in metrics)]
        for part, changes in evaluation.ablation.items()
    ]
    names = [METRIC_NAMES[name] for name in metrics]
    title = f"Ablation: the change in {evaluation.system}, with its 95% interval"
    return Table(title, ["Without", *names], rows)


def _having(evaluation: Figures, metric: str) -> dict[str, Estimate]:
    return {name: scores[metric] for name, scores in evaluation.systems.items() if metric in scores}


def percent(share: float | None) -> str:
    return _MISSING if share is None else f"{100 * share:.1f}"


def _value(estimate: Estimate | None) -> str:
    return percent(estimate.value if estimate else None)


def _range(estimate: Estimate) -> str:
    return f"{percent(estimate.low)}-{percent(estimate.high)}"


def _change(difference: Difference) -> str:
    value, low, high = (100 * part for part in (difference.value, difference.low, difference.high))
    return f"{value:+.1f} [{low:+.1f}, {high:+.1f}]"
