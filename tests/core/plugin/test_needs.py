"""What a plugin is shown: as much analysis as it declares, and its review's other columns."""

import datetime
import subprocess
import sys

import pytest
from scipy import sparse

import opinionkit
from opinionkit import Document, Expert, Phrase, Similarity

BARE = {
    "extends": "none",
    "labels": {"stars": {"plugin": "rating", "source": "document"}},
    "model": {"bigrams": False},
}
DOCUMENTS = [Document("a", "The lids broke.", 1), Document("b", "The cups sparkled.", 5)]


def level_of(sentence):
    if not sentence.tokens:
        return "sentences"
    verb = sentence[2]
    assert bool(verb.tag) == (verb.pos == "VERB") == (verb.lemma != verb.norm)
    return "parse" if verb.dep else "tags" if verb.tag else "tokens"


def watcher(seen, name="watcher", **declared):
    class Watcher(Expert):
        def fit(self, corpus):
            seen.update(map(level_of, corpus.sentences()))

        def phrases(self, sentence):
            seen.add(level_of(sentence))
            yield Phrase(sentence, rating=1)

    return type(name, (Watcher,), {"name": name, **declared})


@pytest.mark.parametrize("needs", ["sentences", "tokens", "tags", "parse", None])
def test_an_expert_gets_what_it_declares_or_else_everything(needs, tmp_path):
    seen = set()
    plugins = [watcher(seen, **{"needs": needs} if needs else {})]

    opinionkit.fit(DOCUMENTS, BARE, plugins=plugins).save(tmp_path)
    opinionkit.load(tmp_path, plugins=plugins).predict("The pans melted.")

    assert seen == {needs or "parse"}


@pytest.mark.parametrize("needs", ["sentences", "tags", None])
def test_a_function_declares_it_as_an_attribute(needs):
    seen = set()

    def watch(sentence):
        seen.add(level_of(sentence))

    if needs:
        watch.needs = needs

    opinionkit.fit(DOCUMENTS, BARE, plugins=[watch]).model.predict("The pans melted.")

    assert seen == {needs or "parse"}


class Unlinked(Similarity):
    def graph(self, corpus):
        return sparse.csr_array((corpus.sentence_count,) * 2)


@pytest.mark.parametrize(
    ("others", "bigrams", "level"),
    [
        ([watcher(set(), "other", needs="tags")], False, "tags"),
        ([Unlinked], False, "parse"),
        ([], True, "tokens"),
    ],
)
def test_the_most_demanding_part_decides(others, bigrams, level):
    seen = set()
    plugins = [watcher(seen, needs="sentences"), *others]

    opinionkit.fit(DOCUMENTS, BARE, plugins=plugins, overrides={"model.bigrams": bigrams})

    assert seen == {level}


def test_a_model_of_raw_sentences_rates_and_explains_without_spacy(write):
    write(
        "raw.py",
        """
        def cheer(sentence):
            return 1 if "sparkled" in sentence.text else -1

        cheer.needs = "sentences"
        """,
    )
    opinionkit.fit(DOCUMENTS * 9, BARE, plugins=["raw.py:cheer"]).save("run")
    script = """if True:
        import sys, opinionkit
        model = opinionkit.load("run", plugins=["raw.py:cheer"])
        print(*(it.rating > 0 for it in model.predict("It sparkled. It bent.")))
        print(model.explain("It sparkled.")[0].findings[0].phrases[0].text, "spacy" in sys.modules)
    """

    printed = subprocess.check_output([sys.executable, "-c", script], text=True)

    assert printed == "True False\nIt sparkled. False\n"


def test_a_sentence_carries_its_reviews_columns_but_not_its_stars(write):
    write(
        "in.csv",
        "id,text,stars,title,product,date,shop\n"
        "a,Bad lid.,1,Avoid,Kettle,2024-05-06,Leeds\nb,Good.,5,,Kettle,2024-05-07,York\n",
    )
    headers = []

    run = opinionkit.fit("in.csv", BARE, plugins=[watcher_of_headers(headers)])
    run.model.predict(run.documents[0])

    expected = "a", "Avoid", "Kettle", datetime.date(2024, 5, 6), None, {"shop": "Leeds"}, ()
    assert headers[0] == headers[-1] == (*expected, "en")
    assert (headers[1].title, headers[1].metadata) == (None, {"shop": "York"})


def watcher_of_headers(headers):
    def watch(sentence):
        headers.append(sentence.header)

    return watch


@pytest.mark.parametrize("needs", ["sentences", "parse"])
@pytest.mark.parametrize(
    ("text", "found", "typed"),
    [
        ("A flimsy lid.", "flimsy", "flimsy"),
        ("Tea &amp; a <b>flimsy</b>  lid.", "lid", "lid"),
        ("It\u2019s hit &amp; miss", "'s hit & miss", "\u2019s hit &amp; miss"),
    ],
)
def test_a_slice_of_the_plain_text_is_shown_as_it_was_typed(needs, text, found, typed):
    def search(sentence):
        start = sentence.plain.find(found)
        return Phrase(sentence.locate(start, start + len(found)), rating=-1) if start > 0 else None

    search.needs = needs
    run = opinionkit.fit([Document("x", f"Hello. {text}", 2), *DOCUMENTS], BARE, plugins=[search])

    ((phrase,),) = (it.phrases for it in run.explain("x", 1)[0].findings)

    start = text.index(typed)
    assert (phrase.text, phrase.spans) == (typed, [(start, start + len(typed))])


@pytest.mark.parametrize("span", [slice(2, None), slice(-2, 1), slice(3, 2), slice(0, 4, 2)])
def test_a_slice_that_names_no_stretch_of_text_is_refused(span):
    with pytest.raises(ValueError, match=r"slice\(start, end\)"):
        Phrase(span, rating=1)
