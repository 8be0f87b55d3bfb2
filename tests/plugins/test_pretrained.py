"""The two extras, with their real models on a few sentences."""

import json
from importlib.util import find_spec

import numpy as np
import pytest

import opinionkit
from opinionkit import Document, PluginError, Polarity
from opinionkit.testing import consult
from opinionkit_corpora import SentenceSpan
from opinionkit_plugins.experts import pretrained
from opinionkit_plugins.experts.transformer import SST2, Transformer
from opinionkit_plugins.similarity.semantic import Semantic

embeddings = pytest.mark.skipif(not find_spec("usearch"), reason="needs the embeddings extra")
neural = pytest.mark.skipif(not find_spec("transformers"), reason="needs the neural extra")

TEXTS = ["I absolutely love this kettle.", "It broke on the first day and I want my money back."]


@pytest.mark.parametrize("preset", [pytest.param("embeddings", marks=embeddings), "neural"])
def test_a_preset_fits_saves_and_rates_new_text(preset, reviews, tmp_path, caplog):
    opinionkit.fit(reviews[:6], preset).save(tmp_path / "run")
    assert [it.message for it in caplog.records if it.levelname == "WARNING"] == []

    found = opinionkit.load(tmp_path / "run").predict(TEXTS)

    assert [it.polarity for it in found] == ["positive", "negative"]


@pytest.mark.parametrize(
    ("expert", "options"),
    [
        pytest.param("embeddings", {}, marks=embeddings),
        pytest.param("transformer", {}, marks=neural),
        pytest.param("transformer", {"model": SST2}, marks=neural),
    ],
)
def test_each_model_tells_praise_from_blame_alone(expert, options):
    praise, blame = consult(expert, TEXTS, options=options)

    assert blame.verdict < -0.5 < 0.5 < praise.verdict


@neural
def test_a_hidden_state_depends_on_its_text_alone_and_leaves_the_probabilities():
    texts = [TEXTS[1], "Fine.", TEXTS[0]]
    expert = Transformer(model=SST2, hidden_state=True)

    together = expert.classify(texts)

    assert together == pytest.approx(np.vstack([expert.classify([it]) for it in texts]), abs=1e-4)
    assert np.linalg.norm(together[:, 2:], axis=1) == pytest.approx(1, abs=1e-4)
    assert expert.probabilities(texts) == pytest.approx(
        Transformer(model=SST2).probabilities(texts), abs=1e-4
    )


@neural
def test_annotations_teach_through_the_hidden_state(tmp_path):
    """Both kinds are praise to the classifier, so its rating cannot tell them apart."""
    kinds = {
        Polarity.OTHER: "The {} is a wonderful, brave man.",
        Polarity.POSITIVE: "My {} loves this kettle.",
    }
    documents = [
        Document(text, text, 5, sentences=(SentenceSpan(0, len(text), polarity),))
        for polarity, pattern in kinds.items()
        for text in map(pattern.format, ["uncle", "father", "brother", "son"])
    ]
    shares = []
    for hidden in (False, True):
        config = {
            "extends": "none",
            "experts": {"transformer": {"model": SST2, "features": False, "hidden_state": hidden}},
            "model": {"bigrams": False},
            "readout": {"correction_penalty": 1.0},
        }
        opinionkit.fit(documents, config).save(tmp_path / "run", overwrite=True)
        plot, praise = opinionkit.load(tmp_path / "run").predict(
            [pattern.format("cousin") for pattern in kinds.values()]
        )
        shares.append(plot.p_other - praise.p_other)

    assert shares[0] < 0.1 < 0.3 < shares[1]


@neural
def test_a_short_budget_is_reported_with_its_model(reviews, caplog):
    caplog.set_level("INFO")
    opinionkit.fit(reviews[:6], "neural", overrides={"experts.sst2.budget": 3})

    assert f"'{SST2}' rates 3 of" in caplog.text


@embeddings
def test_the_graph_links_sentences_by_meaning():
    graphs = []

    class Watched(Semantic):
        name = "watched"

        def graph(self, corpus):
            graphs.append(super().graph(corpus))
            return graphs[-1]

    texts = ["The battery dies quickly.", "Battery life is short.", "The hero lives in Paris."]
    documents = [Document(text, text, 2 + number) for number, text in enumerate(texts)]
    opinionkit.fit(documents, "embeddings", plugins=[Watched])

    assert np.argwhere(graphs[0].toarray()).tolist() == [[0, 1], [1, 0]]


@neural
@pytest.mark.parametrize(
    ("labels", "given", "ratings"),
    [
        (["1 star", "4 stars"], {}, [-2, 1]),
        (["NEGATIVE", "Very_Positive"], {}, [-1.5, 2]),
        (["LABEL_0", "LABEL_1"], {"LABEL_0": 1, "LABEL_1": -1}, [1, -1]),
        (["joy", "anger"], {}, None),
    ],
)
def test_labels_are_mapped_to_ratings_or_refused(tmp_path, labels, given, ratings):
    (tmp_path / "config.json").write_text(json.dumps({"id2label": dict(enumerate(labels))}))
    expert = Transformer(model=str(tmp_path), ratings=given)

    if ratings:
        assert expert.label_ratings().tolist() == ratings
    else:
        with pytest.raises(PluginError, match=r"joy, anger.*`ratings`"):
            expert.label_ratings()


@pytest.mark.parametrize(
    ("expert", "extra", "absent"),
    [("embeddings", "embeddings", "usearch"), ("transformer", "neural", "transformers")],
)
def test_a_missing_extra_says_how_to_install_it(
    cli, samples, tmp_path, monkeypatch, expert, extra, absent
):
    monkeypatch.setattr(pretrained, "find_spec", lambda module: None if module == absent else True)

    added = f"experts.mine.plugin={expert}"
    done = cli("run", samples / "reviews.jsonl", "--set", added, "--out", tmp_path / "run")

    assert done.returncode == 1
    assert f'pip install ".[{extra}]"' in " ".join(done.stderr.split())
    assert not (tmp_path / "run").exists()


@embeddings
def test_a_download_is_pinned_to_its_revision(monkeypatch):
    asked = []
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr(
        "huggingface_hub.hf_hub_download", lambda *_, revision: asked.append(revision) or "file"
    )

    for model in (pretrained.MINILM, pretrained.NLPTOWN, SST2):
        pretrained.model_file(model, "config.json", may_download=True)

    assert [len(revision) for revision in set(asked)] == [40] * 3


@neural
def test_a_models_outputs_are_kept_until_its_weights_change(tmp_path, monkeypatch, empty_cache):
    (tmp_path / "config.json").write_text(json.dumps({"id2label": {0: "negative", 1: "positive"}}))
    asked = []

    def classify(self, texts):
        asked.extend(texts)
        return np.full((len(texts), 2), 0.5, np.float32)

    def fit(**options):
        experts = {"transformer": {"model": str(tmp_path), **options}}
        labels = {"stars": {"plugin": "rating", "source": "document"}}
        config = {"extends": "none", "experts": experts, "labels": labels}
        opinionkit.fit([Document("1", "Good.", 5)], config)

    monkeypatch.setattr(Transformer, "classify", classify)
    for weights in ("first", "second one"):
        (tmp_path / "model.safetensors").write_text(weights)
        fit()
        fit(typical_log_odds=1.0)

    assert asked == ["Good."] * 2
