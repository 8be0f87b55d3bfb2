import csv
import json
import shutil
from dataclasses import replace

import pytest

import opinionkit
from opinionkit import Expert, OpinionKitError, Phrase
from opinionkit_corpora import SentenceSpan, write_documents

GRADED = (
    "1_1\t3.5\tIt is wonderful!\n1_2\t1.0\tIt is fine.\n2_1\t-1\tA bit dull.\n2_2\t-3.4\tAwful.\n"
)


@pytest.fixture(scope="module")
def evaluation(gold, reviews, tmp_path_factory):
    graded = tmp_path_factory.mktemp("graded") / "strength.tsv"
    graded.write_text(GRADED)
    return opinionkit.evaluate(
        gold, "paper", train=reviews, pooled=True, hcrf=True, strength=graded
    )


@pytest.fixture
def command(cli, samples):
    return lambda *flags: cli("evaluate", samples / "gold.jsonl", *flags)


def test_every_system_of_the_paper_is_scored(evaluation, gold):
    scores = evaluation.systems
    assert {name for name in scores if "strength" in scores[name]} == {
        *("Base-boo", "Base-socal", "Mean-Rating", "MEM-Coarse", "MEM-Fine")
    }
    accuracy = {name: its["accuracy"].value for name, its in scores.items() if "accuracy" in its}
    assert accuracy["Majority-Vote"] > accuracy["DocOracle"]
    assert accuracy["MEM-Fine"] > accuracy["DocOracle"]
    assert accuracy["HCRF-Fine"] > accuracy["HCRF-Coarse"] > 0.5
    assert scores["Base-socal"]["strength"].value == 1
    sentences = sum(len(document.sentences) for document in gold)
    assert sum(sum(row.values()) for row in evaluation.confusion.values()) == sentences


def test_a_model_is_tested_against_the_best_baseline(evaluation):
    test = next(
        t for t in evaluation.comparisons if (t.system, t.metric) == ("MEM-Fine", "accuracy")
    )
    accuracy = {
        n: its["accuracy"].value for n, its in evaluation.systems.items() if "accuracy" in its
    }
    best = max(value for name, value in accuracy.items() if not name.startswith("MEM"))
    assert accuracy[test.baseline] == best
    assert test.difference.value == pytest.approx(accuracy["MEM-Fine"] - best)


def test_the_record_repeats_the_experiment(evaluation, gold, reviews):
    again = opinionkit.evaluate(gold, evaluation.record["config"], train=reviews)
    assert again.systems["MEM-Coarse"]["accuracy"] == evaluation.systems["MEM-Coarse"]["accuracy"]
    assert again.record["input_sha256"] == evaluation.record["input_sha256"]
    assert "numpy" in again.record["versions"]


def test_json_markdown_and_csv_hold_the_same_figures(evaluation, tmp_path):
    for name in ("e.json", "e.MD", "e.csv"):
        evaluation.save(tmp_path / name)
    accuracy = evaluation.systems["MEM-Fine"]["accuracy"].value
    assert json.loads((tmp_path / "e.json").read_text())["accuracy"] == accuracy
    lines = (tmp_path / "e.MD").read_text().splitlines()
    assert f"| {100 * accuracy:.1f} |" in next(x for x in lines if x.startswith("| MEM-Fine"))
    rows = csv.reader((tmp_path / "e.csv").read_text().splitlines())
    assert ["systems", "MEM-Fine", "accuracy", "", str(accuracy)] in (row[:5] for row in rows)


def test_a_domains_name_stays_text(gold, quick, tmp_path):
    named = [replace(d, topic="=1|<b>") if d.topic == "novels" else d for d in gold]
    evaluation = opinionkit.evaluate(named, quick)
    for name, expected in ("e.md", r"=1\|\<b\>"), ("e.csv", ",'=1|<b>,"):
        evaluation.save(tmp_path / name)
        assert expected in (tmp_path / name).read_text()


