"""Checks of a similarity."""

from typing import TYPE_CHECKING

from opinionkit.base.errors import OpinionKitError
from opinionkit.plugin.calling.graphs import checked_graph
from opinionkit.testing.specimen import CheckError, Specimen
from opinionkit.text.corpus import Corpus, analyse

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def check_results(specimen: Specimen) -> str | None:
    """That the graph has the right shape, and is finite, non-negative and symmetric."""
    graph = _graph(specimen, specimen.corpus)
    links, size = graph.count_nonzero() - (graph.diagonal() != 0).sum(), graph.shape[0]
    if not links:
        return (
            "It linked no sentences, so the other checks show little. Give it text that it "
            "links, with --text or --data (examples= in Python)."
        )
    if links == size * (size - 1):
        return "It linked every pair. On a real corpus, keep a few neighbours for each sentence."
    return None


def check_deterministic(specimen: Specimen) -> None:
    first, second = _graph(specimen, specimen.corpus), _graph(specimen, specimen.corpus)
    if (gap := abs(first - second).max()) > 1e-6:
        raise CheckError(
            f"Two graphs of one corpus differ by up to {gap:.3g}. Seed any randomness from "
            "corpus.seed."
        )


def check_odd_text(specimen: Specimen) -> None:
    corpora = {
        "odd text": specimen.odd_corpus,
        "one sentence": analyse(["Good."], specimen.language),
        "the same sentence three times": analyse(["It works very well."] * 3, specimen.language),
        "no word": analyse(["?!", "..."], specimen.language),
    }
    for description, corpus in corpora.items():
        try:
            _graph(specimen, corpus)
        except OpinionKitError as error:
            raise CheckError(
                f"On a corpus of {description}: {error}\nLeave a sentence without links where it "
                "has no neighbours, and ask for no more neighbours than there are sentences."
            ) from error


def _graph(specimen: Specimen, corpus: Corpus) -> "csr_array":
    return checked_graph(specimen.definition.name, specimen.create(), corpus)


CHECKS = (check_results, check_deterministic, check_odd_text)
