"""The word sequence graph against exact all-pairs search, on the standard corpus's first sentences.

    python tests/benchmarks/graph.py [--sentences 20000]

Both searches start from the same encoded sentences, use the same compiled kernel on one thread,
and are timed in CPU seconds. The exact one scores each pair once.
"""

import argparse
import os
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

import opinionkit
from opinionkit.base.workers import Workers
from opinionkit_corpora import read_documents
from opinionkit_plugins.experts.boo import BagOfOpinions
from opinionkit_plugins.similarity.word_sequence import WordSequence
from opinionkit_plugins.similarity.word_sequence.kernel import new_masks, similarities
from opinionkit_plugins.similarity.word_sequence.search import neighbour_graph

K = 15
FLOOR = 0.001
PAUSES = 5
"""The fast search is timed this often during the exact one, so that both meet the same load."""


class Comparison(NamedTuple):
    sentences: int
    share: float
    """Of the sum of all true top-15 similarities."""
    mean_share: float
    """The same for each sentence, averaged."""
    seconds: float
    exact_seconds: float


def data_folder():
    if not os.environ.get("OPINIONKIT_DATA"):
        print("Skipped: set OPINIONKIT_DATA to the folder that holds reviews/.")
        sys.exit(0)
    return Path(os.environ["OPINIONKIT_DATA"])


def first_sentences(size):
    """A corpus and the first `size` of its distinct sentences, encoded."""
    documents = list(read_documents(sorted(data_folder().glob("reviews/*.jsonl.gz"))))
    corpus = opinionkit.analyse(documents[: size // 5], cache=True)
    similarity = WordSequence()
    similarity.experts = {"boo": BagOfOpinions()}
    similarity.experts["boo"].fit(corpus)
    sequences = similarity.sequences(corpus)
    starts = sequences.starts[: size + 1]
    originals = np.arange(len(starts) - 1, dtype=np.int32)
    words = sequences.words[: starts[-1]]
    return corpus, sequences._replace(words=words, starts=starts, originals=originals)


def compare(size):
    corpus, sequences = first_sentences(size)
    corpus.workers = Workers(1)
    everyone, masks = sequences.originals, new_masks(sequences)
    graph = neighbour_graph(sequences, K, FLOOR, corpus)
    similarities(sequences, 0, everyone[:1], masks)

    best = np.zeros((len(everyone), K))
    weakest = np.full(len(everyone), FLOOR)
    seconds = exact_seconds = 0.0
    for queries in np.array_split(everyone, PAUSES):
        start = time.process_time()
        neighbour_graph(sequences, K, FLOOR, corpus)
        seconds += (time.process_time() - start) / PAUSES
        for query in queries.tolist():
            start = time.process_time()
            row = similarities(sequences, query, everyone[:query], masks)
            exact_seconds += time.process_time() - start
            best[query] = np.sort(np.r_[np.zeros(K), row[row > FLOOR]])[-K:]
            weakest[query] = max(best[query, 0], FLOOR)
            better = np.flatnonzero(row > weakest[:query])
            best[better, best[better].argmin(axis=1)] = row[better]
            weakest[better] = np.maximum(best[better].min(axis=1), FLOOR)

    true = best.sum(axis=1)
    found = np.array([np.sort(row)[-K:].sum() for row in np.split(graph.data, graph.indptr[1:-1])])
    mean_share = np.mean(found[true > 0] / true[true > 0])
    return Comparison(len(everyone), found.sum() / true.sum(), mean_share, seconds, exact_seconds)


def describe(result):
    return (
        f"{result.share:.1%} of the similarity ({result.mean_share:.1%} for the mean sentence); "
        f"{result.exact_seconds / result.seconds:.0f} times as fast "
        f"({result.seconds:.2f} s against {result.exact_seconds:.1f} s)"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sentences", type=int, default=20_000)
    result = compare(parser.parse_args().sentences)
    print(f"{result.sentences:,} sentences: {describe(result)}")