def test_ablation_credits_the_expert_that_helps(gold, quick):
    answers = {d.text[s.start : s.end]: s.polarity for d in gold for s in d.sentences}

    class Cheat(Expert):
        name = "cheat"

        def phrases(self, sentence):
            yield Phrase(sentence, polarity=answers[sentence.text])

    class Mute(Expert):
        name = "mute"

        def phrases(self, sentence):
            return ()

        def requires(self):
            return ["cheat"]

    label = {"labels.cheat": {"plugin": "ordinal", "source": "cheat", "variance": 0.001}}
    found = opinionkit.evaluate(
        gold, quick, plugins=[Cheat(), Mute()], overrides=label, ablate=True
    )
    assert set(found.ablation) == {
        *("experts.socal", "experts.cheat", "experts.mute"),
        *("model.bigrams", "labels.document", "labels.cheat"),
    }
    assert found.ablation["experts.cheat"]["accuracy"].high < 0
    assert found.ablation["experts.mute"]["accuracy"].value == 0
    assert (found.experts["cheat"].accuracy, found.experts["mute"].coverage) == (1, 0)


def test_overlap_with_the_training_data_is_reported(gold, quick, caplog):
    long = "The battery gave out on the second day of our holiday, and support never wrote back."
    span = SentenceSpan(0, len(long), opinionkit.Polarity.NEGATIVE)
    tested = [*gold, opinionkit.Document("long", long, 1, sentences=(span,))]
    train = [
        opinionkit.Document("copy", gold[3].text.upper(), 5),
        opinionkit.Document("quote", f"I agree. {long}", 1),
    ]
    overlap = opinionkit.evaluate(tested, quick, train=train).overlap["gold"]
    assert (overlap.reviews, overlap.sentences) == ([gold[3].id], 1)
    assert "overlap" in caplog.text


def test_a_plain_table_is_gold_whose_labels_the_model_cannot_see(reviews, quick, tmp_path):
    table = tmp_path / "gold.csv"
    table.write_text("sentence,label\nIt is great.,positive\nIt is wonderful.,negative\n")
    trusting = {"labels.document.variance": 0.001}
    found = opinionkit.evaluate(table, quick, train=reviews, overrides=trusting)
    assert found.confusion["positive"]["positive"] == found.confusion["negative"]["positive"] == 1
    assert "DocOracle" not in found.systems
    assert opinionkit.score(table, polarities=["positive", "negative"])["accuracy"].value == 1


def test_graded_gold_gives_strength_alone(gold, reviews, quick, tmp_path):
    (tmp_path / "graded.tsv").write_text(GRADED)
    found = opinionkit.evaluate(tmp_path / "graded.tsv", quick, train=reviews)
    assert list(found.systems["MEM-Coarse"]) == ["strength"]
    assert found.counts["pairs"] == 2


def test_pairs_of_new_sentences(gold, quick, tmp_path):
    pairs = tmp_path / "pairs.csv"
    pairs.write_text("Higher;Lower\nIt is wonderful!;It is fine.\nAwful.;A bit dull.\nOne.;Two.\n")
    found = opinionkit.evaluate(gold, quick, pairs=pairs)
    assert found.systems["Base-socal"]["strength"].value == (1 + 0 + 0.5) / 3
    assert "strength" not in found.systems["DocOracle"]


def test_pairs_of_gold_sentences_keep_their_stars(gold, quick, tmp_path):
    five, one = (d.text[: d.sentences[0].end] for d in gold[:2])
    (tmp_path / "pairs.jsonl").write_text(json.dumps({"higher": five, "lower": one}))
    found = opinionkit.evaluate(gold, quick, pairs=tmp_path / "pairs.jsonl")
    assert found.systems["DocOracle"]["strength"].value == 1


