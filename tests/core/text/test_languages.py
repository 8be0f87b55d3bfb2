from importlib.util import find_spec

import py3langid
import pytest

import opinionkit
from opinionkit import ConfigError, Document, OpinionKitError, analyse
from opinionkit.text import identifying
from opinionkit.text.language import load_language
from opinionkit_plugins.experts.heuristic import Heuristic
from opinionkit_plugins.experts.socal import SoCal

needs_chinese = pytest.mark.skipif(not find_spec("spacy_pkuseg"), reason="needs the chinese extra")

# Model-written.
HOTELS = {
    "房间很干净，服务很热情。": 5,
    "位置方便，早餐很丰富。": 5,
    "床很舒服，下次还会来。": 4,
    "房间很脏，服务很差。": 1,
    "隔音不好，晚上太吵。": 2,
    "前台态度恶劣，非常失望。": 1,
}


@pytest.fixture(scope="module")
def chinese_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chinese") / "model"
    reviews = [Document(text, text, stars) for text, stars in HOTELS.items()]
    opinionkit.fit(reviews * 4, "chinese").model.save(folder)
    return opinionkit.load(folder)


def chinese_phrases(expert, text):
    corpus = analyse([text], "zh")
    expert.language = corpus.language
    return [phrase for sentence in corpus.sentences() for phrase in expert.phrases(sentence)]


def chinese_rating(text, **options):
    expert = SoCal(**options)
    return expert.verdict(chinese_phrases(expert, text)) or 0.0


@needs_chinese
def test_both_forms_of_characters_rate_alike(chinese_model):
    simplified = chinese_model.predict("房间很干净。服务很差！")
    traditional = chinese_model.predict("房間很乾淨。服務很差！")
    assert [it.polarity for it in simplified] == ["positive", "negative"]
    assert [it.rating for it in traditional] == [it.rating for it in simplified]
    assert [it.text for it in traditional] == ["房間很乾淨。", "服務很差！"]


@needs_chinese
@pytest.mark.parametrize(
    ("text", "sign"),
    [
        ("服务不错。", 1),
        ("很好", 1),
        ("不但干净。", 1),
        ("房間不乾淨。", -1),
        ("服务不是很好。", -1),
        ("床不怎么舒服。", -1),
        ("不好", -1),
        ("没有什么问题。", 0),
        ("如果房间干净。", 0),
        ("我们星期二到。", 0),
    ],
)
def test_chinese_negation_and_irrealis(text, sign):
    rating = chinese_rating(text)
    assert (rating > 0) - (rating < 0) == sign


@needs_chinese
def test_chinese_intensifiers():
    assert chinese_rating("比较干净") < chinese_rating("房间干净") < chinese_rating("非常干净")


@needs_chinese
def test_ntusd_is_matched_longest_first_and_across_gaps(tmp_path):
    (tmp_path / "positive.txt").write_bytes("講理\r\n衛生\r\n".encode("big5"))
    (tmp_path / "negative.txt").write_bytes("不衛生\r\n把..當兒戲\r\n".encode("big5"))
    (longest,) = chinese_phrases(SoCal(lexicon=tmp_path), "厨房不卫生。")
    assert (longest.prior, longest.negators) == ("negative", ())
    assert chinese_rating("他们把安全当儿戏。", lexicon=tmp_path) < 0


@needs_chinese
def test_chinese_pros_and_cons():
    found = chinese_phrases(Heuristic(), "優點：位置方便。缺点：房间小。总之还行。")
    assert [phrase.polarity for phrase in found] == ["positive", "negative"]


@needs_chinese
def test_chinese_is_tagged(chinese_model):
    text = "教育部長王大明昨天指出，新方案是公平的，希望家長不要焦慮。"
    (tagged,) = opinionkit.tag(text, chinese_model)
    _, _, *spans = [(it.tag, text[it.start : it.end]) for it in tagged.opinions[0].walk()]
    assert spans == [
        ("OPINION_SEG", text),
        ("OPINION_SRC", "王大明"),
        ("OPINION_OPR", "指出"),
        ("SENTIMENT_KW", "公平"),
        ("OPINION_OPR", "希望"),
        ("SENTIMENT_KW", "焦慮"),
    ]


@needs_chinese
def test_whoever_is_addressed_is_no_holder(chinese_model):
    (tagged,) = opinionkit.tag("再次向您表示感谢！", chinese_model)
    holders = [it.type for it in tagged.opinions[0].walk() if it.tag == "OPINION_SRC"]
    assert holders == ["IMP"]


@needs_chinese
def test_english_draws_a_warning_from_a_chinese_model(chinese_model, caplog):
    chinese_model.predict(["wifi很好，check in很快。", "OK"])
    assert not caplog.text
    chinese_model.predict("The room was clean.")
    assert "does not read (en 1)" in caplog.text


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr("opinionkit.text.pipeline.find_spec", lambda name: None)
    with pytest.raises(OpinionKitError, match=r'pip install "\.\[chinese\]"'):
        opinionkit.fit([Document("1", "很好", 5)], "chinese")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("房间很干净。", "zh"),
        ("朝食がおいしかったです。", "ja"),
        ("Очень плохой чайник, сломался через неделю.", "ru"),
        ("Este producto es muy malo y no lo recomiendo.", "es"),
        ("Das Gerät ist nicht gut.", "de"),
        ("LE PRODUIT EST TRÈS BON 👍👍👍", "fr"),
        ("Rommet var ikke rent, og frokosten var kjedelig.", "no"),
        ("الغرفة نظيفة والموظفون ودودون", "ar"),
    ],
)
def test_another_language_is_named_and_draws_one_warning(sample_run, caplog, text, code):
    results = sample_run.model.predict(["A good kettle.", text, text])
    assert [it.language for it in results] == ["en", code, code]
    assert results[1].to_dict()["language"] == code
    (record,) = caplog.records
    assert "2 of 3 reviews are in a language" in record.getMessage()
    assert f"({code} 2)" in record.getMessage()
    assert "`multilingual` reads them" in record.getMessage()


