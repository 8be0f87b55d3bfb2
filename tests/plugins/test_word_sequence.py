import itertools
import math
import random
import subprocess
import sys

import numpy as np
import pytest

from opinionkit import Document, Expert, analyse
from opinionkit_corpora import SentenceSpan
from opinionkit_plugins.similarity.word_sequence import WordSequence
from opinionkit_plugins.similarity.word_sequence.kernel import new_masks, similarities
from opinionkit_plugins.similarity.word_sequence.words import MAX_WORDS, SENSES, Sequences

FILLERS = ["Shipping took ages.", "My dog barks.", "Bananas ripen slowly."]


class Lexicon(Expert):
    name = "lexicon"

    def __init__(self, ratings):
        self.ratings = ratings

    def word_ratings(self):
        return self.ratings


def plugin(ratings=None, **options):
    similarity = WordSequence(**options)
    similarity.experts = {"boo": Lexicon(ratings or {})}
    return similarity


def graph_of(texts, ratings=None, **options):
    return plugin(ratings, **options).graph(analyse(texts))


def given(sentences):
    ends = itertools.accumulate(len(sentence) + 1 for sentence in sentences)
    spans = [
        SentenceSpan(end - len(s) - 1, end - 1) for s, end in zip(sentences, ends, strict=True)
    ]
    return Document("1", " ".join(sentences), sentences=tuple(spans))


def enumerated(first, second, decays, senses):
    def projections(words):
        for places in itertools.combinations(range(len(words)), 3):
            factors = (
                decays[words[at]] if at in places else 1 - decays[words[at]]
                for at in range(places[0], places[-1] + 1)
            )
            yield [set(senses[words[at]]) for at in places], math.prod(factors)

    return sum(
        left * right
        for (ours, left), (theirs, right) in itertools.product(*map(projections, (first, second)))
        if all(a & b for a, b in zip(ours, theirs, strict=True))
    )


def kernel(sentences, decays, senses):
    count = np.arange(len(sentences), dtype=np.int32)
    sequences = Sequences(
        words=np.array([word for sentence in sentences for word in sentence], np.int32),
        starts=np.cumsum([0, *map(len, sentences)]),
        decays=decays,
        senses=senses,
        groups=senses[:, 0].copy(),
        originals=count,
    )
    return all_pairs(sequences)


def all_pairs(sequences):
    masks = new_masks(sequences)
    others = np.arange(len(sequences.starts) - 1, dtype=np.int32)
    return np.array([similarities(sequences, int(query), others, masks) for query in others])


@pytest.mark.parametrize("seed", range(5))
def test_the_kernel_equals_plain_enumeration(seed):
    rng = np.random.default_rng(seed)
    decays = rng.uniform(0.05, 0.9, 8)
    senses = rng.integers(0, 40, (8, SENSES), np.int32)
    sentences = [rng.integers(0, 8, length).tolist() for length in (0, 2, 3, 6, 8, 9)]
    expected = [[enumerated(a, b, decays, senses) for b in sentences] for a in sentences]
    assert np.count_nonzero(expected) > 6
    np.testing.assert_allclose(kernel(sentences, decays, senses), expected, rtol=1e-10)


def test_the_longest_sentences_and_largest_decays_stay_exact():
    decays = np.full(MAX_WORDS, 0.99)
    senses = np.repeat(np.arange(MAX_WORDS, dtype=np.int32)[:, None], SENSES, axis=1)
    spans = range(3, MAX_WORDS + 1)
    expected = sum((MAX_WORDS - n + 1) * (n - 2) * (0.99**3 * 0.01 ** (n - 3)) ** 2 for n in spans)
    assert kernel([list(range(MAX_WORDS))], decays, senses)[0, 0] == pytest.approx(expected)


def test_the_papers_easy_read_example():
    texts = ["The book is an easy read.", "It is easy to read.", *FILLERS]
    graph = graph_of(texts, {"easy": 0.6}, min_similarity=0)

    def decay(reviews, rating=0.0):
        return min(math.log(5 / reviews) / math.log(5) + 1 / (1 + math.exp(1 - 2 * rating)), 0.9)

    is_easy_read = decay(2) * decay(2, 0.6) * decay(2)
    gap = 1 - decay(1)
    assert graph[0, 1] == pytest.approx((is_easy_read * gap) ** 2)
    assert graph.nnz == 2


