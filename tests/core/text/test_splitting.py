import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opinionkit import Document, OpinionKitError, analyse
from opinionkit_corpora import SentenceSpan


def sentences(text):
    return list(analyse([text]).sentences())


@pytest.mark.parametrize(
    "marked",
    [
        "It works.|Then it broke",
        "Great!!|but loud",
        "it arrived.|works fine",
        "THIS IS BAD.|DO NOT BUY",
        "Good.| i like it",
        "Pros: light, cheap| Cons: loud",
        "Pros: cheap|Cons: loud",
        "Pros:|\n- light|\n- cheap|\n\nCons:|\n- loud",
        "1. It is light.| 2. It is cheap.",
        "Nice|<br /><br />Too small",
        "He said &#34;never again.&#34;| I agree.",
        "Love it. :)| Would buy again",
        "It broke!😡😡| Never again",
        "Wait...| What?",
        "It is fine... for now.",
        "Dr. Lee and J. K. Smith paid $4.50 at shop.com, e.g. for version 2.1 of it.",
        "See http://example.org/a.Page?id=3 for more.",
        "Cables, plugs, etc. are included.| So are pads, etc.| Good.",
        "I love it <3 and a < b > c.",
        "This line of a news story was wrapped at a fixed width by the\nAgency that sent it.",
        "房间很干净。|服务太差了！|不会再来",
    ],
)
def test_sentences_end_where_people_mean_them_to(marked):
    expected = [piece.replace("<br />", "").strip() for piece in marked.split("|")]

    assert [sentence.text for sentence in sentences(marked.replace("|", ""))] == expected


@pytest.mark.parametrize("text", ["", "  \n ", "<br />"])
def test_text_without_content_has_no_sentences(text):
    assert sentences(text) == []


def test_a_long_review_without_punctuation_is_cut_and_loses_no_word():
    words = ["this", "kettle", "boils", "very", "well"] * 1000

    found = sentences(" ".join(words))

    assert max(len(sentence.text) for sentence in found) <= 600
    assert [word for sentence in found for word in sentence.text.split()] == words


@pytest.mark.parametrize("written", ["isn't", "isn’t", "isnt", "isn&#39;t", "isn&amp;#39;t"])
def test_a_contraction_reads_the_same_however_it_is_written(written):
    (sentence,) = sentences(f"The soup {written} <b>good</b>.")

    assert [token.norm for token in sentence] == ["the", "soup", "is", "not", "good", "."]
    assert sentence.text[sentence[4].start : sentence[4].end] == "good"


def test_capitals_are_parsed_as_words_and_kept_as_typed():
    (sentence,) = sentences("THE BATTERY IS USELESS")

    assert (sentence[3].text, sentence[3].pos) == ("USELESS", "ADJ")


def test_given_sentences_are_never_split_again():
    spans = SentenceSpan(0, 10), SentenceSpan(10, 10)

    found = sentences(Document("1", "Good. Bad.", sentences=spans))

    assert [(sentence.text, len(sentence)) for sentence in found] == [("Good. Bad.", 4), ("", 0)]


def test_an_endless_given_sentence_is_refused():
    document = Document("long", "a " * 60_000, sentences=(SentenceSpan(0, 120_000),))

    with pytest.raises(OpinionKitError, match=r"'long'.*100,000 characters"):
        sentences(document)


PIECES = ["good", "Bad", "I", "Dr", "3", " ", "\n", "\r\n", "\t", "\x00", "İ", "😀", "好", "&#34;"]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*PIECES, *".!?…。,:\"')-", "Cons:"]), max_size=25).map("".join))
def test_offsets_are_ordered_and_leave_out_only_space(text):
    done = 0
    for sentence in sentences(text):
        assert done <= sentence.start < sentence.end
        assert not text[done : sentence.start].strip()
        assert sentence.text == text[sentence.start : sentence.end]
        offsets = [offset for token in sentence for offset in (token.start, token.end)]
        assert [0, *offsets, len(sentence.text)] == sorted([0, *offsets, len(sentence.text)])
        done = sentence.end
    assert not text[done:].strip()
