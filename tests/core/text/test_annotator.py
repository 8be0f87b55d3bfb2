import pytest

from opinionkit.text import pipeline
from opinionkit.text.annotator import Annotator
from opinionkit.text.language import load_language

ENGLISH = pipeline.Pipeline.of(load_language("en"), "")
# Each of these meets a rule that looks at two words, and then has the same words apart.
IN_CONTEXT = [
    "There is no zoom, and there were gaps.",
    "It is there.",
    "I'm gonna say it ain't bad, y'all.",
    "C'mon, let's go: you gotta see it.",
    "Let it be; it's all I got.",
    "",
    " ",
]


def plain_analyses(nlp, texts, disable):
    return [
        [(t.norm_.lower(), t.lemma_.lower(), t.pos_, t.tag_, t.dep_) for t in doc]
        for doc in nlp.pipe(texts, disable=disable)
    ]


@pytest.mark.parametrize(("needs", "disable"), [("parse", []), ("tags", ["parser"])])
def test_remembered_rules_give_what_the_pipeline_gives(reviews, needs, disable):
    annotator = ENGLISH.load()
    texts = [*IN_CONTEXT, *(review.text for review in reviews[:40])]
    analyses = [analyses for _, analyses in annotator.annotate(texts, needs)]
    assert analyses == plain_analyses(annotator.nlp, texts, disable)


@pytest.mark.parametrize(
    ("pattern", "lemmas"),
    [
        ([{"LOWER": "fans", "IS_SENT_START": False}], ["fan", "cool", "changed"]),
        ([{"LOWER": "fans"}, {"LOWER": "cool"}], ["changed", "cool", "fan"]),
    ],
)
def test_a_pipelines_own_rules_keep_their_context(pattern, lemmas):
    nlp = pipeline._load.__wrapped__(ENGLISH).nlp
    nlp.get_pipe("attribute_ruler").add([pattern], {"LEMMA": "changed"})
    [(_, analyses)] = Annotator(nlp).annotate(["fans cool fans"])
    assert [analysis.lemma for analysis in analyses] == lemmas


def test_the_vocabulary_does_not_grow_without_end(monkeypatch):
    first = ENGLISH.load()
    monkeypatch.setattr(pipeline, "_MAX_VOCABULARY", len(first.nlp.vocab) + 50)
    assert ENGLISH.load() is first
    list(first.annotate([" ".join(f"word{n}x" for n in range(100))]))
    assert "word7x" not in ENGLISH.load().nlp.vocab
