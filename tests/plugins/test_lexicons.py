import json
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opinionkit import ConfigError, analyse
from opinionkit_plugins.experts.boo import BagOfOpinions
from opinionkit_plugins.experts.lexicon_files import DATA, read_lexicon, shipped_entries
from opinionkit_plugins.experts.socal import SoCal


def words_in(path):
    return SoCal(lexicon=path).word_ratings()


def found(expert, text):
    (sentence,) = analyse([text]).sentences()
    return [" ".join(token.text for token in it.tokens) for it in expert.phrases(sentence)]


@pytest.mark.parametrize(
    "content",
    [
        "wobbly\t-1.5\nsnug\t1\n",
        "word,score\r\nWobbly,-1.5\r\n,\r\nsnug,+1\r\n",
        "\ufeff# mine\nwobbly;-1,5\n\nsnug;1",
        '"wobbly","-1.5"\n"snug","1.0"\n',
        "wobbly  -1.5 \nsnug 1\n",
        "wobbly -1,5\nsnug 1,0\n",
        "wobbly\t\t-1.5\nsnug 1\n",
        "wobbly,-1.5E+00\nsnug,10e-1\n",
        "My words,\n,\nScore,Word\n-1.5,wobbly\n1,snug\n",
        "sep=;\nterm;count;rating\nwobbly;12;-1,5\nsnug;7;1\n",
        "wobbly\t-1.5\t0.6\t[-1, -2]\nsnug\t1\t0.5\t[1, 1]\n",
    ],
)
def test_plain_files_as_people_save_them(tmp_path, content):
    (path := tmp_path / "words.txt").write_bytes(content.encode())
    assert words_in(path) == {"wobbly": -1.5, "snug": 1.0}


@pytest.mark.parametrize("delimiter", "\t,;")
def test_a_term_may_end_in_a_number(tmp_path, delimiter):
    (path := tmp_path / "words.txt").write_text(f"top 10{delimiter}1\nsnug{delimiter}1\n")
    assert read_lexicon(path).entries[0] == ("top 10", "", 1)


def test_a_wider_scale_is_narrowed_with_a_warning(tmp_path, caplog):
    (path := tmp_path / "words.tsv").write_text("wobbly\t-5\nsnug\t2.5\n")
    assert words_in(path) == {"wobbly": -2.0, "snug": 1.0}
    assert "scaled" in caplog.text


def test_hu_liu(tmp_path):
    (tmp_path / "positive-words.txt").write_text(";;;;\n; Opinion Lexicon\n;\n\nsnug\n")
    (tmp_path / "negative-words.txt").write_bytes("2-faced\nnaïve\n".encode("cp1252"))
    (tmp_path / "README.txt").write_text("Cite the paper.")
    assert words_in(tmp_path) == {"snug": 1, "2-faced": -1, "naïve": -1}


def test_mpqa_keeps_parts_of_speech(tmp_path):
    (path := tmp_path / "clues.tff").write_text(
        "type=strongsubj len=1 word1=fine pos1=adj stemmed1=n priorpolarity=positive\n"
        "type=weaksubj len=1 word1=pay pos1=noun stemmed1=n m priorpolarity=weakneg\n"
        "type=weaksubj len=1 word1=day pos1=anypos stemmed1=n priorpolarity=neutral\n"
    )
    assert words_in(path) == {"fine": 1.2, "pay": -0.6}
    assert found(SoCal(lexicon=path), "On a fine day we pay a fine.") == ["fine"]


@pytest.mark.parametrize("encoding", ["big5", "utf-8", "utf-16"])
def test_ntusd(tmp_path, encoding):
    (tmp_path / "positive_2.txt").write_bytes("乾淨\r\n舒適\r\n".encode(encoding))
    (tmp_path / "negative_2.txt").write_bytes("不滿意\r\n骯髒\r\n".encode(encoding))
    assert words_in(tmp_path) == {"乾淨": 1, "舒適": 1, "不滿意": -1, "骯髒": -1}


def test_socal_expressions(tmp_path):
    (tmp_path / "verb_dictionary1.11.txt").write_text(
        "(put)_#PER?#_off \t-2\n(smooth)_[out|over]\t1\nsmooth\t-1\n"
    )
    expert = SoCal(lexicon=tmp_path)
    assert found(expert, "The smell put me off.") == ["put me off"]
    assert found(expert, "It puts off buyers and smooths over faults.") == [
        "puts off",
        "smooths over",
    ]
    assert found(expert, "I put the lid off.") == []


@pytest.mark.parametrize("kind", [SoCal, BagOfOpinions])
def test_an_overlay_adds_replaces_and_removes(tmp_path, kind):
    (path := tmp_path / "mine.tsv").write_text(
        "wobbly\t-1\ngreat\t0.5\nsturdy\t0\nbattery hog\t-1\n"
    )
    expert = kind(overlay=path)
    ratings = expert.word_ratings()
    assert (ratings["wobbly"], ratings["great"]) == (-1, 0.5)
    assert "sturdy" not in ratings
    assert ratings["flimsy"] < 0
    assert found(expert, "These are battery hogs.") == ["battery hogs"]


@pytest.mark.parametrize("kind", [SoCal, BagOfOpinions])
def test_a_restored_expert_needs_no_file(tmp_path, kind):
    (path := tmp_path / "mine.tsv").write_text("wobbly\t-1\n")
    fitted, restored = kind(lexicon=path), kind(lexicon=path)
    fitted.fit(analyse(["It is wobbly."]))
    path.unlink()
    restored.restore(json.loads(json.dumps(fitted.state())))
    assert restored.word_ratings() == {"wobbly": -1}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot read"),
        (b"", "no words"),
        (b"snug\t1\nwobbly\n", "line 2.*word and a score"),
        (b"snug\t1\nwobbly\tnan\n", "line 2"),
        (b"snug\nwobbly\n", "'positive' or 'negative' in its file name"),
        (b"type=weaksubj priorpolarity=positive\n", "line 1.*word1"),
        (b"\x00\x01\x02\xff" * 20, "UTF-8"),
    ],
)
def test_faults_are_named(tmp_path, content, message):
    path = tmp_path / "words.txt"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(ConfigError, match=f"words.txt.*{message}"):
        SoCal(overlay=path).fit(analyse(["Good."]))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("ab _-()[]|?#$.,;\t\n1", max_size=30))
def test_any_file_loads_or_is_refused(tmp_path_factory, text):
    (path := tmp_path_factory.getbasetemp() / "fuzz.txt").write_text(f"{text}\t1\n")
    try:
        ratings = words_in(path)
    except ConfigError:
        return
    assert all(0 < abs(rating) <= 2 for rating in ratings.values())


def test_the_shipped_lexicon_was_built_from_the_current_review_words():
    assert set(read_lexicon(DATA / "en" / "review_words.tsv").entries) <= set(shipped_entries("en"))


@pytest.mark.skipif("OPINIONKIT_DATA" not in os.environ, reason="OPINIONKIT_DATA is not set")
@pytest.mark.parametrize(
    ("name", "count"),
    [("so-cal", 6395), ("hu-liu", 6789), ("ntusd", 20595), ("subjclueslen1-HLTEMNLP05.tff", 7631)],
)
def test_the_real_lexicons(name, count):
    assert len(read_lexicon(Path(os.environ["OPINIONKIT_DATA"], "lexicons", name)).entries) == count
