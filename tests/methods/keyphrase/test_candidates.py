import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import keybench as kb
from keybench.methods.shared.frequencies import Frequencies

TEXT = "The theory of large graphs is hard. Large graphs need fast search engines."


def found(text=TEXT, **selection):
    return [phrase.text for phrase in kb.extract([text], "first_phrases", 99, candidates=selection)[0]]


def test_noun_phrases_end_in_a_noun():
    assert found() == ["theory", "large graphs", "fast search engines"]


def test_longest_runs_may_be_adjectives():
    assert found(kind="longest_runs") == ["theory", "large graphs", "hard", "fast search engines"]


def test_ngrams_stop_at_stop_words_and_punctuation():
    assert found("Theory of large graphs, trees.", kind="ngrams") == [
        "Theory",
        "large",
        "large graphs",
        "graphs",
        "trees",
    ]


def test_inner_stop_ngrams_neither_begin_nor_end_with_a_stop_word():
    assert found("The theory of graphs.", kind="inner_stop_ngrams") == [
        "theory",
        "theory of graphs",
        "graphs",
    ]


def test_chunks_are_the_longest_ngrams():
    assert found("Birds eat seeds and fly.", kind="chunks") == ["Birds eat seeds", "fly"]


def test_filters():
    assert found(max_words=2) == ["theory", "large graphs"]
    assert found(min_count=2) == ["large graphs"]
    assert found(stop_words=["Large", "theory"]) == ["graphs", "fast search engines"]


def test_a_frequency_floor_leaves_a_short_text_its_phrases():
    assert found("Cold rain and warm wind.", min_count=3) == ["Cold rain", "warm wind"]


def test_an_allowed_list_matches_by_stems(tmp_path):
    (tmp_path / "titles.txt").write_text("Search_engine\r\n\r\ntheory of large graphs\r\nabsent phrase\r\n")
    assert found(allowed=tmp_path / "titles.txt") == ["theory of large graphs", "search engines"]


def test_variants_are_one_candidate_in_the_authors_first_wording():
    [[phrase]] = kb.extract(["Electric batteries are here. An electric\nbattery is there."], "tfidf")
    assert (phrase.text, phrase.spans) == ("Electric batteries", ((0, 18), (32, 48)))


def test_tfidf_worked_example():
    scores = kb.extract(["Rain and rain and wind.", "Wind is here."], "tfidf")[0]
    assert [(each.text, each.score) for each in scores] == [
        ("Rain", pytest.approx(2 * math.log(4 / 2))),
        ("wind", pytest.approx(math.log(4 / 3))),
    ]


def test_first_phrases_come_in_text_order():
    assert found("Apples and pears and plums and figs.") == ["Apples", "pears", "plums", "figs"]


@given(st.lists(st.lists(st.integers(0, 9))))
def test_frequencies_equal_a_counter(batches):
    table = Frequencies.count(np.array(batch, np.uint64) for batch in batches)
    counts = Counter(value for batch in batches for value in batch)
    assert table.of(np.arange(12, dtype=np.uint64)).tolist() == [counts[value] for value in range(12)]


@pytest.mark.parametrize("method", ["first_phrases", "yake", "rake", "fusion"])
def test_a_users_stop_words_match_phrases_and_inflections(method):
    text = "Climate services are for farmers. The climate is mild for the farmer of today and his goats."
    stopped = {"stop_words": ["climate service", "Farmer"]}
    found = [phrase.text.lower() for phrase in kb.extract([text], method, 50, candidates=stopped)[0]]
    assert {"climate", "goats"} <= set(found)
    assert not [phrase for phrase in found if "service" in phrase or "farmer" in phrase]


def test_a_chinese_stop_phrase_is_found_however_it_is_cut():
    found = kb.extract(
        ["神经网络和遗传算法。"], "tfidf", language="zh", candidates={"stop_words": ["遗传算法"]}
    )
    assert [phrase.text for phrase in found[0]] == ["神经网络"]
