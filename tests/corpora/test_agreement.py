from collections import Counter
from itertools import combinations, permutations
from statistics import fmean

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from opinionkit_corpora import (
    CorpusError,
    Document,
    Polarity,
    gold_standard,
    measure_agreement,
    read_documents,
    write_documents,
)


@pytest.fixture
def annotations(samples):
    return {name: list(read_documents(samples / f"annotators/{name}.sgml")) for name in "abc"}


def voting(votes):
    """Each row is a document, and each column an annotator."""
    return {
        f"annotator {number}": [Document(str(n), "Text.", polarity=p) for n, p in enumerate(column)]
        for number, column in enumerate(zip(*votes, strict=True))
    }


def test_the_samples_worked_out_on_paper(annotations):
    levels = measure_agreement(annotations)
    assert {name: level.items for name, level in levels.items()} == {
        "word": 3,
        "sentence": 5,
        "document": 2,
    }
    sentence = levels["sentence"]
    assert [pair.share for pair in sentence.pairs] == [4 / 5, 3 / 5, 3 / 5]
    assert (sentence.all_agree, sentence.dropped) == (3 / 5, 1)
    assert sentence.classes == {"positive": 1, "neutral": 0, "negative": 1, "non-opinionated": 2}
    third = sentence.annotators[2]
    assert (third.precision, third.recall, third.f_measure) == (2 / 3, 1, 4 / 5)
    assert levels["word"].annotators[1].recall == 2 / 3


def corrected(observed, expected):
    return (observed - expected) / (1 - expected)


def cohen(first, second):
    observed = fmean(a == b for a, b in zip(first, second, strict=True))
    return corrected(observed, fmean(a == b for a in first for b in second))


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(st.integers(2, 4), st.data())
def test_the_coefficients_match_their_definitions(annotators, data):
    row = st.tuples(*[st.sampled_from([*Polarity, None])] * annotators)
    votes = data.draw(st.lists(row, min_size=3, max_size=12))
    columns = list(zip(*votes, strict=True))
    assume(all(len({*a, *b}) > 1 for a, b in combinations(columns, 2)))
    level = measure_agreement(voting(votes))["document"]
    pooled = [vote for row in votes for vote in row]
    observed = fmean(a == b for row in votes for a, b in combinations(row, 2))
    with_replacement = sum((count / len(pooled)) ** 2 for count in Counter(pooled).values())
    without_replacement = fmean(a == b for a, b in permutations(pooled, 2))
    assert (level.mean_pairwise, level.cohen_kappa) == pytest.approx(
        (observed, fmean(cohen(*pair) for pair in combinations(columns, 2)))
    )
    assert level.fleiss_kappa == pytest.approx(corrected(observed, with_replacement))
    assert level.krippendorff_alpha == pytest.approx(corrected(observed, without_replacement))


def test_with_one_class_in_use_the_coefficients_are_undefined():
    level = measure_agreement(voting([[Polarity.POSITIVE] * 2] * 3))["document"]
    assert level.all_agree == 1
    assert (level.cohen_kappa, level.fleiss_kappa, level.krippendorff_alpha) == (None, None, None)


@pytest.mark.parametrize(
    ("strict", "sentences", "polarity"),
    [(False, ["other", "negative", None], "negative"), (True, [None, "negative", None], None)],
)
def test_the_gold_standard_drops_what_has_no_majority(annotations, strict, sentences, polarity):
    ferry, _ = gold_standard(annotations, strict=strict)
    assert [sentence.polarity for sentence in ferry.sentences] == sentences
    assert ferry.polarity == polarity
    tags = [span for outer in ferry.opinions for span in outer.walk()]
    words = [ferry.text[span.start : span.end] for span in tags if span.tag == "SENTIMENT_KW"]
    assert words == (["unfair"] if strict else ["unfair", "punctual"])


def test_a_tie_is_dropped():
    level = measure_agreement(voting([[Polarity.POSITIVE] * 2 + [Polarity.NEGATIVE] * 2]))
    assert level["document"].dropped == 1


@pytest.mark.parametrize("format", ["jsonl", "ku"])
def test_the_gold_standard_reads_back_the_same(annotations, tmp_path, format):
    gold = gold_standard(annotations)
    write_documents(gold, tmp_path / "gold", format)
    assert list(read_documents(tmp_path / "gold")) == gold


def test_layout_and_the_order_of_documents_do_not_matter(annotations, samples, read):
    content = (samples / "annotators/b.sgml").read_text().replace("><", ">\n  <")
    changed = annotations | {"b": read("b.sgml", content.replace(". ", ".\n\n"))[::-1]}
    assert measure_agreement(changed) == measure_agreement(annotations)


def test_a_full_stop_or_a_longer_keyword_makes_no_new_item(read):
    sentence, keyword = '<SEN_ATTITUDE TYPE="SUP">', '<SENTIMENT_KW TYPE="POS">'
    copies = {
        "a": read("a", f"{sentence}It is very {keyword}good</SENTIMENT_KW>.</SEN_ATTITUDE>"),
        "b": read("b", f"{sentence}It is {keyword}very good</SENTIMENT_KW></SEN_ATTITUDE>."),
    }
    levels = measure_agreement(copies).values()
    assert [(level.items, level.all_agree) for level in levels] == [(1, 1), (1, 1)]


def test_texts_that_differ_are_refused_at_the_first_difference(annotations, samples, read):
    content = (samples / "annotators/b.sgml").read_text()
    annotations["b"] = read("b.sgml", content.replace("spring", "summer").replace("May", "June"))
    with pytest.raises(CorpusError, match=r"a, document 'ferry', character 21: .*spring.*summer"):
        measure_agreement(annotations)


def test_a_missing_document_or_a_lone_annotator_is_refused(annotations):
    with pytest.raises(CorpusError, match="'harbour' is in only one"):
        measure_agreement(annotations | {"c": annotations["c"][:1]})
    with pytest.raises(CorpusError, match="two annotators or more"):
        measure_agreement({"a": annotations["a"]})
