"""Checks of a similarity."""

from typing import TYPE_CHECKING

from opinionkit.analysis.corpus import Corpus, analyse
from opinionkit.errors import OpinionKitError
from opinionkit.guards.graphs import checked_graph
from opinionkit.testing.trial import CheckError, Trial

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def check_results(trial: Trial) -> str | None:
    """That the graph has the right shape, and is finite, non-negative and symmetric."""
    graph = _graph(trial, trial.corpus)
    links, size = graph.count_nonzero() - (graph.diagonal() != 0).sum(), graph.shape[0]
    if not links:
        return (
            "It linked no sentences, so the other checks show little. Give it text that it "
            "links, with --text or --data (examples= in Python)."
        )
    if links == size * (size - 1):
        return "It linked every pair. On a real corpus, keep a few neighbours for each sentence."
    return None


def check_deterministic(trial: Trial) -> None:
    first, second = _graph(trial, trial.corpus), _graph(trial, trial.corpus)
    if (gap := abs(first - second).max()) > 1e-6:
        raise CheckError(
            f"Two graphs of one corpus differ by up to {gap:.3g}. Seed any randomness from "
            "corpus.seed."
        )


def check_odd_text(trial: Trial) -> None:
    corpora = {
        "odd text": trial.odd_corpus,
        "one sentence": analyse(["Good."], trial.language),
        "the same sentence three times": analyse(["It works very well."] * 3, trial.language),
        "no word": analyse(["?!", "..."], trial.language),
    }
    for description, corpus in corpora.items():
        try:
            _graph(trial, corpus)
        except OpinionKitError as error:
            raise CheckError(
                f"On a corpus of {description}: {error}\nLeave a sentence without links where it "
                "has no neighbours, and ask for no more neighbours than there are sentences."
            ) from error


def _graph(trial: Trial, corpus: Corpus) -> "csr_array":
    return checked_graph(trial.definition.name, trial.create(), corpus)


CHECKS = (check_results, check_deterministic, check_odd_text)
