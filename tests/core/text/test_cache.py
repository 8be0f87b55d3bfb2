import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from opinionkit import Document, OpinionKitError, analyse
from opinionkit.base.workers import Workers
from opinionkit.text import corpus, shard_cache
from opinionkit.text.language import load_language
from opinionkit.text.parsing import Parser
from opinionkit.text.pipeline import Pipeline

ENGLISH = load_language("en")
PARSER = Parser(ENGLISH, Pipeline.of(ENGLISH, ""), cached=True)
DOCUMENTS = [Document(str(n), f"Charger {n} works. I would buy {n + 2} more.") for n in range(60)]


@pytest.fixture(autouse=True)
def shards(tmp_path, monkeypatch):
    """An empty cache of small shards. The downloaded pipeline stays where it is."""
    folder = tmp_path / "shards"
    monkeypatch.setattr(shard_cache, "shard_folder", lambda: folder)
    monkeypatch.setattr(corpus, "_PART_LENGTH", 400)
    return folder


@pytest.fixture
def parsed(monkeypatch):
    """The documents that reach spaCy."""
    seen = []
    parse = Parser.parse
    monkeypatch.setattr(Parser, "parse", lambda self, docs: seen.extend(docs) or parse(self, docs))
    return seen


def tokens(documents=DOCUMENTS, parser=PARSER):
    parts = corpus.parse_parts(documents, parser, Workers(1))
    return [s.tokens for part in parts for review in part.reviews() for s in review.sentences]


def test_a_second_run_parses_nothing_even_with_other_ids_and_stars(parsed):
    first = tokens()
    parsed.clear()
    assert tokens([replace(d, id="x", rating=5) for d in DOCUMENTS]) == first
    assert parsed == []


@pytest.mark.parametrize("place", [0, 30, 60])
def test_added_reviews_leave_most_shards_as_they_were(parsed, place):
    tokens()
    parsed.clear()
    added = Document("new", "The cable frayed.")
    tokens([*DOCUMENTS[:place], added, *DOCUMENTS[place:]])
    assert added in parsed
    assert len(parsed) < len(DOCUMENTS) / 3


def test_another_version_of_the_pipeline_parses_again(parsed, monkeypatch):
    tokens()
    monkeypatch.setattr(Pipeline, "prepare", lambda self: "another version")
    tokens()
    assert parsed == DOCUMENTS * 2


def test_a_worker_with_another_pipeline_is_refused(monkeypatch, shards):
    versions = iter(["here", "there"])
    monkeypatch.setattr(Pipeline, "prepare", lambda self: next(versions))
    with pytest.raises(OpinionKitError, match="same versions"):
        tokens()
    assert not shards.exists()


def test_an_interrupted_run_goes_on_where_it_stopped(parsed, monkeypatch):
    parse = Parser.parse

    def interrupted(self, documents):
        if len(parsed) > 30:
            raise KeyboardInterrupt
        return parse(self, documents)

    with monkeypatch.context() as patch:
        patch.setattr(Parser, "parse", interrupted)
        with pytest.raises(KeyboardInterrupt):
            tokens()
    tokens()
    assert parsed == DOCUMENTS


def test_a_damaged_shard_is_rebuilt(shards, parsed):
    expected = tokens(DOCUMENTS[:1])
    [path] = shards.iterdir()
    whole = path.read_bytes()
    rng = random.Random(0)
    for _ in range(150):
        at = rng.randrange(len(whole))
        flipped = whole[:at] + bytes([whole[at] ^ 1 << rng.randrange(8)]) + whole[at + 1 :]
        path.write_bytes(rng.choice([flipped, flipped, whole[:at]]))
        assert tokens(DOCUMENTS[:1]) == expected
    path.write_bytes(b"")
    tokens(DOCUMENTS[:1])
    parsed.clear()
    assert tokens(DOCUMENTS[:1]) == expected
    assert parsed == []


def test_a_shard_that_others_are_writing_is_always_whole(shards):
    shard = PARSER.parse(DOCUMENTS)

    def write_and_read(_):
        assert shard_cache.write_shard("key", shard)
        return shard_cache.read_shard("key").strings

    with ThreadPoolExecutor(4) as threads:
        assert all(found == shard.strings for found in threads.map(write_and_read, range(60)))
    assert [path.name for path in shards.iterdir()] == ["key.npz"]


def test_a_cache_that_cannot_be_written_costs_one_warning(shards, caplog):
    shards.write_text("a file in the folder's place")
    assert tokens() == tokens(parser=replace(PARSER, cached=False))
    assert ["without caching" in message for message in caplog.messages] == [True]


def test_nothing_is_kept_when_the_cache_is_off(shards):
    analyse(["It works."])
    assert not shards.exists()


def test_info_and_clear(cli, tmp_path, monkeypatch):
    tokens(DOCUMENTS[:1])
    monkeypatch.setenv("OPINIONKIT_CACHE", str(tmp_path))
    users_own = {tmp_path / name for name in ("notes.txt", "outputs/a.csv", "pipelines/etl/b.py")}
    cached = ["pipelines/some-1.0/meta.json", f"outputs/{'0f' * 16}.db", f"outputs/{'a' * 64}/x"]
    for path in (*users_own, *map(tmp_path.joinpath, cached)):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("{}")

    def shown():
        return " ".join(cli("cache", "info").stdout.split())

    assert str(tmp_path) in shown()
    assert "parsed text 1 " in shown()
    assert "plugins 2 4 bytes" in shown()
    assert cli("cache", "clear").stdout.startswith("Freed")
    assert "text 0 0 bytes Outputs of plugins 0 0 bytes spaCy pipelines 1 2 bytes" in shown()
    assert cli("cache", "clear", "--all").stdout == "Freed 2 bytes.\n"
    assert {path for path in tmp_path.rglob("*") if path.is_file()} == users_own
