import sqlite3
from contextlib import closing

import numpy as np
import pytest

import opinionkit
from opinionkit import Document, Expert, Phrase
from opinionkit.base.output_cache import OutputCache

DOCUMENTS = [Document("a", "Bad. Bad.", 1), Document("b", "Lovely.", 5)]
TEXTS = ["Bad.", "Lovely."]


@pytest.fixture
def computed(empty_cache, tmp_path):
    """Fit a slow expert, and give the texts that it had to compute."""
    (tmp_path / "weights").write_text("first")
    texts = []

    class Slow(Expert):
        class Options(opinionkit.Options):
            scale: float = 0.1

        def compute(self, new):
            texts.extend(new)
            return [self.options.scale * len(text) for text in new]

        def batch(self, sentences):
            plain = [sentence.plain for sentence in sentences]
            ratings = self.output_cache.get(plain, self.compute, files=[tmp_path / "weights"])
            assert ratings == [self.options.scale * len(text) for text in plain]
            return [[Phrase(it, rating=r)] for it, r in zip(sentences, ratings, strict=True)]

    def fit(documents=DOCUMENTS, overrides=None):
        texts.clear()
        config = {"extends": "none", "labels": {"s": {"plugin": "rating", "source": "document"}}}
        opinionkit.fit(documents, config, plugins=[Slow], overrides=overrides)
        return texts

    return fit


def test_a_text_is_computed_once_and_kept_where_the_environment_says(computed, empty_cache):
    assert computed() == TEXTS
    assert computed([*DOCUMENTS, Document("c", "New.", 3)]) == ["New."]
    assert len(list(empty_cache.glob("outputs/*"))) == 1


def test_with_the_cache_off_nothing_is_kept_or_used(computed, empty_cache):
    off = {"compute.cache": False}

    assert computed(overrides=off) == TEXTS
    assert not (empty_cache / "outputs").exists()
    computed()
    assert computed(overrides=off) == TEXTS


def test_a_changed_option_or_file_or_a_cleared_cache_is_noticed(computed, tmp_path, cli):
    computed()

    assert computed(overrides={"experts.slow.scale": 0.2}) == TEXTS
    assert computed() == []
    (tmp_path / "weights").write_text("other")
    assert computed() == TEXTS
    cli("cache", "clear")
    assert computed() == TEXTS


def set_outputs(value):
    def damage(path):
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("UPDATE outputs SET output = ?", [value])

    return damage


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b"no database" * 500),
        lambda path: path.write_bytes(path.read_bytes()[:5000]),
        *map(set_outputs, ["[1,", b"\x93NUMPY", b"", 7]),
    ],
)
def test_a_damaged_cache_is_rebuilt(computed, empty_cache, damage):
    computed()
    damage(*empty_cache.glob("outputs/*"))

    assert computed() == TEXTS
    assert computed() == []


def test_a_cache_that_cannot_be_written_costs_one_warning(computed, empty_cache, caplog):
    (empty_cache / "outputs").write_text("a file in the folder's place")

    assert computed() == TEXTS
    assert caplog.text.count("Going on without the cache") == 1


def test_arrays_and_json_values_come_back_as_they_were(empty_cache):
    outputs = [np.eye(2, dtype=np.float32), None, {"a": ["好", 1.5]}, "text"]
    cache, texts = OutputCache("plugin 1"), ["a", "b", "c", "\ud800"]
    cache.get(texts, lambda _: outputs)

    array, *rest = cache.get(texts, lambda _: pytest.fail("computed again"))

    assert (array.dtype, array.tolist(), rest) == (np.float32, [[1, 0], [0, 1]], outputs[1:])
