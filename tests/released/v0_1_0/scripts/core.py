"""A program that uses `opinionkit` 0.1.0. It runs in a copy of the folder above."""

import datetime
import io
import json
import pickle
import tomllib
from pathlib import Path

import numpy as np
from rich.console import Console

import opinionkit
from opinionkit import Document, Phrase, Polarity, SentenceResult

TEN = "document index start end text rating polarity p_positive p_other p_negative"
FEW, GOLD = "inputs/few.jsonl", "inputs/gold.jsonl"


def refused(error, function, *arguments):
    try:
        function(*arguments)
    except error:
        return True
    return False


# Results, from the general model and from a fresh fit under the default preset.
with opinionkit.show_progress(console=Console(file=io.StringIO())):
    fresh = opinionkit.fit(inputs=FEW, config="default", train=[GOLD], overrides={"seed": 3})
fresh.save(folder="fresh")
fresh.save(Path("fresh"), overwrite=True)
assert refused(opinionkit.OpinionKitError, fresh.save, "fresh")
assert fresh.config.seed == fresh.record["seed"] == 3
assert {"versions", "input_sha256", "training_documents", "rounds"} <= set(fresh.record)
assert list(opinionkit.load_run("fresh").sentences()) == list(fresh.sentences())
for name in ("sentences.jsonl", "report.html", "config.toml", "model", "run.json"):
    assert Path("fresh", name).exists()

general = opinionkit.load()
praise, blame = general.predict("I absolutely love this kettle. It is awful and broke at once.")
assert (praise.polarity, blame.polarity) == (Polarity.POSITIVE, "negative")
(why,) = general.explain(texts="It is awful.")
for result in (praise, why.sentence, next(fresh.sentences())):
    document, index, start, end, text, rating, polarity, positive, other, negative = result
    values = (document, index, start, end, text, rating, polarity, positive, other, negative)
    assert isinstance(result, SentenceResult)
    assert isinstance(result, tuple)
    assert (len(result), result[5], result[-1], result[:2]) == (10, rating, negative, values[:2])
    assert tuple(result) == tuple(SentenceResult(*values)) == values
    named = dict(zip(TEN.split(), values, strict=True))
    assert named.items() <= result._asdict().items()
    assert named.items() <= json.loads(result.to_json()).items()
    assert tuple(SentenceResult(**named)) == tuple(SentenceResult._make(values)) == values
    assert result._fields == tuple(named)
    assert result._replace(rating=0.25).rating == 0.25
    assert pickle.loads(pickle.dumps(result)) in {result}
    assert -2 <= rating <= 2
    assert abs(positive + other + negative - 1) < 1e-4
assert abs(sum(why.contributions.values()) - why.sentence.rating) < 1e-3
assert isinstance(why.reason, str)

# A model.
model = opinionkit.load(folder="runs/paper", plugins=[], workers=1, scheduler="", pipeline="")
assert isinstance(model, opinionkit.Model)
review = Document("r1", "It leaks. Awful.", 1, "negative", "No", "mug", datetime.date.min, "home")
assert (review.rating, review.title, review.product, review.topic) == (1, "No", "mug", "home")
assert [it.document for it in model.predict(texts=["Fine.", review])] == ["1", "r1", "r1"]
assert next(model.stream(texts=iter([review]))) == model.predict(review)[0]
text, rating, source = learned = model.learned()[0]
assert learned == opinionkit.LearnedPhrase(text, rating, source)
model.save("model")
model.save(folder="model", overwrite=True)
assert opinionkit.load("model").predict(review) == model.predict(review)
assert model.config.experts["socal"].enabled

# A run and its answers.
run = opinionkit.load_run(folder="runs/default", plugins=())
assert isinstance(run, opinionkit.Run)
assert [it for it, _ in run.by_document()] == list(run.documents)
assert run.groups()["Clio tablet"] == run.groups(by="topic")["tablets"] == 30
summary = run.summarize(product="Clio tablet", topic="tablets", top=2, examples=1)
assert isinstance(summary, opinionkit.Summary)
worst, _ = summary.criticised
(quote,) = worst.examples
assert isinstance(worst, opinionkit.AspectOpinion)
assert isinstance(quote, opinionkit.Quote)
assert (worst.aspect, worst.rise.first[:4]) == ("battery", "2025")
answer = run.about(question="battery life", product="Clio tablet", topic="tablets", examples=1)
assert isinstance(answer, opinionkit.Answer)
assert answer.balance < 0
trend = run.track(product="Clio tablet", topic="tablets", aspect="battery", period="quarter", top=1)
assert isinstance(trend, opinionkit.Trend)
low, high = trend.points[-1].complaint_interval
assert low <= trend.points[-1].complaint_share <= high
(why,) = run.explain(document="r27", index=0)
assert isinstance(why, opinionkit.Explanation)
assert "socal" in [finding.expert for finding in why.findings]
run.report(path="clio.html", product="Clio tablet", topic="tablets")
assert "Clio tablet" in Path("clio.html").read_text("utf-8")

