import pytest
from hypothesis import given
from hypothesis import strategies as st

import keybench as kb
from keybench.metrics.extractiveness import fragment_lengths

NAMES = ["novel-1", "novel-2", "fragment-coverage", "fragment-density", "compression"]


def measures(summary, source, **options):
    return kb.score([summary], sources=[source], metrics=NAMES, **options).iloc[0].tolist()


def naive_fragments(source, summary):
    lengths, i = [], 0
    while i < len(summary):
        best = j = 0
        while j < len(source):
            n = 0
            while i + n < len(summary) and j + n < len(source) and summary[i + n] == source[j + n]:
                n += 1
            best, j = max(best, n), j + max(n, 1)
        lengths += [best] if best else []
        i += max(best, 1)
    return lengths


@given(st.text("abc", max_size=15), st.text("abcd", max_size=10))
def test_fragments_equal_those_of_the_published_scan(source, summary):
    assert fragment_lengths(list(source), [list(summary)]) == [naive_fragments(source, summary)]


def test_the_scan_resumes_after_each_match():
    assert fragment_lengths(list("aaab"), [list("aab")]) == [[2, 1]]


def test_a_worked_example_without_case_or_punctuation():
    source = "The river rose in the night, and the town woke to floods."
    # The fragments are "the river rose" and "the town"; "so" and "fled" are new.
    assert measures("The river rose, so the town fled.", source) == pytest.approx(
        [2 / 7, 3 / 6, 5 / 7, (9 + 4) / 7, 12 / 7]
    )


def test_chinese_is_read_by_character():
    assert measures("河水涨了", "昨夜河水上涨", language="zh") == pytest.approx(
        [1 / 4, 2 / 3, 3 / 4, 5 / 4, 6 / 4]
    )


def test_an_empty_summary_has_zeros():
    assert measures("", "The river rose.") == [0, 0, 0, 0, 0]


def test_each_system_and_document_gets_its_own_value():
    systems = {"one": ["a", "c x"], "two": ["x y z w", "c d e"], "three": ["a b", "x"]}
    table = kb.score(systems, sources=["a b", "c d e f g h"], metrics=["compression", "novel-1"])
    assert table["compression"].tolist() == [2, 3, 0.5, 2, 1, 6]
    assert table["novel-1"].tolist() == [0, 0.5, 1, 0, 0, 1]