def test_gold_with_no_stars_can_still_be_cross_validated(gold, quick):
    found = opinionkit.evaluate([replace(d, rating=None) for d in gold], quick, fine=True)
    assert list(found.systems) == ["Base-socal", "Majority-Vote", "MEM-Fine"]


def test_fine_needs_other_reviews(gold, quick):
    with pytest.raises(OpinionKitError, match="other reviews"):
        opinionkit.evaluate(gold[:1], quick, fine=True)


def test_a_saved_model_is_scored_as_it_predicts(command, run_folder, gold):
    said = [sentence.polarity for sentence in opinionkit.load(run_folder).predict(gold)]
    found = json.loads(command("--model", run_folder, "--json").stdout)
    assert found["accuracy"] == opinionkit.score(gold, polarities=said)["accuracy"].value


def test_the_command_prints_the_tables(command):
    printed = command("--preset", "paper", "--fine", "--domains", "novels").stdout
    for expected in ("Table 1", "Table 2", "MEM-Coarse", "MEM-Fine", "Paired tests", "Coverage"):
        assert expected in printed
    assert "gadgets" not in printed


def test_piped_tables_keep_each_row_on_one_line(cli, gold, tmp_path):
    topics = [f"department-number-{n % 4}" for n in range(len(gold))]
    documents = [replace(d, topic=topic) for d, topic in zip(gold, topics, strict=True)]
    write_documents(documents, tmp_path / "gold.jsonl")
    header = cli("evaluate", tmp_path / "gold.jsonl", "--preset", "paper").stdout.splitlines()[1]
    assert header.split() == ["System", *topics[:4], "Mean", "95%"]


def test_many_small_domains_get_a_mean_and_a_warning(gold, quick, tmp_path, caplog):
    found = opinionkit.evaluate([replace(d, topic=d.id) for d in gold], quick)
    found.save(tmp_path / "e.md")
    assert f"| System | Mean of {len(gold)} domains | 95% |" in (tmp_path / "e.md").read_text()
    assert len(found.systems["MEM-Coarse"]["accuracy"].domains) == len(gold)
    assert "look surer than they are" in caplog.text


def test_a_glob_that_the_shell_expanded_is_all_training_data(command, reviews, tmp_path):
    write_documents(reviews[:10], tmp_path / "a.jsonl")
    write_documents(reviews[10:20], tmp_path / "b.jsonl")
    quoted, expanded = (
        json.loads(command("--preset", "paper", "--json", "--train", *files).stdout)
        for files in ([tmp_path / "*.jsonl"], [tmp_path / "a.jsonl", tmp_path / "b.jsonl"])
    )
    assert quoted["systems"] == expanded["systems"]
    assert quoted["record"]["input_sha256"] == expanded["record"]["input_sha256"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "No gold was given"),
        ("reviews.jsonl", "nothing to score"),
        ("gold.jsonl --domains novel", "Did you mean 'novels'?"),
        ("gold.jsonl --output scores.xls", ".json, .md, .jsonl, .csv"),
        ("gold.jsonl --pairs pairs.csv --output pairs.csv", "is also an input"),
        ("gold.jsonl --train **/*.csv --output formats/reviews.csv", "is also an input"),
        ("gold.jsonl --model run --fine", "as it was saved"),
        ("gold.jsonl --preset classic --pipeline absent", "neither installed nor a folder"),
        ("gold.jsonl --strength reviews.jsonl", "use --pairs"),
        ("gold.jsonl --pairs pairs.csv", "under `higher`"),
    ],
)
def test_mistakes_get_a_remedy(cli, samples, tmp_path, monkeypatch, arguments, message):
    shutil.copytree(samples, tmp_path, dirs_exist_ok=True)
    (tmp_path / "pairs.csv").write_text("a,b\nGood.,Bad.\n")
    monkeypatch.chdir(tmp_path)
    result = cli("evaluate", *arguments.split())
    assert result.returncode == 1
    assert message in result.stderr
