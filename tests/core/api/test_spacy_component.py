import pickle
import shutil
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Span

import opinionkit
from opinionkit import Document, OpinionKitError

TEXTS = [
    "The sound is superb. The strap is awful.",
    "",
    "I love it!\n\nPros: light",
    "It is a box.",
]
FIELDS = ("rating", "polarity", "p_positive", "p_other", "p_negative")


@pytest.fixture
def nlp(run_folder):
    nlp = spacy.blank("en")
    nlp.add_pipe("opinionkit", config={"model": str(run_folder)})
    return nlp


def figures(docs):
    return [span._.get(name) for doc in docs for span in doc.sents for name in FIELDS]


def predicted(model, texts):
    results = model.predict(texts)
    return pytest.approx([getattr(it, name) for it in results for name in FIELDS], abs=1e-4)


def test_sentences_get_what_the_model_predicts(nlp, sample_run):
    assert figures(map(nlp, TEXTS)) == predicted(sample_run.model, TEXTS)
    assert [span._.polarity for span in nlp(TEXTS[0]).sents] == ["positive", "negative"]


def test_the_general_model_is_the_default():
    nlp = spacy.blank("en")
    nlp.add_pipe("opinionkit")

    assert figures(nlp.pipe(TEXTS)) == predicted(opinionkit.load(), TEXTS)


def test_two_processes_give_the_same_without_an_import(run_folder, sample_run):
    script = f"""
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("opinionkit", config={{"model": {str(run_folder)!r}}})
for doc in nlp.pipe({TEXTS!r}, n_process=2, batch_size=1):
    print(*(span._.rating for span in doc.sents))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)

    expected = [it.rating for it in sample_run.model.predict(TEXTS)]
    assert list(map(float, done.stdout.split())) == pytest.approx(expected, abs=1e-4), done.stderr


def test_the_pipelines_own_sentences_are_kept(nlp):
    nlp.add_pipe("sentencizer", first=True, config={"punct_chars": [";"]})

    doc = nlp("The sound is superb; the strap is awful")

    assert [span._.polarity for span in doc.sents] == ["positive", "negative"]


def test_stars_are_used_and_checked(nlp, sample_run):
    doc = nlp.make_doc("It is a box.")
    doc._.stars = 1
    assert figures([nlp(doc)]) == predicted(sample_run.model, Document("1", doc.text, 1))

    doc._.stars = 9
    with pytest.raises(OpinionKitError, match="from 1 to 5"):
        nlp(doc)


def test_a_saved_pipeline_carries_its_model(run_folder, sample_run, tmp_path):
    nlp = spacy.blank("en")
    folder = shutil.copytree(run_folder / "model", tmp_path / "model")
    nlp.add_pipe("opinionkit", config={"model": str(folder)})

    nlp.to_disk(tmp_path / "pipeline")
    shutil.rmtree(folder)

    loaded = spacy.load(tmp_path / "pipeline")
    assert figures(loaded.pipe(TEXTS)) == predicted(sample_run.model, TEXTS)


def test_a_model_with_a_local_plugin_can_be_sent_to_a_new_process(nlp, fit):
    model = fit(plugins=[lambda sentence: -1 if "is" in sentence.text else 1]).model
    nlp.get_pipe("opinionkit").use(model)

    rater = pickle.loads(pickle.dumps(nlp.get_pipe("opinionkit")))

    assert figures(rater.pipe(map(nlp.make_doc, TEXTS))) == predicted(model, TEXTS)


def test_another_components_attribute_is_not_taken_over():
    Span.set_extension("polarity", getter=len, force=True)
    try:
        with pytest.raises(OpinionKitError, match=r"computes Span\._\.polarity"):
            spacy.blank("en").add_pipe("opinionkit")
    finally:
        Span.remove_extension("polarity")
