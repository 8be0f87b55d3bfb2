"""The `multilingual` preset, on model-written reviews that it has not learned from."""

import subprocess
import sys

import pytest

import opinionkit
from opinionkit import Document
from opinionkit_plugins.experts.pretrained import MULTILINGUAL, model_file

# Each has praise of the breakfast, and then a complaint about the bed.
REVIEWS = {
    "en": ["The breakfast was a real treat.", "Sadly the bed was far too hard."],
    "fr": ["Le petit déjeuner était un vrai régal.", "Hélas, le lit était bien trop dur."],
    "es": ["El desayuno nos pareció buenísimo.", "Por desgracia la cama era demasiado dura."],
    "pt": ["O café da manhã estava muito gostoso.", "Infelizmente a cama era dura demais."],
    "de": ["Das Frühstück war ein echter Genuss.", "Leider war das Bett viel zu hart."],
    "ru": ["Завтрак был просто отличный.", "К сожалению, кровать слишком жёсткая."],
    "ja": ["朝食は本当に美味しかったです。", "残念ながらベッドが硬すぎました。"],
    "zh": ["早餐真的很好吃。", "可惜床太硬了。"],
    "ar": ["كان الفطور لذيذا جدا.", "للأسف كان السرير قاسيا وغير مريح."],
}
BREAKFAST = {"fr": "petit déjeuner", "es": "desayuno", "ja": "朝食", "zh": "早餐"}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    themes = tmp_path_factory.mktemp("multilingual") / "themes.toml"
    themes.write_text("[breakfast]\n[bed]\n[parking]\n[staff]\n")
    documents = [
        Document(code, ("" if code in ("ja", "zh") else " ").join(sentences))
        for code, sentences in REVIEWS.items()
    ]
    return opinionkit.fit(
        documents, "multilingual", themes=themes, overrides={"compute.workers": 1}
    )


@pytest.mark.parametrize("code", REVIEWS)
def test_each_language_is_told_split_rated_and_filed_under_english_themes(run, code):
    sentences = [it for it in run.sentences() if it.document == code]

    assert [(it.text, it.language) for it in sentences] == [(it, code) for it in REVIEWS[code]]
    assert [it.polarity for it in sentences] == ["positive", "negative"]
    for sentence, theme in zip(sentences, ("breakfast", "bed"), strict=True):
        assert (theme, sentence.polarity) in [(it.theme, it.polarity) for it in sentence.opinions]


def test_terms_are_whole_words_at_their_offsets(run):
    for document, sentences in run.by_document():
        named = [it for sentence in sentences for it in sentence.opinions if it.term]
        assert [it.term for it in named] == [document.text[it.start : it.end] for it in named]
        if document.id in BREAKFAST:
            assert named[0].term == BREAKFAST[document.id]


@pytest.mark.parametrize("question", ["breakfast", *BREAKFAST.values()])
def test_a_question_in_one_language_finds_them_all(run, question):
    assert run.about(question).praised.reviews == len(REVIEWS)


def test_a_question_keeps_its_vowel_signs(run):
    assert run.about("อาหารเช้า").aspect == "breakfast"
    assert run.about("किताबें").aspect == "किताबें"


def test_the_themes_that_a_run_finds_are_named_in_english():
    texts = [
        f"{term}が{said}です。"
        for term in ("大浴場", "露天風呂")
        for said in ("最高", "狭い", "汚い")
    ]
    texts += ["周边环境很差。", "环境很好。", "环境不错，很喜欢。"]
    documents = [Document(text, text) for text in texts]

    run = opinionkit.fit(documents, "multilingual", overrides={"compute.workers": 1})

    names = [it.name for it in run.themes()]
    assert len(names) > 1
    assert all(map(str.isascii, names)), names


def test_requests_are_found(run):
    texts = ["Merci d'ajouter un mode hors ligne.", "La aplicación se cierra sola cada día."]

    assert [it.request for it in run.model.predict(texts)] == [True, False]


def test_it_works_from_a_folder_with_no_hub_no_parse_and_no_pytorch(tmp_path):
    for name in ("model.safetensors", "tokenizer.json"):
        (tmp_path / name).symlink_to(model_file(MULTILINGUAL, name, may_download=True))
    script = (
        "import sys, opinionkit; "
        "run = opinionkit.fit([opinionkit.Document('1', 'Un service déplorable.')], 'multilingual',"
        " overrides={'experts.encoder.pretrained': sys.argv[1]}); "
        "assert next(run.sentences()).polarity == 'negative'; "
        "assert not {'spacy', 'torch', 'huggingface_hub'} & sys.modules.keys()"
    )

    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)