def test_a_given_language_is_believed(sample_run, caplog):
    (result,) = sample_run.model.predict([Document("1", "Super!", language="sw-KE")])
    assert result.language == "sw"
    assert "No preset reads them" in caplog.text


def test_a_plugin_sees_the_language():
    (review,) = analyse(["Das Zimmer war leider sehr laut."], needs="sentences")
    assert review.header.language == review.sentences[0].header.language == "de"


@pytest.mark.parametrize(
    "sentences",
    [
        ["朝食は最高でした。", "「また来たい！」と思います。", "部屋は狭い｡", "残念"],
        ["😀房间很大！", "早餐一般……可以接受。", "会再来吗？"],
        ["هل الغرفة نظيفة؟", " لا."],
        ["कमरा साफ़ था।", " खाना ठंडा था।"],
        ["La Sra. López fue amable.", " ¿Volveré?", " ¡Claro!"],
        ["Laut, z.B. nachts bzw. morgens.", " Vorteile: die Lage", " Nachteile: der Preis"],
    ],
)
def test_sentences_split_in_any_script(sentences):
    text = "".join(sentences)
    found = list(analyse([text], "mul", needs="sentences").sentences())
    assert [text[it.start : it.end] for it in found] == [it.strip() for it in sentences]


def test_english_draws_none(sample_run, reviews, caplog):
    odd = [
        "👍👍",
        "10/10",
        "",
        "The crème brûlée was lovely.",
        "Not bad ¯\\_(ツ)_/¯",
        "I read Les Mis in Las Vegas and it was fine.",
    ]
    sample_run.model.predict([*reviews[:30], *odd])
    assert not caplog.records


def test_a_review_that_opens_with_foreign_names_is_english(sample_run):
    cast = "Jürgen Schneider, Ulrike Eichenberger, Wolfgang Zimmermann, Gerlinde Schweighofer. "
    verdict = "They all do what they can with the script, but it gives them nothing to work with. "

    assert sample_run.model.predict(2 * cast + 6 * verdict)[0].language == "en"


@pytest.mark.parametrize("text", ["", "a fine kettle", "une très bonne bouilloire", *HOTELS])
def test_the_quick_likelihoods_are_the_detectors_own(text):
    assert identifying._likelihoods(text) == pytest.approx(dict(py3langid.rank(text)), rel=1e-4)


def test_a_fit_warns_too(caplog):
    opinionkit.fit([Document(text, text, stars) for text, stars in HOTELS.items()], "paper")
    assert "6 of 6 reviews" in caplog.text


def test_a_review_that_is_not_read_makes_no_theme():
    def themes(language):
        texts = {"The battery is terrible.": "en", "The breakfast was terrible.": language}
        documents = [Document(text, text, language=code) for text, code in texts.items()]
        return [it.name for it in opinionkit.fit(documents, "fast").themes()]

    assert len(themes("en")) == len(themes("fr")) + 1


def test_a_third_partys_language_needs_only_files(tmp_path):
    english = load_language("en")
    (language := tmp_path / "pirate.toml").write_text(
        f'code = "pirate"\nname = "Pirate"\npipeline = "{english.pipeline}"\n'
        f'download = {{version = "{english.download.version}", '
        f'sha256 = "{english.download.sha256}"}}\n'
        '[lists]\nnegators = ["nae"]\n[intensifiers]\nmighty = 0.5\n'
    )
    (lexicon := tmp_path / "words.tsv").write_text("shipshape\t1\nscurvy\t-1\n")
    reviews = [Document("1", "It is shipshape.", 5), Document("2", "It is scurvy.", 1)] * 5
    overrides = {"analysis.language": str(language)}
    with pytest.raises(ConfigError, match="No lexicon ships for Pirate"):
        opinionkit.fit(reviews, "paper", overrides=overrides)
    overrides |= {f"experts.{name}.lexicon": str(lexicon) for name in ("socal", "boo")}
    opinionkit.fit(reviews, "paper", overrides=overrides).model.save(tmp_path / "model")
    language.unlink()
    lexicon.unlink()
    texts = [f"It is {word} shipshape." for word in ("nae", "now", "mighty")]
    negated, plain, strong = (
        it.rating for it in opinionkit.load(tmp_path / "model").predict(texts)
    )
    assert negated < plain < strong


def test_a_faulty_language_file_is_named(tmp_path):
    (path := tmp_path / "x.toml").write_text('code="x"\nname="X"\npipeline="x"\nvariants="abc"')
    with pytest.raises(ConfigError, match=r"(?s)x\.toml.*'abc' is not a pair"):
        analyse(["a"], str(path))