# Configs.
config = opinionkit.load_config(source="paper", overrides={"model.sparsity": 0.05}, plugins=[])
assert isinstance(config, opinionkit.Config)
assert config.model.sparsity == tomllib.loads(config.to_toml())["model"]["sparsity"] == 0.05
assert opinionkit.load_config(config) == config
assert opinionkit.load_config({"extends": "paper", "model": {"sparsity": 0.05}}) == config
assert refused(opinionkit.ConfigError, opinionkit.load_config, "paper", {"model.sparse": 1})
assert refused(opinionkit.PluginError, opinionkit.load, "runs/plugins")
assert issubclass(opinionkit.ConfigError, opinionkit.OpinionKitError)
assert issubclass(opinionkit.PluginError, opinionkit.OpinionKitError)

# Evaluating and tuning.
strength = {"strength": "inputs/strength.tsv", "pairs": None}
choices = {"train": FEW, "overrides": {"seed": 1}, "plugins": [], "domains": ["gadgets"]}
folds = {"fine": True, "pooled": False, "folds": 2}
space = {"model.sparsity": [0.02, 0.1]}
tuned = opinionkit.tune(
    gold=GOLD, config="paper", space=space, metric="macro_f1", grid=True, **choices, **folds
)
assert isinstance(tuned, opinionkit.Tuning)
overrides, score = tuned.best
assert score == max(trial.score for trial in tuned.trials)
evaluation = opinionkit.evaluate(
    gold=GOLD, config=tuned.config, hcrf=False, ablate=False, **choices, **folds, **strength
)
assert isinstance(evaluation, opinionkit.Evaluation)
accuracy = evaluation.systems[evaluation.system]["accuracy"]
assert accuracy.low <= accuracy.value <= accuracy.high
assert evaluation.headline()["accuracy"] == json.loads(evaluation.to_json())["accuracy"]
evaluation.save(path="scores.csv")
header = Path("scores.csv").read_text().splitlines()[0].split(",")
assert {"table", "name", "metric", "domain", "value", "low", "high", "p_value"} <= set(header)
scored = opinionkit.evaluate_model(
    model=general, gold=GOLD, domains=["novels"], pairs="inputs/pairs.csv"
)
assert scored.headline()["strength"] is not None
truth = [
    sentence["polarity"]
    for line in Path(GOLD).read_text("utf-8").splitlines()
    for sentence in json.loads(line)["sentences"]
]
scores = opinionkit.score(gold=GOLD, polarities=truth, ratings=None, domains=(), seed=1)
assert scores["macro_f1"].value == 1

# Tagging.
for chosen in (None, model):
    (tagged,) = opinionkit.tag(texts="The mayor praised the excellent plan.", model=chosen)
    spans = [span for outer in tagged.opinions for span in outer.walk()]
    assert [tagged.text[s.start : s.end] for s in spans if s.tag == "OPINION_SRC"] == ["The mayor"]

# Text, as plugins see it.
texts = [Document("r", "Hello. It isn't<br>very good.", 2, title="Hm"), "Fine."]
corpus = opinionkit.analyse(documents=texts, language="en", cache=False)
assert isinstance(corpus, opinionkit.Corpus)
assert (len(corpus), corpus.seed, corpus.sentence_count) == (2, 0, len(list(corpus.sentences())))
assert sum(corpus.map(function=len, description="Counting")) == 2
assert list(corpus.workers.map(abs, [-1])) == list(corpus.workers.map_threads(abs, [-1])) == [1]
first, _ = corpus
assert isinstance(first, opinionkit.Review)
assert (first.id, first.title, first.rating, first.polarity) == ("r", "Hm", -1, "negative")
sentence = first.sentences[1]
assert isinstance(sentence, opinionkit.Sentence)
assert sentence.review_text[sentence.start : sentence.end] == sentence.text
assert sentence.siblings[sentence.index] is sentence
assert sentence.requested
assert "<br>" not in sentence.plain
i, text, norm, lemma, pos, tag, dep, head, start, end = token = sentence[2]
assert token == opinionkit.Token(i, text, norm, lemma, pos, tag, dep, head, start, end)
assert (i, text, norm, sentence.text[start:end]) == (2, "n't", "not", "n't")
assert token in sentence
assert token in sentence.children(token=sentence[head])
assert len(sentence) == len(sentence.tokens)
assert Phrase(token, rating=1).tokens == (token,)
assert Phrase(sentence[1:3], polarity="negative", negators=token).negators == (token,)
assert Phrase(span=sentence, prior="positive").tokens == sentence.tokens
language = corpus.language
assert isinstance(language, opinionkit.Language)
assert (language.code, language.spaced, language.fold(text="A")) == ("en", True, "A")
assert "not" in language.words(name="negators")
assert language.intensifiers["very"] > 0

zeros: opinionkit.Floats = np.zeros(2)
value, gradient, curvature = opinionkit.Loss(zeros, zeros + 1, curvature=zeros + 2)
assert (value[0], gradient[0], curvature[0]) == (0, 1, 2)
assert [opinionkit.polarity_of(it) for it in (-0.4, 0.2, 0.4)] == ["negative", "other", "positive"]
assert opinionkit.polarity_of(rating=0.4, boundary=0.5) is Polarity.OTHER
assert (opinionkit.cache_folder() / "outputs").name == "outputs"
