import pandas as pd
import pytest

import opinionkit
from opinionkit import Document

TEXTS = ["A superb kettle.", "It leaks.", "Fine."]


def ratings(sentences):
    return [(it.text, it.rating) for it in sentences]


def test_a_frame_is_read_as_reviews_with_their_stars(sample_run):
    model, frame = sample_run.model, pd.DataFrame({"text": TEXTS, "rating": [5, 1, 3]})
    expected = ratings(model.predict(map(Document, "abc", TEXTS, [5, 1, 3])))

    assert ratings(model.predict(frame)) == expected
    assert ratings(it.sentence for it in model.explain(frame)) == expected
    assert [it.text for it in opinionkit.tag(frame, model)] == TEXTS
    assert [it.text for it in opinionkit.analyse(frame, needs="sentences")] == TEXTS


@pytest.mark.parametrize("kind", ["object", "string", "category"])
def test_a_series_is_read_as_texts_and_a_gap_has_no_sentences(sample_run, kind):
    series = pd.Series([TEXTS[0], None, TEXTS[1]], dtype=kind)

    assert sample_run.model.predict(series) == sample_run.model.predict([TEXTS[0], "", TEXTS[1]])


def test_the_keys_of_a_mapping_are_not_rated(sample_run):
    with pytest.raises(TypeError, match="as a list"):
        sample_run.model.predict({"text": TEXTS})