def test_opinion_words_of_either_sign_count_for_more():
    texts = ["It is dull, honestly.", "It is dull.", "How dull.", *FILLERS]
    plain, negative, positive = (graph_of(texts, {"dull": r})[0, 1] for r in (0, -1, 1))
    assert negative == positive > plain > 0


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The writer explains everything.", "The author explains everything."),
        ("Our puppy chewed cables.", "Our pup chewed cables."),
        ("They sent a shirt.", "They sent a garment."),
    ],
)
def test_synonyms_and_hypernyms_match(first, second):
    texts = [first, second, *FILLERS]
    assert graph_of(texts)[0, 1] > graph_of(texts, wordnet=False)[0, 1]


def test_a_language_without_a_table_matches_lemmas_only():
    corpus = analyse(
        ["The writer explains everything.", "The author explains everything.", *FILLERS]
    )
    similarity = plugin()
    similarity.language = similarity.language.model_copy(update={"code": "xx"})
    assert similarity.graph(corpus)[0, 1] == plugin(wordnet=False).graph(corpus)[0, 1] > 0


def test_the_graph_holds_the_nearest_neighbours_with_their_exact_similarity():
    rng = random.Random(0)
    slots = [
        ["The", "This", "My new", "Her old"],
        ["camera", "writer", "author", "screen", "battery", "movie", "film", "plot"],
        ["is", "was", "seems", "never felt"],
        ["very", "rather", "quite", ""],
        ["good", "dull", "sharp", "slow", "awful"],
        ["at night.", "for the price.", "after a week.", "and I love it.", "today."],
    ]
    corpus = analyse([*dict.fromkeys(" ".join(map(rng.choice, slots)) for _ in range(300))])
    similarity = plugin({"good": 1, "awful": -2}, neighbours=5)
    graph = similarity.graph(corpus).toarray()
    sequences = similarity.sequences(corpus)
    exact = all_pairs(sequences)[np.ix_(sequences.originals, sequences.originals)]
    np.fill_diagonal(exact, 0)

    np.testing.assert_array_equal(graph, graph.T)
    np.testing.assert_allclose(graph[graph > 0], exact[graph > 0], rtol=1e-6)
    assert graph[graph > 0].min() > 0.001
    assert np.count_nonzero(graph) <= 2 * 5 * len(graph)
    assert np.sort(graph)[:, -5:].sum() > 0.98 * np.sort(exact)[:, -5:].sum()
    np.testing.assert_array_equal(graph, similarity.graph(corpus).toarray())


def test_copies_of_a_sentence_link_to_each_other_without_a_hub():
    graph = graph_of([given(["This charger works great."] * 3000), *FILLERS])
    assert np.diff(graph.indptr).tolist() == [30] * 3000 + [0] * 3
    assert not graph.diagonal().any()


def test_only_the_start_of_a_very_long_sentence_is_compared():
    start = "the lens is really sharp and " * 20
    graph = graph_of([given([start * 5, start + "then it broke", start]), *FILLERS])
    assert graph[0, 1] == graph[0, 2] > 0


@pytest.mark.parametrize("texts", [[], [""], ["!!!"], ["Good."], ["Nice one.", "Nice one."]])
def test_too_few_words_give_no_links(texts):
    corpus = analyse(texts)
    graph = plugin().graph(corpus)
    assert graph.shape == (corpus.sentence_count,) * 2
    assert graph.nnz == 0


def test_the_expert_can_be_another_or_none():
    assert WordSequence().requires() == ["boo"]
    assert WordSequence(expert="socal").requires() == ["socal"]
    alone = WordSequence(expert="")
    assert alone.requires() == []
    assert alone.graph(analyse(["It works well.", "It works well enough.", *FILLERS]))[0, 1] > 0


def test_importing_the_plugin_does_not_import_numba():
    code = f"import sys, {WordSequence.__module__}; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
