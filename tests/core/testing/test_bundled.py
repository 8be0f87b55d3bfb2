import re
from importlib.metadata import distribution

import pytest

from opinionkit import PluginError
from opinionkit.testing import run_checks
from opinionkit_corpora import ReadReport, installed_plugins, read_records
from opinionkit_plugins.experts.encoder.expert import FOLDER

BUNDLED = sorted({found.name for found in installed_plugins() if found.package == "opinionkit"})


@pytest.fixture(scope="module")
def files_by_format(samples):
    report = ReadReport()
    list(read_records(samples, report=report))
    files = {}
    for file in report.files:
        files.setdefault(file.format, []).append(file.name)
    return files


def test_every_entry_point_loads():
    entries = distribution("opinionkit").entry_points.select(group="opinionkit")

    assert entries.names - {"readers"} < set(BUNDLED)
    assert [it for it in installed_plugins() if it.package == "opinionkit" and it.error] == []


def small_classifier(folder):
    """The checks read their sample many times, which takes a full-sized BERT minutes."""
    transformers = pytest.importorskip("transformers")
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(FOLDER / "tokenizer.json"), pad_token="[PAD]"
    )
    config = transformers.BertConfig(
        vocab_size=len(tokenizer),
        hidden_size=12,
        intermediate_size=12,
        num_hidden_layers=1,
        initializer_range=0.5,  # So that its ratings differ from one text to the next.
        id2label={0: "negative", 1: "positive"},
    )
    transformers.set_seed(0)
    transformers.BertForSequenceClassification(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_plugin_conforms(name, files_by_format, tmp_path):
    options = {"model": small_classifier(tmp_path)} if name == "transformer" else {}
    try:
        results = run_checks(name, options=options, examples=files_by_format.get(name, ()))
    except PluginError as error:
        if re.search(r"needs the `\w+` extra", str(error)):
            pytest.skip(str(error))
        raise

    assert [it for it in results if it.status == "failed"] == []
    assert [it for it in results if it.status == "skipped" and it.kind != "reader"] == []
